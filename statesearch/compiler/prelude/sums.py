"""`sum`, which rounds floats as the running Python does.

From 3.12 on, once the total is a float, Python keeps what each addition of a float loses to rounding
and adds that back at the end (Neumaier, 1974). From 3.14 on it does so for added integers too.
It does the like for complex numbers, whose sums are a fault here if they round at all.
"""

import math
import sys
from typing import Any

from statesearch.compiler.prelude.stubs import is_like, may_be

_NO, _UNSURE, _YES = 0, 1, 2
_INTEGERS_COUNT = sys.version_info >= (3, 14)


def _plain_sum(source: Any, /, start: Any = 0) -> Any:
    for item in source:
        start = start + item
    return start


def _is_float(number: Any) -> int:
    """Compiled code holds a number that may be an integer or a float as a float, and forgets which."""
    if not may_be(number, "float"):
        return _NO
    if may_be(number, "other") or (may_be(number, "int") and number % 1 == 0):
        return _UNSURE
    return _YES


def _compensated_sum(source: Any, /, start: Any = 0) -> Any:
    total, lost = start, 0.0
    total_is_float = _is_float(start)
    met_other = may_be(start, "other")  # after a NumPy number or an enum member, Python adds plainly
    for item in source:
        before, total = total, total + item
        if may_be(item, "other"):
            assert lost == 0, "a sum that mixes kinds of number"
            met_other = True
        if is_like(total, complex) and hasattr(total, "python_"):  # it may be a complex number
            assert lost == 0 and _is_exact_sum(before, item, total), "a sum of complex numbers that rounds"
        if may_be(total, "float"):
            counts = total_is_float if _INTEGERS_COUNT else min(total_is_float, _is_float(item))
            if counts != _NO and math.isfinite(total):
                error = rounding_error(float(before), float(item), float(total))
                assert error == 0 or (counts == _YES and not met_other), "a sum that mixes kinds of number"
                lost += error
            total_is_float = max(total_is_float, _is_float(item))
    if may_be(total, "float") and lost != 0 and math.isfinite(lost):
        return total + lost
    return total


def _is_exact_sum(a: Any, b: Any, total: Any) -> bool:
    real = rounding_error(float(a.real), float(b.real), total.real)
    return real == 0 and rounding_error(float(a.imag), float(b.imag), total.imag) == 0


def rounding_error(a: float, b: float, total: float) -> float:
    return (a - total) + b if abs(a) >= abs(b) else (b - total) + a


sum_ = _compensated_sum if sys.version_info >= (3, 12) else _plain_sum
