"""The loops in native code.

Python never runs the files that end in `_kernel`, or `context`; the compiler translates them, once per
machine. `hooks` translates a problem's hooks, `program` links the two, and the rest drives the result.
"""
