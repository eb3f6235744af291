"""Episodes to counts."""
