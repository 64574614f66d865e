"""Complex numbers."""

import math
from dataclasses import dataclass
from operator import index
from typing import Any

from statesearch.compiler.prelude.stubs import hypot_of_two, is_like

_EXACT_FACTORS = 2**26  # whole numbers below this have products that need no rounding


@dataclass(eq=False)
class Complex:
    real: Any
    imag: Any

    python_ = family_ = complex

    def __add__(self, other: Any) -> Any:
        if not is_like(other, complex):
            return NotImplemented
        return Complex(self.real + other.real, self.imag + other.imag)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if not is_like(other, complex):
            return NotImplemented
        return Complex(self.real - other.real, self.imag - other.imag)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        """Python may fuse a product with the sum, so this faults where that could change the result."""
        if not is_like(other, complex):
            return NotImplemented
        a, b, c, d = self.real, self.imag, other.real, other.imag
        assert a * b * c * d == 0 or all(x % 1 == 0 and abs(x) < _EXACT_FACTORS for x in (a, b, c, d)), (
            "a product of complex numbers that Python may round otherwise"
        )
        return Complex(a * c - b * d, a * d + b * c)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if not is_like(other, complex):
            return NotImplemented
        assert math.isfinite(self.real + self.imag) and other.real * other.imag == 0, "this complex division"
        if other.imag == 0:
            return Complex(self.real / other.real, self.imag / other.real)
        return Complex(self.imag / other.imag, -self.real / other.imag)

    def __pow__(self, exponent: Any) -> Any:
        """Python multiplies too, for a small whole exponent."""
        rest = index(exponent)
        assert 0 <= rest <= 100, "this power of a complex number"
        result, square = Complex(1.0, 0.0), self
        while rest:
            result = result * square if rest & 1 else result
            square, rest = square * square if rest > 1 else square, rest >> 1
        return result

    def __neg__(self) -> "Complex":
        return Complex(-self.real, -self.imag)

    def __abs__(self) -> Any:
        return hypot_of_two(self.real, self.imag)

    def __bool__(self) -> Any:
        return self.real != 0 or self.imag != 0

    def __eq__(self, other: Any) -> Any:
        return self.real == other.real and self.imag == other.imag

    def conjugate(self) -> "Complex":
        return Complex(self.real, -self.imag)


def complex_(real: Any = 0, imag: Any = 0) -> Complex:
    return Complex(float(real), float(imag))
