"""Compiles functions that read and write flat arrays."""

import array
import ctypes
import operator
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeAlias, cast

import numpy as np

from statesearch import cache
from statesearch.compiler import operators
from statesearch.compiler.data.bindings import Bindings
from statesearch.compiler.ir import native
from statesearch.compiler.ir.builder import FAULT_NUMBER, LAST_TICK, SCRATCH_WORDS
from statesearch.compiler.ir.builds import Build
from statesearch.compiler.ir.memory import write_header
from statesearch.compiler.kernels.memory import Pointer
from statesearch.compiler.kernels.systems import Systems
from statesearch.compiler.shapes import Shape, Value
from statesearch.compiler.types.numbers import INT
from statesearch.compiler.types.tuples import Tuple
from statesearch.compiler.unit import Entry, translate
from statesearch.compiler.walk.translator import Translator
from statesearch.errors import CannotCompile, ProblemError

Function: TypeAlias = Callable[..., int | None]
_Entry = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)
_ITEM_TYPES = {code: np.dtype(code).name for code in "bBhHiIlqd"}


class ArrayCode:
    """Some functions, each translated for arguments of certain shapes. Globals count as they are now."""

    def __init__(self, signatures: dict[Function, Sequence[Shape]]) -> None:
        self._names = {function: f"run_{place}" for place, function in enumerate(signatures)}
        entries = [
            Entry(f"i64 @{name}(i64 %data, i64 %scratch)", "i64 1", partial(_write, each, signatures[each]))
            for each, name in self._names.items()
        ]
        try:
            unit = translate(Bindings(None, 0, object), entries, translator=Systems)
        except CannotCompile as error:
            raise CannotCompile(f"{next(iter(signatures)).__name__}(){error}") from None
        key, self._faults = cache.digest(native.machine_key(), unit.text), unit.faults
        self._build = Build(key, lambda _: [unit.text], self._names.values(), is_quick=False)
        self._entries: dict[Function, Any] = {}

    def is_ready(self, seconds_to_spare: float | None = None) -> bool:
        """It waits for LLVM, unless it has only so many seconds. Then LLVM works on beside the caller."""
        if not self._entries:
            code = self._build.wait() if seconds_to_spare is None else self._build.poll(seconds_to_spare)
            if code:
                self._library = library = native.Library([code], list(self._names.values()))
                self._entries = {each: _Entry(library.addresses[name]) for each, name in self._names.items()}
        return bool(self._entries)

    def call(self, function: Function, words: "array.array[int]", scratch: "Scratch") -> int:
        """The first of the words is for the result, and the arguments follow."""
        if self._entries[function](words.buffer_info()[0], scratch.address):
            raise ProblemError(f"{function.__name__}(){self._faults[int(scratch.words[FAULT_NUMBER])]}")
        return words[0]


class Scratch:
    """Memory for the lists that a function makes. Moving its `clock` on ends the function's loops."""

    def __init__(self) -> None:
        self.words, self.clock = np.empty(SCRATCH_WORDS, np.int64), ctypes.c_int64()
        self.address = self.words.ctypes.data
        write_header(self.words, clock=ctypes.addressof(self.clock))
        self.words[LAST_TICK] = 0


class NativeFunction:
    """Its arguments are integers and flat arrays. It is translated for each mix of their types."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._versions: dict[tuple[Shape, ...], ArrayCode] = {}

    def __call__(self, *arguments: Any) -> int:
        """Only a thread that waits can hear Ctrl-C, so another one runs the function."""
        shapes, scratch = tuple(map(shape_of, arguments)), Scratch()
        if shapes not in self._versions:
            self._versions[shapes] = ArrayCode({self._function: shapes})
        code = self._versions[shapes]
        code.is_ready()
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(code.call, self._function, words_of(arguments), scratch).result()
            finally:
                scratch.clock.value = 1


class NativeMethods:
    """Methods of one named tuple of arrays. Each takes integers, and is soon done."""

    def __init__(self, code: ArrayCode, arrays: tuple[Any, ...]) -> None:
        self._code, self._words, self._scratch = code, words_of(arrays), Scratch()
        self._size = len(self._words)

    @staticmethod
    def code_for(methods: Sequence[Function], shape: Shape) -> ArrayCode:
        return ArrayCode({each: [shape] + [INT] * (each.__code__.co_argcount - 1) for each in methods})

    def call(self, method: Function, numbers: tuple[int, ...]) -> int:
        del self._words[self._size :]
        self._words.extend(numbers)
        return self._code.call(method, self._words, self._scratch)


def shape_of(argument: Any) -> Shape:
    if isinstance(argument, tuple):
        return Tuple(tuple(map(shape_of, argument)), type(argument), getattr(argument, "_fields", ()))
    if not isinstance(argument, np.ndarray | memoryview):
        return INT
    view = memoryview(cast(Any, argument))
    if view.format not in _ITEM_TYPES or view.ndim != 1 or not view.c_contiguous:
        raise CannotCompile("an array must be flat, and hold float64 or integers up to int64")
    return Pointer(_ITEM_TYPES[view.format], has_length=True, is_writable=not view.readonly)


def words_of(arguments: tuple[Any, ...]) -> "array.array[int]":
    return array.array("q", [0, *_words_in(arguments)])


def _words_in(argument: Any) -> Iterator[int]:
    if isinstance(argument, tuple):
        for item in argument:
            yield from _words_in(item)
    elif isinstance(argument, np.ndarray | memoryview):
        yield np.asarray(argument).ctypes.data
        yield len(argument)
    else:
        yield operator.index(argument)


def _write(function: Function, shapes: Sequence[Shape], t: Translator) -> str:
    arguments, place = [], 1
    for shape in shapes:
        arguments.append(Value(shape, tuple(t.load("%data", place + k) for k in range(shape.words))))
        place += shape.words
    result = t.use(function, *arguments)
    t.store(operators.index(t, result) if result.words else 0, "%data", 0)
    return "i64 0"
