"""Bytes to tables of text cells, a module for each file format."""
