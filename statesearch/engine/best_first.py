"""The best-first loop. Python runs this very source, and the compiler translates it.

It works on four parts, which each engine supplies in its own way:

- `space` has the problem's hooks.
- `nodes` numbers the states as they are met, and keeps the best path to each.
- `frontier` holds the open nodes in order of priority. A node that improves is pushed again.
- `budget` counts expansions, and says when to pause.
"""

from typing import Any

from statesearch.engine.loops import CLOSED, NONE, OPEN, SET_ASIDE, Revisit, Stop

_PRIME, _TINY = 2**31 - 1, 2.0**-30


def best_first(space: Any, nodes: Any, frontier: Any, budget: Any) -> Stop:
    """Expand nodes until the first on the frontier is a goal. Call it again to go on."""
    while not budget.must_pause():
        node = frontier.first()
        if node == NONE:
            return Stop.EMPTY
        if nodes.status[node] != OPEN:  # a later, better entry for it has been taken already
            frontier.pop()
            continue
        state = nodes.state[node]
        if space.is_goal(state):
            return Stop.GOAL
        if budget.expanded >= budget.limit:
            return Stop.LIMIT
        moves = space.successors(state)
        nodes.status[frontier.pop()] = CLOSED
        budget.expanded += 1
        for action, child, cost in moves:
            reached = nodes.reach(child, node, action, cost)
            if reached != NONE:  # it is new, or this is a better way to it
                frontier.push(reached, space.heuristic(child))
    return Stop.PAUSED


def takes_path(revisit: int, status: int, same_parent: bool, is_cheaper: bool, is_noise: bool) -> bool:
    """Whether a known node takes the path that has just reached it. Only `DEEPEN` takes a dearer one."""
    if status == CLOSED:
        return revisit == Revisit.REOPEN and not is_noise
    return is_cheaper if same_parent else revisit != Revisit.KEEP


def first_open(nodes: Any, frontier: Any) -> int:
    """The node that would be expanded next, or NONE."""
    while True:
        node: int = frontier.first()
        if node == NONE or nodes.status[node] == OPEN:
            return node
        frontier.pop()


def is_past_meeting(meeting: Any, node: int, is_goal: object, nodes: Any, other_nodes: Any) -> bool:
    """The goal test of a search from both ends: no path through this node can beat the best meeting.

    Until then, it notes each better meeting with the search from the other end. A goal is a meeting with
    no twin, so the forward half finds even those that the other half does not know.
    """
    if node == meeting.node:  # a limit stopped the loop here before, after the meeting was noted
        return False
    g = nodes.g(node)
    if is_goal and g < meeting.cost:
        meeting.cost, meeting.node, meeting.twin = g, node, NONE
    if g + meeting.other_lowest >= meeting.cost:
        return True
    twin = other_nodes.find(nodes.state[node])
    if twin != NONE and g + other_nodes.g(twin) < meeting.cost:
        meeting.cost, meeting.node, meeting.twin = g + other_nodes.g(twin), node, twin
    return False


def narrow(
    nodes: Any, frontier: Any, width: int, first: int, end: int, kept: Any, ties: Any, numbers: Any
) -> Any:
    """For a beam: put the best open nodes, in order, ahead of all to come, and drop the rest.

    The last layer added the nodes from `first` to `end`. Returns the least key that was dropped, or infinity.
    """
    count = 0
    while first_open(nodes, frontier) != NONE and count < width:
        ties[count], kept[count] = frontier.tie, frontier.pop()
        nodes.status[kept[count]] = SET_ASIDE
        count += 1
    least_dropped = frontier.key
    frontier.clear()
    kept[count] = frontier.nearest  # a result shows the way to it
    _forget_all_but(nodes, first, end, kept, count + 1, numbers)
    frontier.nearest = kept[count]
    for place in range(count):
        nodes.status[kept[place]] = OPEN
        frontier.add(kept[place], place - count, ties[place])
    return least_dropped


def _forget_all_but(nodes: Any, first: int, end: int, kept: Any, count: int, numbers: Any) -> None:
    """No new node is a parent yet, so those that are kept can move down and take the others' numbers."""
    for node in range(first, end):
        numbers[node - first] = NONE
    for place in range(count):
        if kept[place] >= first:
            numbers[kept[place] - first] = kept[place]
    nodes.unfile_from(first)
    free = first
    for node in range(first, end):
        if numbers[node - first] != NONE:
            nodes.refile(node, free)
            numbers[node - first] = free
            free += 1
    nodes.end_at(free)
    for place in range(count):
        if kept[place] >= first:
            kept[place] = numbers[kept[place] - first]


def shuffled_tie(expanded: int, node: int, seed: int) -> float:
    """A tiny addition to a priority. It falls with each expansion, and has a part that looks random."""
    mixed = (node + seed % _PRIME * 1_000_003) % _PRIME * 48_271 % _PRIME  # each product fits 64 bits
    return (mixed * mixed % _PRIME / _PRIME - expanded) * _TINY
