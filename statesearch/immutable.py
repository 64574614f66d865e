"""Data that cannot change once it is made, so that what was worked out from it stays true."""

import array
from typing import Any, NoReturn


class Immutable:
    """A base for classes whose attributes are set once. Cached properties still work."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self) or hasattr(type(self), name):
            self.__delattr__(name)
        vars(self)[name] = value

    def __delattr__(self, name: str) -> None:
        kind = type(self).__name__
        raise AttributeError(f"{kind}.{name} cannot be changed; make a new {kind}")

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """NumPy makes a copied or unpickled array writable again."""
        for value in attributes.values():
            if hasattr(value, "setflags"):
                value.setflags(write=False)
        vars(self).update(attributes)


class ReadOnlyArray(array.array):  # type: ignore[type-arg]
    """An `array.array` that only its owner changes, with `put`. Unlike a `memoryview`, it can be pickled."""

    def _refuse(self, *arguments: Any) -> NoReturn:
        raise TypeError("this array cannot be changed; use a map's set_cost, or make a new map or graph")

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = byteswap = clear = extend = insert = pop = remove = reverse = _refuse
    frombytes = fromfile = fromlist = fromunicode = _refuse

    def put(self, place: int, value: Any) -> None:
        super().__setitem__(place, value)

    def __copy__(self) -> "ReadOnlyArray":
        return ReadOnlyArray(self.typecode, self)

    def __deepcopy__(self, memo: object) -> "ReadOnlyArray":
        return self.__copy__()


class ImmutableArray(ReadOnlyArray):
    """One that nobody changes."""

    def put(self, place: int, value: Any) -> NoReturn:
        self._refuse()

    def __copy__(self) -> "ImmutableArray":
        return self
