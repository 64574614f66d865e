"""The loops' parts in the compiled engine. Python never runs these files: the compiler translates them."""
