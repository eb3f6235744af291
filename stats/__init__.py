"""Counts in, estimates and decisions out. No files, no clock."""
