"""HLSL's numeric types, and what their values and conversions are."""

import math
import struct
from dataclasses import dataclass

Number = int | float


class UnsureError(Exception):
    """The result is undefined, or depends on rounding that a device may do its own way."""


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    is_signed: bool = True
    is_float: bool = False

    def wrap(self, value: Number) -> Number:
        """The value as this type holds it. A float must be exact, and not close to an edge."""
        if self.bits == 1:
            return int(value != 0)
        if not self.is_float:
            half = 1 << (self.bits - 1) if self.is_signed else 0
            return (int(value) + half) % (1 << self.bits) - half
        code, largest = {16: ("e", 2.0**15), 32: ("f", 2.0**40), 64: ("d", 2.0**40)}[self.bits]
        if value != 0 and not 2.0**-10 <= abs(value) <= largest:
            raise UnsureError
        if struct.unpack(code, struct.pack(code, value))[0] != value:
            raise UnsureError
        return float(value)

    def convert(self, value: Number) -> Number:
        if isinstance(value, float) and not self.is_float and self.bits > 1:
            value = math.trunc(value)
            if self.wrap(value) != value:
                raise UnsureError
        return self.wrap(value)

    def literal(self, value: Number) -> str:
        if self.bits == 1:
            return "true" if value else "false"
        if self.is_float:
            return f"({value!r}{ {16: 'h', 32: 'f', 64: 'L'}[self.bits] })"
        suffix = "ull" if self.bits == 64 else "u"
        return f"{self.name}({int(value) % (1 << self.bits):#x}{suffix})"


BOOL = Scalar("bool", 1, is_signed=False)
INT = Scalar("int", 32)
UINT = Scalar("uint", 32, is_signed=False)
FLOAT = Scalar("float", 32, is_float=True)
SCALARS = (
    BOOL,
    INT,
    UINT,
    FLOAT,
    Scalar("int16_t", 16),
    Scalar("uint16_t", 16, is_signed=False),
    Scalar("int64_t", 64),
    Scalar("uint64_t", 64, is_signed=False),
    Scalar("half", 16, is_float=True),
    Scalar("double", 64, is_float=True),
)


def common(a: Scalar, b: Scalar) -> Scalar:
    """The type in which an arithmetic operator works. Unlike in C, unsigned wins at any width."""
    if a.is_float != b.is_float:
        return a if a.is_float else b
    if BOOL in (a, b):
        return INT if a == b else a if b == BOOL else b
    traits = (max(a.bits, b.bits), a.is_signed and b.is_signed, a.is_float)
    return next(it for it in SCALARS if (it.bits, it.is_signed, it.is_float) == traits)


@dataclass(frozen=True)
class Type:
    scalar: Scalar
    shape: tuple[int, ...] = ()  # (), (size,) or (rows, columns)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __str__(self) -> str:
        return self.scalar.name + "x".join(map(str, self.shape))

    def subscripts(self) -> list[str]:
        """What selects each scalar, row by row."""
        if len(self.shape) == 2:
            return [f"[{i // self.shape[1]}][{i % self.shape[1]}]" for i in range(self.size)]
        return [f"[{i}]" for i in range(self.size)] if self.shape else [""]
