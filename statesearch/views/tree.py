"""Records a search as a tree, or as two that meet."""

import math
import weakref
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from attrs import Factory, define, frozen

from statesearch.hooks import optional_hook
from statesearch.problem import action_texts, state_label
from statesearch.result import Event, Kind
from statesearch.views.labels import number_labels, state_labels
from statesearch.views.layout import NO_PARENT, lay_out
from statesearch.views.recording import Full, Recording

MOST_NODES, _MOST_PATHS = 120, 400
_MOST_EXPANSIONS = 20 * MOST_NODES
_LONGEST_ACTION = 22


@frozen
class Values:
    """What is known of a node from a step on."""

    since: int
    parent: int
    text: str  # its g, h and f
    f: str
    edge: str  # the action and the cost of the move from its parent
    order: int  # on the open list, the least goes first


@define
class Node:
    label: list[str]
    title: str  # its state in full
    is_backward: bool
    history: list[Values] = Factory(list)


@frozen
class Tree:
    nodes: list[Node]
    edges: list[tuple[int, int]]  # every move that was generated
    path: list[int]
    meeting: tuple[int, int] | None  # one state as a node of each tree
    restarts: list[int]  # the steps at which IDA* forgot all

    def at(self, step: int) -> dict[int, Values]:
        """The nodes that are known after so many expansions."""
        began = max((each for each in self.restarts if each <= step), default=0)
        return {
            number: values
            for number, node in enumerate(self.nodes)
            for values in node.history
            if began <= values.since <= step
        }

    def places(self, known: dict[int, Values]) -> dict[int, tuple[float, int]]:
        """The column and the row of each."""
        parents = {number: values.parent for number, values in known.items()}
        return lay_out(parents, {number for number in known if self.nodes[number].is_backward}, self.meeting)


@frozen
class _Change:
    since: int
    event: Event
    node: int
    parent: int
    cost: Any


