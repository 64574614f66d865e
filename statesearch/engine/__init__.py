"""The search loops, on two engines that take the same steps, and the driver that runs them.

Start with `best_first`, the loop itself. `python` and `compiled` each have the parts that it works on,
and a depth-first loop. `driver` runs a loop under limits, and `choice` picks its engine.
"""
