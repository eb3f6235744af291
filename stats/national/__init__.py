"""Several programmes on one CAD version, taken together."""