class TreeRecorder:
    """An observer. A state that is reached from both ends is two nodes.

    IDA* and its like follow paths and not states, so there each path to a state is a node.
    """

    def __init__(self, problem: Any, counts_steps: bool) -> None:
        """With `counts_steps`, the search's g is not a cost."""
        self._problem, self._counts_steps = problem, counts_steps
        self._numbers: dict[tuple[Any, bool, int | None], int] = {}  # by state, direction and perhaps parent
        self._changes: list[_Change] = []
        self._edges: set[tuple[int, int]] = set()
        self._g: dict[int, Any] = {}  # of each node when it was last expanded
        self._trail: list[tuple[Any, int]] = []  # the states and nodes that a depth-first search is below
        self._node = 0  # that of the event at hand
        self._is_by_path = False
        recorder = weakref.proxy(self)  # a cycle would keep the problem and its open files alive
        self.recording = Recording(lambda event: recorder._node)

    def __call__(self, event: Event) -> None:
        recording, numbers = self.recording, self._numbers
        self._is_by_path |= event.bound is not None
        parent = self._parent_of(event)
        key = event.state, event.backward, parent if self._is_by_path else None
        is_full = key not in numbers and len(numbers) == (_MOST_PATHS if self._is_by_path else MOST_NODES)
        if is_full or recording.count >= _MOST_EXPANSIONS:
            raise Full
        self._node = node = numbers.setdefault(key, len(numbers))
        if event.kind is Kind.GENERATE and parent not in (NO_PARENT, node):
            self._edges.add((parent, node))
        recording(event)
        if event.kind is Kind.EXPAND:
            self._g[node] = event.g
            self._trail.append((event.state, node))
        elif event.h is not None and event.kind is not Kind.GOAL:
            since = recording.count + (event.kind is Kind.START and recording.count > 0)
            self._changes.append(_Change(since, event, node, parent, self._cost_of_move(event, parent)))

    def _parent_of(self, event: Event) -> int:
        is_root = event.kind is Kind.START or (event.parent is None and event.action is None)
        if not self._is_by_path:
            return (
                NO_PARENT if is_root else self._numbers.get((event.parent, event.backward, None), NO_PARENT)
            )
        while self._trail and (is_root or self._trail[-1][0] != event.parent):
            self._trail.pop()
        return self._trail[-1][1] if self._trail else NO_PARENT

    def _cost_of_move(self, event: Event, parent: int) -> Any:
        if parent not in self._g or event.g == math.inf:
            return None
        if not self._counts_steps:
            return event.g - self._g[parent]
        move = self._cheapest_move(event.parent, event.state)
        return move[2] if move else None

    def _cheapest_move(self, state: Any, child: Any) -> Any:
        """None if `successors` has no move between the two."""
        moves = (move for move in self._problem.successors(state) if move[1] == child)
        return min(moves, key=lambda move: move[2], default=None)

    def tree(self, solution: Sequence[Any]) -> Tree:
        states = [state for state, *_ in self._numbers]
        labels = state_labels(self._problem, states) if states else []
        nodes = [
            Node(label, state_label(self._problem, state)[:2000], is_backward)
            for label, (state, is_backward, _) in zip(labels, self._numbers, strict=True)
        ]
        self._add_histories(nodes)
        path, meeting = self._path(solution)
        restarts = [change.since for change in self._changes if change.event.kind is Kind.START]
        return Tree(nodes, sorted(self._edges), path, meeting, restarts)

    def _add_histories(self, nodes: list[Node]) -> None:
        changes = self._changes
        number = number_labels(
            value for each in changes for value in (each.event.g, each.event.h, each.event.f)
        )
        orders = {rank: k for k, rank in enumerate(sorted({each.event.rank for each in changes}))}
        for change in changes:
            event, history = change.event, nodes[change.node].history
            values = {"g": event.g} if event.f is None else {"g": event.g, "h": event.h, "f": event.f}
            values = {"steps": event.g} if self._counts_steps else values
            text = "  ".join(f"{name} {number(value)}" for name, value in values.items())
            edge = "" if change.cost is None else self._edge_label(event, number(change.cost))
            order = orders[event.rank]
            if event.kind is Kind.IMPROVE and history:  # its earlier place on the list still counts
                order = min(order, history[-1].order)
            f = "" if event.f is None or self._counts_steps else number(event.f)
            history.append(Values(change.since, change.parent, text, f, edge, order))

    def _edge_label(self, event: Event, cost: str) -> str:
        """A graph's actions are only the numbers of edges, and its own words for one repeat the nodes."""
        if optional_hook(self._problem, "state_names"):
            return f"cost {cost}"
        ends = [event.state, event.parent] if event.backward else [event.parent, event.state]
        actions = self._forward_action(event) if event.backward else [event.action]
        if not actions:
            return f"cost {cost}"
        action = " ".join(" ".join(action_texts(self._problem, ends, actions)).split())
        shortened = action if len(action) <= _LONGEST_ACTION else f"{action[: _LONGEST_ACTION - 1]}\u2026"
        return f"{shortened}, cost {cost}"

    def _forward_action(self, event: Event) -> list[Any]:
        """The action that a player would take along a move of a backward search, if there is one.

        `predecessors` gives that. With only `reversible`, the event has the action that undoes it.
        """
        if optional_hook(self._problem, "predecessors"):
            return [event.action]
        move = self._cheapest_move(event.state, event.parent)
        return [move[0]] if move else []

    def _path(self, solution: Sequence[Any]) -> tuple[list[int], tuple[int, int] | None]:
        """The solution's nodes. From both ends, it changes trees at a state that is in both."""
        canonical, numbers = optional_hook(self._problem, "canonical"), self._numbers

        def node_of(state: Any, is_backward: bool, parent: int | None = None) -> int | None:
            found = numbers.get((state, is_backward, parent))
            return (
                numbers.get((canonical(state), is_backward, parent)) if found is None and canonical else found
            )

        if self._is_by_path:
            path = [NO_PARENT]
            for state in solution:
                if (node := node_of(state, False, path[-1])) is None:
                    break
                path.append(node)
            return path[1:], None
        ahead, behind = ([node_of(state, side) for state in solution] for side in (False, True))
        parents = {change.node: change.parent for change in self._changes}

        def hangs_together(chain: list[int | None]) -> int:
            return sum(
                child is not None and parents.get(child) == parent for parent, child in pairwise(chain)
            )

        both = [k for k in range(len(solution)) if ahead[k] is not None and behind[k] is not None]
        if not both:
            chain = [behind[k] if node is None else node for k, node in enumerate(ahead)]
            return [node for node in chain if node is not None], None
        at = max(both, key=lambda k: hangs_together(ahead[: k + 1]) + hangs_together(behind[k:][::-1]))
        before, after = (
            [node for node in part if node is not None] for part in (ahead[: at + 1], behind[at:])
        )
        return before + after, (before[-1], after[0])
