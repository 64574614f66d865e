"""Finds the code and data that a user's function can reach, by reading its bytecode and never running it.

`footprint` digests all that, so that a stored table is known to come from the same moves.
`detaching` copies it, so that a result can call a hook after the user's data has changed.
"""
