"""The loops in native code.

The compiler translates `kernels` once per machine, and `hooks` for each problem. A `program` has the two as
machine code, a `space` gives it a problem's data, and `best_first` and `depth_first` run it.
"""
