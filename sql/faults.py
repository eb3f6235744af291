"""The store's errors that are safe to show."""

import duckdb

# These kinds speak of files and memory. Other kinds may quote a cell.
FILE_FAULTS = (duckdb.OperationalError, duckdb.FatalException)
# The cap on temporary files has been reached.
OUT_OF_ROOM = duckdb.OutOfMemoryException
