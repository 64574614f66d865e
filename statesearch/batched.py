"""A heuristic that estimates many states in one call."""

import math
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from attrs import field, frozen

from statesearch.errors import InputError, ProblemError
from statesearch.problem import Cost, Heuristic

_NUMBERS = frozenset([int, float])


@frozen(eq=False)
class Batched:
    """A heuristic for a model that is quick on many states at once, such as a neural network.

    `estimate` is given a list of at most `size` states, and returns as many numbers, in a list, an array
    or a tensor.

    The search expands the best nodes until about `size` new states wait, and then asks for them all, as
    DeepCubeA does (Agostinelli et al., 2019). A bigger batch makes each estimate cheaper, but expands some
    states that A* would not. An admissible heuristic still gives the least cost.

    Best-first searches, beams, `anytime` and checks ask in batches. Others, such as IDA*, ask for one state
    at a time, in Python. A wrong count of values or a NaN raises `ProblemError`.

    >>> halves = Batched(lambda states: [state / 2 for state in states])
    >>> halves(3), halves.estimates([4, 5])
    (1.5, [2.0, 2.5])
    """

    estimate: Callable[[list[Any]], Any] = field()
    size: int = field(default=1000)

    @estimate.validator
    def _is_a_function(self, _: object, value: object) -> None:
        if not callable(value):
            raise InputError(f"Batched takes a function of a list of states, not {value!r:.60}")

    @size.validator
    def _is_positive(self, _: object, value: object) -> None:
        if not isinstance(value, Integral) or int(value) < 1:
            raise InputError(f"the size of a batch is a whole number, 1 or more, not {value!r}")

    @property
    def batched(self) -> "Batched":
        """A heuristic that wraps others has this too, if one of those is batched."""
        return self

    def __call__(self, state: Any) -> Cost:
        return self.estimates([state])[0]

    def __str__(self) -> str:
        return getattr(self.estimate, "__name__", type(self.estimate).__name__)

    def estimates(self, states: Sequence[Any]) -> list[float]:
        """For any number of states."""
        found: list[float] = []
        for first in range(0, len(states), self.size):
            found += self._of_one_batch(states[first : first + self.size])
        return found

    def _of_one_batch(self, states: Sequence[Any]) -> list[float]:
        try:
            answer = self.estimate(list(states))
        except Exception as error:
            error.add_note(
                f"the heuristic {self} was given a list of {len(states)}, the first {states[0]!r:.200}"
            )
            raise
        if getattr(answer, "shape", None) == (len(states), 1):  # as a network gives it
            answer = answer.reshape(-1)
        values = answer.tolist() if hasattr(answer, "tolist") else answer
        if not isinstance(values, list | tuple) or len(values) != len(states):
            got = f"{len(values)} values" if isinstance(values, list | tuple) else f"{answer!r:.60}"
            raise ProblemError(
                f"the heuristic {self} gave {got} for a list of {len(states)}; "
                "it must give a number for each state, in a list or an array"
            )
        if not _NUMBERS.issuperset(map(type, values)) or any(map(math.isnan, values)):
            for value, state in zip(values, states, strict=True):
                self._require_a_number(value, state)
        return list(map(float, values))

    def _require_a_number(self, value: Any, state: object) -> None:
        is_row = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
        if is_row or not hasattr(value, "__float__") or math.isnan(value):
            raise ProblemError(
                f"the heuristic {self} gives {value!r:.60} for {state!r:.200}; it must be a number"
            )


def batched_form(heuristic: Heuristic | None) -> Batched | None:
    found = getattr(heuristic, "batched", None)
    return found if isinstance(found, Batched) else None


def estimates_of(heuristic: Heuristic, states: Sequence[Any]) -> list[Cost]:
    """As quickly as this heuristic can give them."""
    batched = batched_form(heuristic)
    return batched.estimates(states) if batched else list(map(heuristic, states))
