"""Text cells to typed values, a module for each kind of field."""
