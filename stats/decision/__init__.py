"""Whether a threshold should change, to what, and what to audit meanwhile."""
