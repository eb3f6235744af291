"""Keeps the CAD threshold of a tuberculosis screening programme calibrated."""
