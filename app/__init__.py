"""The local app: forms in, pages out. The operations behind it are in `tasks/programme/`."""
