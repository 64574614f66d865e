"""The algorithms. Each is a small value that says how to drive one of the engine's loops."""
