"""Golden sets, metrics and the history of runs."""
