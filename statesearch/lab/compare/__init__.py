"""Runs several algorithms and heuristics side by side."""
