"""Searches that list many things: every distance, every state, or every solution."""
