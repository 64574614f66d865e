"""Holds a heuristic, and a problem's optional hooks, against the true costs."""
