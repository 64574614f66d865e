"""What a type may ask of the translator, besides instructions and branches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from statesearch.compiler.flow import Flow
from statesearch.compiler.shapes import Keywords, Shape, Value
from statesearch.compiler.types.absent import Opaque

# Sets keep their items in the order of their hashes. With this factor, small numbers and pairs ascend.
_HASH_FACTOR = 0x9E3779B1


class Context(Flow, ABC):
    @abstractmethod
    def use(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Call a function of the prelude."""

    @abstractmethod
    def call_known(self, known: Value, arguments: Sequence[Value], keywords: Keywords) -> Value | None:
        """Call a Python function or class that is at hand."""

    @abstractmethod
    def constant(self, value: object) -> Value:
        """A number, a string or None, built into the code."""

    @abstractmethod
    def adopt(self, value: object) -> Shape:
        """Make a class known, so that `reach` can start from it."""

    @abstractmethod
    def reach(self, known: Shape, key: Hashable, step: Callable[[Any], Any], constant: bool = False) -> Value:
        """What a step from a known object finds. With `constant`, a number or string goes into the code."""

    @abstractmethod
    def new_list(self, kind: type, item: Shape, narrow: bool) -> Shape:
        """The shape of the lists that are made at this place."""

    def opaque(self, what: str, is_text: bool = False) -> Value:
        """A value that is refused, naming this line, only if something depends on it."""
        return Value(Opaque(what, self.where, is_text))

    def mix(self, total: str, word: str | int) -> str:
        return self.raw("add", self.raw("mul", total, _HASH_FACTOR), word)
