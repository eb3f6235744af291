"""Inbox files to stored rows."""
