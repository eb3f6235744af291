"""The command line: arguments in, readable output out."""
