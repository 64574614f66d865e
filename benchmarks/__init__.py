"""Runs statesearch and its peers on the same work. See docs/reference/performance.md."""
