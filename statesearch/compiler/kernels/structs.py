"""What our own native code is written with: structs, pointers, and a few machine instructions.

Python never runs a struct's methods or the functions below. `systems` translates them. Python does make
the structs, and reads and writes their fields; there a pointer is an address.
"""

import ctypes
import inspect
import typing
from collections.abc import Callable
from typing import Annotated, Any, Generic, NoReturn, TypeAlias, TypeVar

T = TypeVar("T")
Int32: TypeAlias = Annotated[int, "int32"]
UInt32: TypeAlias = Annotated[int, "uint32"]
# An integer or a float, as each translation chooses. Python sees the bits of its word.
Amount: TypeAlias = Annotated[Any, "amount"]
# A field that takes no room: it stands for the field of the same name in the outermost struct.
Shared: TypeAlias = Annotated[T, "shared"]
# Nor does this: it is true in a translation that names it, and the code that it rules out is not written.
Feature: TypeAlias = Annotated[bool, "feature"]

EXTERNALS: set[Callable[..., Any]] = set()
OUTLINED: set[Callable[..., Any]] = set()
UNOPTIMISED: set[Callable[..., Any]] = set()
_STORAGE: dict[Any, Any] = {float: ctypes.c_double, Int32: ctypes.c_int32, UInt32: ctypes.c_uint32}


class Pointer(Generic[T]):
    """The address of the first of many. Nothing checks an index."""

    def __getitem__(self, index: int) -> T:
        raise NotImplementedError

    def __setitem__(self, index: int, value: T) -> None:
        raise NotImplementedError


def is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, ctypes.Structure)


def is_shared(kind: Any) -> bool:
    return "shared" in getattr(kind, "__metadata__", ())


def pointed_to(kind: Any) -> Any:
    """`T` for `Pointer[T]`, and None for any other type."""
    return typing.get_args(kind)[0] if typing.get_origin(kind) is Pointer else None


def struct(cls: type[T]) -> type[T]:
    """Lay a class's annotated fields out in memory. They start as zero."""
    kinds = inspect.get_annotations(cls)
    fields = [
        (name, kind if is_struct(kind) else _STORAGE.get(kind, ctypes.c_int64))
        for name, kind in kinds.items()
        if not is_shared(kind) and kind != Feature
    ]
    members = {name: member for name, member in vars(cls).items() if name not in ("__dict__", "__weakref__")}
    return type(cls.__name__, (ctypes.Structure,), {**members, "_fields_": fields, "kinds_": kinds})


def external(function: T) -> T:
    """A function of words that is linked in later, under its name with `hook_` before it."""
    EXTERNALS.add(function)  # type: ignore[arg-type]
    return function


def outlined(function: T) -> T:
    """A function of words, with no result, that is called and not inlined. LLVM compiles it only once."""
    OUTLINED.add(function)  # type: ignore[arg-type]
    return function


def unoptimised(method: T) -> T:
    """A method for Python to call, which does too little in one call to repay the time to optimise it."""
    UNOPTIMISED.add(method)  # type: ignore[arg-type]
    return method


def address_of(value: object) -> int:
    """Where a struct lies, or what a pointer holds."""
    return ctypes.addressof(value) if is_struct(type(value)) else value  # type: ignore[arg-type, return-value]


def pointer(kind: Any, address: int) -> Pointer[Any]:
    raise NotImplementedError


def view(kind: type[T], address: int) -> T:
    """The struct that lies at an address."""
    raise NotImplementedError


def exit_with(code: int) -> NoReturn:
    """Return from the outermost function at once, as an exception would."""
    raise NotImplementedError


def either(condition: bool, if_true: T, if_false: T) -> T:
    """One of two numbers, with no branch, for a condition that the processor could not predict."""
    raise NotImplementedError


def bits_of(number: float) -> int:
    raise NotImplementedError


def float_with_bits(bits: int) -> float:
    raise NotImplementedError


def round_down(number: float) -> float:
    raise NotImplementedError


def trailing_zeros(word: int) -> int:
    raise NotImplementedError


def precedes(these: tuple[int, int, int], those: tuple[int, int, int]) -> int:
    """`these < those` for unsigned words, as one long subtraction with no branch to mispredict."""
    raise NotImplementedError


def prefetch(address: int) -> None:
    raise NotImplementedError


def read_afresh(address: int) -> int:
    """A word that another thread writes, so that LLVM must not keep it in a register."""
    raise NotImplementedError
