"""The heuristic lab: checks, comparisons, playback, and experiments on many cores."""
