"""Compiles one function, with no search around it."""

import ctypes
import linecache
import textwrap
from types import SimpleNamespace

import numpy as np

from statesearch import Problem, cache
from statesearch.compiler import native, sequences
from statesearch.compiler.bindings import Bindings
from statesearch.compiler.builder import Builder, Value
from statesearch.compiler.flow import Guesses
from statesearch.compiler.shapes import NONE, List, Maybe, Number, Record, Seq, Symbol
from statesearch.compiler.unit import Entry, translate

SCRATCH = np.zeros(Builder.SCRATCH_BYTES // 8 + 8, np.int64)


class Faulted(Exception):
    pass


def defined(source, **namespace):
    """The function `f` of this source, as a notebook would define it."""
    source = textwrap.dedent(source)
    name = f"<cell {cache.digest(source)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace["f"]


def _root(function, arguments):
    return SimpleNamespace(function=function, **{f"a{k}": each for k, each in enumerate(arguments)})


def compiled(function, *example):
    """A native version, for arguments with the shapes of these."""
    bindings, result = Bindings(_root(function, example), 0, Problem), []

    def write(t):
        root = Value(bindings.root)
        value = t.call(
            t.attribute(root, "function"), *(t.attribute(root, f"a{k}") for k in range(len(example)))
        )
        result.append(
            value.shape if value.shape == NONE or isinstance(value.shape, Maybe) else t.present(value).shape
        )
        for k, word in enumerate(value.words):
            t.store(word, "%out", k)
        return "i64 0"

    unit = translate(
        bindings, Guesses(), [Entry("i64 @f(i64 %data, i64 %scratch, i64 %out)", "i64 1", write)]
    )
    library = native.Library(cache.digest(unit.text), lambda: [unit.text], ["f"])
    call = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)(library.addresses["f"])

    def run(*arguments, library=library):
        image, out = bindings.bind(_root(function, arguments), []), np.zeros(1000, np.int64)
        if image is None:
            raise Faulted("the data does not fit")
        if call(image.address, SCRATCH.ctypes.data, out.ctypes.data):
            raise Faulted(unit.faults[SCRATCH[0]])
        return _decoded(result[-1], iter(out.tolist()), image.symbols.members)

    return run


def _words(address, count):
    return list((ctypes.c_int64 * count).from_address(address)) if count else []


def _decoded(shape, words, symbols):
    match shape:
        case Number():
            return np.int64(next(words)).view(np.float64).item() if shape.real else next(words)
        case Symbol():
            return symbols[next(words)]
        case Maybe():
            absent, inner = next(words), [next(words) for _ in range(shape.inner.words)]
            return None if absent else _decoded(shape.inner, iter(inner), symbols)
        case Record():
            items = [_decoded(item, words, symbols) for item in shape.items]
            return tuple(items) if shape.cls is tuple else shape.cls(*items)
        case Seq() | List():
            address, count = next(words), next(words)
            if getattr(shape, "grows", False):
                address, count = _words(address, 2)
            inner = iter(_words(address, count * sequences.item_bytes(shape) // 8))
            return getattr(shape, "kind", list)(_decoded(shape.item, inner, symbols) for _ in range(count))
    assert shape == NONE, shape
