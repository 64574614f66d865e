"""A file for each algorithm. `base` says what an algorithm is, and `by_name` finds one from its name."""
