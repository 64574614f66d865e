"""A query on a graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from puzzles.graph import drawing
from puzzles.graph.heuristics import RoundedDown, StraightLine, estimate_table
from puzzles.graph.hierarchy import routing
from puzzles.graph.network import Graph, as_graph
from statesearch import Attempt, Inadmissible, InputError, Problem, Result, distances, vouch
from statesearch.algorithms.specialised import Specialised
from statesearch.drawing import Network

_NO_GOAL: Any = object()
_DATA = (
    "graph", "state_count", "targets", "first", "edges", "ends", "weights", "line", "table",
    "heuristic_overestimates",
)  # fmt: skip


class Route(Problem[int, int]):
    """States and actions are the numbers of nodes and edges; `result.path` has the nodes' names.

    `distances` is keyed by names, and a function that is passed as the heuristic gets names too.

    In place of a `Graph` it takes whatever one can be made from, and converts that each time.
    `distances(route).to_array()` is in the order of `graph.names`.

    >>> from statesearch import solve
    >>> roads = {"A": {"B": 1, "C": 5}, "B": {"D": 7}, "C": {"D": 10}}
    >>> solve(Route(roads, "A", "D", estimates={"A": 6, "B": 4, "C": 2})).path
    ['A', 'B', 'D']
    """

    def __init__(
        self,
        graph: Graph | Any,
        start: Hashable,
        goal: Hashable = _NO_GOAL,
        *,
        goals: Iterable[Hashable] = (),
        estimates: Mapping[Any, Any] | None = None,
    ) -> None:
        """`graph` may also be a dict of adjacency lists, a pandas table, a networkx graph or a matrix."""
        self.graph = graph = as_graph(graph)
        self.initial, self.state_count = graph.number(start), len(graph.names)
        self.targets = tuple(map(graph.number, goals if goal is _NO_GOAL else [goal, *goals]))
        self.first, self.edges, self.ends, self.weights = graph.outgoing
        self.line: Any = graph.places and StraightLine(graph.places, self.targets)
        if self.line and graph.weights.dtype != float:
            self.line = RoundedDown(self.line)
        self.table = None if estimates is None else estimate_table(graph, estimates)
        self.heuristic_overestimates = self.table is not None and self._overestimates(self.table)
        self.heuristic_is_consistent = self.table is None and graph.weights.dtype != object
        self.has_free_moves, self.edits = graph.has_free_edges, graph.edits
        vouch(self, Route, *_DATA)

    def is_goal(self, node: int) -> bool:
        return node in self.targets

    def successors(self, node: int) -> Iterator[tuple[int, int, Any]]:
        for k in range(self.first[node], self.first[node + 1]):
            yield self.edges[k], self.ends[k], self.weights[k]

    def heuristic(self, node: int) -> Any:
        if self.table is not None:
            return self.table[node]
        return 0 if self.line is None else self.line(node)

    def reconstruct_path(self, states: list[int], actions: list[int]) -> list[Hashable]:
        return self.graph.names_of(states)

    def predecessors(self, node: int) -> Iterator[tuple[int, int, Any]]:
        first, edges, ends, weights = self.graph.incoming
        for k in range(first[node], first[node + 1]):
            yield edges[k], ends[k], weights[k]

    def goals(self) -> tuple[int, ...]:
        return self.targets

    def as_state(self, name: Hashable) -> int:
        return self.graph.number(name)

    def public_state(self, node: int) -> Hashable:
        return self.graph.names[node]

    def state_names(self) -> tuple[Callable[[int], Hashable], Callable[[Hashable], int]] | None:
        if type(self.initial) is not int:  # a subclass has states of its own
            return None
        names, find = self.graph.names, self.graph.find

        def number(name: Hashable) -> int:
            found = find(name)
            if found is None:
                raise KeyError(name)
            return found

        return names.__getitem__, number

    def state_index(self, node: int) -> int:
        return node

    def space_key(self) -> str:
        return self.graph.key

    def named_heuristics(self) -> dict[str, Any]:
        offered = {"euclidean": self.line} if self.line else {}
        if self.table is not None:
            offered["estimates"] = (
                Inadmissible(self.heuristic) if self.heuristic_overestimates else self.heuristic
            )
        return offered

    def named_algorithms(self) -> dict[str, Specialised]:
        return {"hierarchy": Specialised("hierarchy", partial(routing.begin, self.graph, self.targets))}

    def default_plan(self, heuristic: Any) -> list[Attempt]:
        """A* takes over unless the graph has a hierarchy, or its queries would repay one."""
        if heuristic is not None or self.table is not None or not routing.may_serve(self.graph):
            return [Attempt("astar", heuristic)]
        return [
            Attempt(Specialised("hierarchy", partial(routing.begin_by_default, self.graph, self.targets)))
        ]

    def render(self, node: int) -> str:
        return self.graph.label(node)

    def render_actions(self, states: list[int], actions: list[int]) -> list[str]:
        """Each edge with its weight. A move that a subclass adds is shown with its own action."""
        texts = []
        for a, b, action in zip(states, states[1:], actions, strict=False):
            detail = self.graph.edge(action)[2] if self._is_edge(action, a, b) else action
            texts.append(f"{self.render(a)} -> {self.render(b)} ({detail})")
        return texts

    def render_solution(self, states: list[int], actions: list[int]) -> str:
        return " -> ".join(map(self.render, states))

    def describe_path(self, nodes: list[int]) -> dict[str, Any]:
        names = [name if type(name) in (int, str) else str(name) for name in self.graph.names_of(nodes)]
        places = self.graph.places
        if places and places.is_geographic:
            return {"path": names, "geometry": places.line_string(nodes) if nodes else None}
        return {"path": names}

    def geojson(self, result: Result) -> dict[str, Any]:
        """A GeoJSON feature, ready for `json.dump`, with the route as a line."""
        described = self.describe_path(result.states)
        if "geometry" not in described:
            raise InputError("GeoJSON needs a graph with latitudes and longitudes")
        properties = {"cost": None if result.cost is None else float(result.cost), "path": described["path"]}
        return {"type": "Feature", "geometry": described["geometry"], "properties": properties}

    def draw(self) -> Network | None:
        return drawing.as_network(self.graph, self.targets)

    def _is_edge(self, action: Any, source: int, target: int) -> bool:
        sources, targets = self.graph.sources, self.graph.targets
        is_number = type(action) is int and 0 <= action < len(sources)
        return is_number and (sources[action], targets[action]) == (source, target)

    def _overestimates(self, table: tuple[Any, ...]) -> bool:
        """A table is someone's guess, so it is held against the true costs before it is trusted."""
        true_costs = distances(_ToGoals(self.graph, self.targets)).items()
        return any(float(table[node]) > float(cost) * (1 + 1e-12) for node, cost in true_costs if node >= 0)


class _ToGoals(Problem[int, int]):
    """The graph reversed, from a node -1 that leads to every goal."""

    initial = -1

    def __init__(self, graph: Graph, goals: tuple[int, ...]) -> None:
        self.incoming, self.targets = graph.incoming, goals

    def successors(self, node: int) -> list[tuple[int, int, Any]]:
        first, _, ends, weights = self.incoming
        if node < 0:
            return [(0, goal, 0) for goal in self.targets]
        return [(0, ends[k], weights[k]) for k in range(first[node], first[node + 1])]
