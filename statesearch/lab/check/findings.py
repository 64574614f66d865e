"""What a check of a heuristic found."""

import html
import textwrap
from typing import Any

from attrs import field, frozen

from statesearch.engine.loops import Path
from statesearch.heuristics.recipes import heuristic_has_lapsed
from statesearch.problem import Cost, Problem, state_label, state_text
from statesearch.result import number_text
from statesearch.views.sheet import Sheet


@frozen
class Overestimate:
    state: Any
    estimate: Cost
    true_cost: Cost  # after a sampled check, the cost of `path`, which the true one may be below
    path: Path


@frozen
class Inconsistency:
    """`estimate > cost + child_estimate`. Where the child is the state itself, it is a goal above zero."""

    state: Any
    estimate: Cost
    action: Any
    child: Any
    child_estimate: Cost
    cost: Cost


@frozen
class HeuristicReport:
    """What a check found. Print it.

    `overestimates` and `inconsistencies` hold the first hundred counterexamples, nearest to a goal first.
    `accuracy` is the estimate's mean share of the true cost.
    """

    problem: Any = field(repr=False)
    name: str
    states: int = 0  # none are checked if the states themselves are broken
    known: int = 0  # how many of the states have a known cost to a goal
    exhaustive: bool = False
    overestimated: int = 0
    overestimates: list[Overestimate] = field(factory=list, repr=False)
    inconsistent: int = 0
    inconsistencies: list[Inconsistency] = field(factory=list, repr=False)
    faults: list[str] = field(factory=list)  # where the problem's hooks contradict each other
    accuracy: float | None = None  # the mean of h / h*
    seconds_per_call: float = 0.0
    # Another heuristic, and on how many states this one is above and below it.
    rival: tuple[str, int, int] | None = None

    @property
    def admissible(self) -> bool | None:
        """None if a sample showed no violation, or if the problem is broken: neither proves anything."""
        return False if self.overestimated else True if self.exhaustive and not self.faults else None

    @property
    def consistent(self) -> bool | None:
        return False if self.inconsistent else True if self.exhaustive and not self.faults else None

    @property
    def passed(self) -> bool:
        return not (self.overestimated or self.inconsistent or self.faults)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def dominance(self) -> str | None:
        if self.rival is None:
            return None
        other, above, below = self.rival
        counts = f"{self.name} is higher on {above:,} states and {other} on {below:,}"
        if not (above or below):
            return f"{self.name} and {other} are equal on all {self.states:,} states"
        if above and below:
            return f"neither dominates: {counts}"
        winner, loser = (self.name, other) if above else (other, self.name)
        return f"{winner} dominates {loser}{'' if self.exhaustive else ' on the sample'}: {counts}"

    def __str__(self) -> str:
        name = "the problem's heuristic" if self.name == "default" else self.name
        lines = [f"{name}: {self._scope()}", *(f"  {label}: {text}" for label, text in self._findings())]
        return "\n".join(lines + self._examples())

    def _repr_html_(self) -> str:
        examples = html.escape("\n".join(self._examples()).strip())
        return Sheet([self.name, self._scope()], self._findings()).html() + f"<pre>{examples}</pre>" * bool(
            examples
        )

    def _scope(self) -> str:
        if not self.states:
            return "not checked, since the problem's states are broken"
        if self.exhaustive:
            return f"checked on all {self.states:,} reachable states"
        return f"too many states to list, so checked on a sample of {self.states:,}"

    def _findings(self) -> list[tuple[str, str]]:
        def verdict(holds: bool | None, word: str, failure: str, tried: int) -> str:
            return (
                word
                if holds
                else f"no violation in {tried:,} states"
                if holds is None
                else f"NOT {word}: {failure}"
            )

        broken = [("BROKEN", fault) for fault in self.faults]
        if not self.states:
            return broken
        rows = [
            (
                "estimates",
                verdict(
                    self.admissible, "admissible", f"too high on {self.overestimated:,} states", self.known
                ),
            ),
            (
                "along moves",
                verdict(self.consistent, "consistent", f"{self.inconsistent:,} violations", self.states),
            ),
        ]
        if self.name == "default" and type(self.problem).heuristic is Problem.heuristic:
            rows.append(
                (
                    "note",
                    f"{type(self.problem).__name__} has no method named heuristic, so every estimate is 0",
                )
            )
        if self.name == "default" and heuristic_has_lapsed(self.problem):
            why = f"{type(self.problem).__name__} changes the moves or goals that it was proven for"
            rows.append(("note", f"a search uses this heuristic only if you name it, since {why}"))
        if self.accuracy is not None:
            rows.append(
                (
                    "accuracy",
                    f"on average it estimates {self.accuracy:.1%} of the true cost"
                    + ", where a path is known" * (not self.exhaustive),
                )
            )
        elif self.exhaustive and not self.known:
            rows.append(("note", "no goal can be reached, so no estimate can be too high"))
        rows.append(("time", f"{self.seconds_per_call * 1e6:.2f} microseconds a call, in Python"))
        rows += [("dominance", self.dominance)] if self.dominance else []
        return rows + broken

    def _examples(self) -> list[str]:
        def drawn(state: object) -> str:
            return textwrap.indent(state_text(self.problem, state), "    ")

        lines = []
        for over in self.overestimates[:1]:
            truth = (
                f"{'the true cost is' if self.exhaustive else 'a path costs'} {number_text(over.true_cost)}"
            )
            lines += [
                "",
                f"The estimate here is {number_text(over.estimate)}, and {truth}:",
                drawn(over.state),
            ]
            steps = [state_label(self.problem, state) for state in over.path.states]
            if len(steps) > 1:
                short = max(map(len, steps)) <= 12
                lines.append(
                    f"  by way of: {' -> '.join(steps) if short else ', '.join(map(str, over.path.actions))}"
                )
        for edge in self.inconsistencies[:1]:
            before, after, cost = map(number_text, (edge.estimate, edge.child_estimate, edge.cost))
            if edge.child is edge.state:
                lines += ["", f"This is a goal, and its estimate is {before}, not 0:", drawn(edge.state)]
            else:
                lines += [
                    "",
                    f"The estimate drops from {before} to {after} on a move that costs {cost}, from",
                ]
                lines += [drawn(edge.state), "  to", drawn(edge.child)]
        return lines
