"""Contraction hierarchies (Geisberger, Sanders, Schultes and Delling, 2008).

A node's priority is its level plus two ratios: of the arcs that contracting it adds to those that it
removes, and the same for the edges that those stand for. Priorities are checked only at the top of the queue.
Queries stall a node that is reached more cheaply from above. The nodes that are left when a budget is spent
form a core, in which a query is plain Dijkstra from both ends.
"""
