"""Counts from several programmes, put together."""
