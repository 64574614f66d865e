"""The search loops, each in Python and compiled, and the driver that runs them a slice at a time.

`loops` says what a loop does. `best_first` and `depth_first` are the Python loops: read those first.
`compiled` holds their twins, which expand the same states in the same order.
"""
