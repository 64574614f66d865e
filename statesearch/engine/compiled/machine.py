"""What the kernels need beyond numba's own Python: raw memory, and calls to the problem's hooks."""

from functools import reduce
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from statesearch.engine.compiled.hooks import SIGNATURES

OPTIONS = {"_nrt": False, "error_model": "numpy"}


def inlined(function: Any) -> Any:
    return numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)(function)


def view(kind: Any) -> Any:
    """A function from an address to what lies there: a record, or numbers to index."""
    dtype = np.dtype(kind)
    result = numba.from_dtype(dtype) if dtype.names else types.CPointer(numba.from_dtype(dtype))

    def typer(_: Any, address: Any) -> Any:
        return result(types.int64), lambda context, builder, _, a: builder.inttoptr(
            a[0], context.get_value_type(result)
        )

    return intrinsic(typer)


words, doubles, halves, unsigned_halves = map(view, (np.int64, np.float64, np.int32, np.uint32))


def _instruction(result: Any, write: Any) -> Any:
    def typer(_: Any, word: Any) -> Any:
        return result(types.int64), lambda context, builder, _, a: write(builder, a[0])

    return intrinsic(typer)


def _prefetch(builder: Any, address: Any) -> Any:
    number = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [builder.inttoptr(address, cgutils.voidptr_t), number(0), number(3), number(1)])
    return address


def _read_afresh(builder: Any, address: Any) -> Any:
    """A word that another thread writes, so LLVM must not keep it in a register."""
    return builder.load_atomic(builder.inttoptr(address, ir.IntType(64).as_pointer()), "monotonic", 8)


read_afresh = _instruction(types.int64, _read_afresh)
prefetch = _instruction(types.int64, _prefetch)
trailing_zeros = _instruction(types.int64, lambda builder, word: builder.cttz(word, cgutils.true_bit))


@intrinsic  # type: ignore[untyped-decorator]
def precedes(_: Any, a: Any, b: Any, c: Any, x: Any, y: Any, z: Any) -> Any:
    """`(a, b, c) < (x, y, z)` for unsigned words, as one long subtraction with no branch to mispredict."""

    def write(_: Any, builder: Any, __: Any, parts: Any) -> Any:
        long = ir.IntType(192)
        shifted = [
            builder.shl(builder.zext(part, long), long(128 - 64 * (k % 3))) for k, part in enumerate(parts)
        ]
        return builder.zext(
            builder.icmp_unsigned("<", *(reduce(builder.or_, shifted[k : k + 3]) for k in (0, 3))),
            ir.IntType(64),
        )

    return types.int64(*[types.int64] * 6), write


def _hook(name: str) -> Any:
    # numba wants an address for each name. This code never runs until the real hooks are linked in.
    llvm.add_symbol(f"hook_{name}", 1)
    result, parameters = SIGNATURES[name]
    kinds = [types.float64 if each.startswith("double") else types.int64 for each in [result, *parameters]]
    return types.ExternalFunction(f"hook_{name}", kinds[0](*kinds[1:]))


row_words, entry_words, expand, expand_aside, is_goal, estimate, estimate_after, state_index = map(
    _hook,
    [
        "row_words",
        "entry_words",
        "expand",
        "expand_aside",
        "is_goal",
        "estimate",
        "estimate_after",
        "state_index",
    ],
)


@inlined
def has_ticked(s: Any) -> Any:
    return read_afresh(s.ticker) != s.tick


@inlined
def same_row(a: int, b: int, count: int) -> bool:
    difference = 0
    for k in range(count):
        difference |= words(a)[k] ^ words(b)[k]
    return difference == 0


@inlined
def copy_words(target: int, source: int, count: int) -> None:
    for k in range(count):
        words(target)[k] = words(source)[k]


@inlined
def hash_row(row: int, count: int) -> int:
    total = 0
    for k in range(count):
        total = (total ^ words(row)[k]) * 0x2545F4914F6CDD1D
        total ^= (total >> 32) & 0xFFFFFFFF
    total *= 0x2545F4914F6CDD1D
    return total ^ ((total >> 32) & 0xFFFFFFFF)


def as_llvm(kernel: Any, block: Any) -> str:
    """Compile a function of one block. The IR exports it as `kernel`."""
    compiled = numba.cfunc(types.int64(numba.from_dtype(np.dtype(block))), forceinline=True, **OPTIONS)(
        kernel
    )
    # Only the kernel touches its block, so LLVM may keep the fields in registers.
    return f"""{compiled.inspect_llvm()}
define i64 @kernel(ptr noalias align 8 dereferenceable({np.dtype(block).itemsize}) %block) {{
  %stop = call i64 @"{compiled.native_name}"(ptr %block) alwaysinline
  ret i64 %stop
}}
"""
