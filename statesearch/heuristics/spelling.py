"""Turns a name, a function or a recipe into the heuristic for one problem."""

from functools import reduce
from typing import Any

from attrs import frozen

from statesearch.errors import InputError, unknown
from statesearch.heuristics.differential import Differential
from statesearch.heuristics.recipes import HeuristicSpec, Larger, Recipe, zero
from statesearch.problem import AnyProblem, Heuristic, optional_hook


@frozen(init=False)
class Maximum(Recipe):
    """The largest of several heuristics. It is admissible, or consistent, if they all are."""

    parts: tuple[HeuristicSpec, ...]

    def __init__(self, *parts: HeuristicSpec) -> None:
        object.__setattr__(self, "parts", parts)

    def build(self, problem: AnyProblem) -> Heuristic:
        return reduce(Larger, [resolve_heuristic(problem, part) for part in self.parts] or [zero])

    def with_argument(self, text: str) -> Recipe:
        return Maximum(*text.split(","))

    def __str__(self) -> str:
        return "max:" + ",".join(map(heuristic_name, self.parts))


def offered_heuristics(problem: AnyProblem) -> dict[str, Any]:
    hook = optional_hook(problem, "named_heuristics")
    general = {"default": problem.heuristic, "zero": zero, "differential": Differential(), "max": Maximum()}
    return {**general, **(hook() if hook else {})}


def find_heuristic(problem: AnyProblem, spec: HeuristicSpec) -> Heuristic | Recipe:
    """Look a heuristic up, and build nothing."""
    if spec is None:
        return problem.heuristic
    if not isinstance(spec, str):
        if not (callable(spec) or isinstance(spec, Recipe)):
            raise InputError(f"a heuristic is a name or a function of a state, not {spec!r:.60}")
        return spec
    offered = offered_heuristics(problem)
    name, _, argument = spec.strip().partition(":")
    found = offered.get(name) or offered.get(name.lower())
    if found is None:
        raise unknown("heuristic", name, offered)
    if argument and not isinstance(found, Recipe):
        raise InputError(f"the heuristic {name} takes nothing after a colon")
    if isinstance(found, Maximum):
        for part in argument.split(","):
            find_heuristic(problem, part)
    return found.with_argument(argument) if argument else found  # type: ignore[no-any-return]


def resolve_heuristic(problem: AnyProblem, spec: HeuristicSpec) -> Heuristic:
    found = find_heuristic(problem, spec)
    return found.build(problem) if isinstance(found, Recipe) else found


def heuristic_name(spec: HeuristicSpec) -> str:
    if spec is None:
        return "default"
    return str(spec) if isinstance(spec, str | Recipe) else getattr(spec, "__name__", type(spec).__name__)
