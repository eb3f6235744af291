"""Stored rows to episodes."""
