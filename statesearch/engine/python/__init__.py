"""The parts of the loops as Python runs them, for any hashable state and any kind of number."""
