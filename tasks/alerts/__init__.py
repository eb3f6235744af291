"""Raising alerts, and getting them to their recipients."""
