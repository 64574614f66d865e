"""The search loops, on two engines that take the same steps, and the driver that runs them.

Start with `best_first`, the loop itself, and `driver`, the one loop around it. `python` and `compiled` each
have the parts that the loop works on, and a depth-first loop. `choice` picks the engine.
"""
