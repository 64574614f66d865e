"""What earlier passes have learnt. Code is translated again until a pass learns nothing."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from attrs import Factory, define

from statesearch.compiler.shapes import Shape
from statesearch.compiler.types.absent import NEVER, Want
from statesearch.compiler.types.unions import join

T = TypeVar("T")


@define(eq=False)
class Guesses:
    version: int = 0  # counts up with each thing learnt
    places: dict[Hashable, int] = Factory(dict)
    shapes: dict[Hashable, Shape] = Factory(dict)
    _sites: dict[Hashable, Any] = Factory(dict)

    def changed(self) -> None:
        self.version += 1

    def learn(self, key: Hashable, shape: Shape) -> Shape:
        """Widen what is known under this key to hold the shape too."""
        return self.replace(key, join(self.shapes.get(key, NEVER), shape))

    def replace(self, key: Hashable, shape: Shape) -> Shape:
        if shape != self.shapes.get(key, NEVER):
            self.shapes[key] = shape
            self.changed()
        return shape

    def site(self, key: Hashable, make: Callable[[], T]) -> T:
        """An object that is the same in every pass, and gathers facts."""
        if key not in self._sites:
            self._sites[key] = make()
        return self._sites[key]  # type: ignore[no-any-return]

    def sites(self, kind: type[T]) -> list[T]:
        return [each for each in self._sites.values() if isinstance(each, kind)]

    def want(self, key: Hashable) -> Want:
        return self.site((Want, key), lambda: Want(self.changed))
