"""How well a score finds TB: the measures, their intervals, AUC and comparisons."""
