"""Ways to look at a search. They know only events, results and the drawing vocabulary."""
