"""The reasons for which compiled code gives a search up. The driver then starts that search again."""

from collections.abc import Sequence
from typing import Any

from statesearch.compiler.ir.module import Cause
from statesearch.engine.loops import Space
from statesearch.problem import Cost


class Fault(Exception):
    """Compiled code met something that it cannot do as Python does, while expanding these states."""

    def __init__(self, message: str, space: Space, states: Sequence[Any] = (), g: Cost = 0) -> None:
        super().__init__(message)
        self.space, self.states, self.g = space, states, g


class WrongGuess(Fault):
    """A state does not fit the layout that was guessed for it. Compiling again without that guess will do."""

    def __init__(self, message: str, space: Space, guess: Cause) -> None:
        super().__init__(message, space)
        self.guess = guess


class Overrun(Fault):
    """One call of a hook, or the replay of a path, was stopped because it went on for too long."""
