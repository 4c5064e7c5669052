"""Random HLSL expressions, each built together with its value."""

import math
import operator
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from testdata.random_expressions.values import (
    BOOL,
    FLOAT,
    INT,
    SCALARS,
    UINT,
    Number,
    Scalar,
    Type,
    UnsureError,
    common,
)

SHAPES = [(), (), (), (), (1,), (2,), (3,), (4,), (2, 2), (2, 3), (3, 2), (1, 3), (3, 1), (4, 4)]


@dataclass
class Expression:
    type: Type
    values: list[Number]
    pattern: str = ""  # with {} for each operand; a leaf has none
    operands: tuple["Expression", ...] = ()

    def text(self, leaf: Callable[[Scalar, Number], str]) -> str:
        """The source, with each scalar of a leaf spelled by `leaf`."""
        if self.operands:
            return self.pattern.format(*(operand.text(leaf) for operand in self.operands))
        parts = ", ".join(leaf(self.type.scalar, value) for value in self.values)
        return f"{self.type}({parts})" if self.type.shape else parts

    def parts(self) -> Iterator["Expression"]:
        """Every subexpression, each before those that use it."""
        for operand in self.operands:
            yield from operand.parts()
        yield self

    def spread(self, type_: Type) -> list[Number]:
        """Its values as another type; a scalar fills any shape."""
        values = self.values if self.type.shape else self.values * type_.size
        return [type_.scalar.convert(value) for value in values]


def total(scalar: Scalar, terms: list[Number]) -> Number:
    """A sum that is exact in any order."""
    if scalar.is_float:
        step = max(Fraction(scalar.wrap(term)).denominator for term in terms)
        if sum(map(abs, terms)) * step >= (2**11 if scalar.bits == 16 else 2**24):
            raise UnsureError
    return scalar.wrap(sum(terms))


def divide(scalar: Scalar, a: Number, b: Number) -> Number:
    if b == 0 or (scalar.is_float and abs(math.frexp(b)[0]) != 0.5):
        raise UnsureError
    quotient = a / b if scalar.is_float else math.trunc(Fraction(a) / Fraction(b))
    if scalar.wrap(quotient) != quotient:
        raise UnsureError
    return quotient


def remainder(scalar: Scalar, a: Number, b: Number) -> Number:
    return total(scalar, [a, -b * math.trunc(divide(scalar, a, b))])


def lerp(scalar: Scalar, a: Number, b: Number, t: Number) -> Number:
    """Both usual formulas must be exact."""
    total(scalar, [a * total(scalar, [1, -t]), b * t])
    return total(scalar, [a, total(scalar, [b, -a]) * t])


def clamp(x: Number, low: Number, high: Number) -> Number:
    if low > high:
        raise UnsureError
    return min(max(x, low), high)


Function = Callable[..., Number]

ARITHMETIC: dict[str, Function] = {
    "+": lambda scalar, a, b: total(scalar, [a, b]),
    "-": lambda scalar, a, b: total(scalar, [a, -b]),
    "*": lambda _, a, b: a * b,
    "/": divide,
    "%": remainder,
}
UNARY: dict[str, Function] = {"-": operator.neg, "~": operator.invert, "!": operator.not_}
BITWISE: dict[str, Function] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
COMPARISONS: dict[str, Function] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}

NUMBERS = tuple(it for it in SCALARS if it != BOOL)
SIGNED = tuple(it for it in NUMBERS if it.is_signed)
REALS = tuple(it for it in SCALARS if it.is_float and it.bits < 64)


@dataclass
class Intrinsic:
    """One that works by component, on operands of one type."""

    name: str
    scalars: tuple[Scalar, ...]
    arity: int
    function: Function  # of the scalar type, and a component of each operand
    result: Scalar | None = None


INTRINSICS = (
    Intrinsic("abs", SIGNED, 1, lambda _, x: abs(x)),
    Intrinsic("sign", SIGNED, 1, lambda _, x: (x > 0) - (x < 0), INT),
    Intrinsic("min", NUMBERS, 2, lambda _, a, b: min(a, b)),
    Intrinsic("max", NUMBERS, 2, lambda _, a, b: max(a, b)),
    Intrinsic("clamp", NUMBERS, 3, lambda _, *xs: clamp(*xs)),
    Intrinsic("mad", NUMBERS, 3, lambda it, a, b, c: total(it, [a * b, c])),
    Intrinsic("floor", REALS, 1, lambda _, x: math.floor(x)),
    Intrinsic("ceil", REALS, 1, lambda _, x: math.ceil(x)),
    Intrinsic("trunc", REALS, 1, lambda _, x: math.trunc(x)),
    Intrinsic("round", REALS, 1, lambda _, x: round(x)),
    Intrinsic("frac", REALS, 1, lambda _, x: x - math.floor(x)),
    Intrinsic("saturate", REALS, 1, lambda _, x: clamp(x, 0, 1)),
    Intrinsic("step", REALS, 2, lambda _, edge, x: x >= edge),
    Intrinsic("fmod", REALS, 2, remainder),
    Intrinsic("lerp", REALS, 3, lerp),
    Intrinsic("countbits", (UINT,), 1, lambda _, x: x.bit_count()),
    Intrinsic("reversebits", (UINT,), 1, lambda _, x: int(f"{x:032b}"[::-1], 2)),
    Intrinsic("firstbitlow", (UINT,), 1, lambda _, x: (x & -x).bit_length() - 1),
    Intrinsic("firstbithigh", (UINT,), 1, lambda _, x: x.bit_length() - 1),
    Intrinsic("asint", (UINT,), 1, lambda _, x: x, INT),
    Intrinsic("asuint", (INT,), 1, lambda _, x: x, UINT),
    Intrinsic("and", (BOOL,), 2, lambda _, a, b: a & b),
    Intrinsic("or", (BOOL,), 2, lambda _, a, b: a | b),
)

Shape = tuple[int, ...]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def root(self, depth: int) -> Expression:
        return self.any(self.random.choice(SHAPES), depth)

    def any(self, shape: Shape, depth: int) -> Expression:
        """An expression of this shape, and of whatever scalar type comes out."""
        forms = [self.binary] * 4 + [self.intrinsic] * 3 + [self.unary, self.shift, self.cast]
        forms += [self.choice, self.gather, self.construct, self.product, self.reduce]
        for _ in range(8 if depth > 0 else 0):
            try:
                return self.random.choice(forms)(shape, depth - 1)
            except UnsureError:
                continue
        return self.leaf(Type(self.scalar(), shape))

    def of(self, type_: Type, depth: int) -> Expression:
        if depth == 0:
            return self.leaf(type_)
        inner = self.any(type_.shape, depth)
        if inner.type == type_:
            return inner
        return Expression(type_, inner.spread(type_), f"(({type_}){{}})", (inner,))

    def scalar(self) -> Scalar:
        return self.random.choice((*SCALARS, INT, UINT, FLOAT, FLOAT))

    def leaf(self, type_: Type) -> Expression:
        scalar, choose = type_.scalar, self.random.choice

        def value() -> Number:
            small = self.random.randint(-9, 9)
            if scalar.is_float:
                return choose([small, small / 4, 0, 1, -1, 2, 0.5])
            top = 1 << (scalar.bits - 1)
            edges = [0, 1, -1, top, top - 1, self.random.getrandbits(scalar.bits)]
            return choose([0, 1] if scalar == BOOL else [small, small, abs(small), choose(edges)])

        return Expression(type_, [scalar.wrap(value()) for _ in range(type_.size)])

    def unary(self, shape: Shape, depth: int) -> Expression:
        inner, symbol = self.any(shape, depth), self.random.choice("-~!")
        scalar = BOOL if symbol == "!" else inner.type.scalar
        if symbol != "!" and (scalar == BOOL or (symbol == "~" and scalar.is_float)):
            raise UnsureError
        apply = UNARY[symbol]
        values = [scalar.wrap(apply(value)) for value in inner.values]
        return Expression(Type(scalar, shape), values, f"({symbol}{{}})", (inner,))

    def binary(self, shape: Shape, depth: int) -> Expression:
        pair = [self.any(shape, depth), self.any(self.random.choice([shape, shape, ()]), depth)]
        self.random.shuffle(pair)
        scalar = common(pair[0].type.scalar, pair[1].type.scalar)
        columns = list(zip(*(it.spread(Type(scalar, shape)) for it in pair), strict=True))
        symbol = self.random.choice([*ARITHMETIC, *ARITHMETIC, *BITWISE, *COMPARISONS])
        if symbol in COMPARISONS:
            scalar, values = BOOL, [COMPARISONS[symbol](a, b) for a, b in columns]
        elif symbol in ARITHMETIC:
            values = [ARITHMETIC[symbol](scalar, a, b) for a, b in columns]
        elif scalar.is_float or pair[0].type.scalar == pair[1].type.scalar == BOOL:
            raise UnsureError
        else:
            values = [BITWISE[symbol](a, b) for a, b in columns]
        values = [scalar.wrap(value) for value in values]
        return Expression(Type(scalar, shape), values, f"({{}} {symbol} {{}})", tuple(pair))

    def shift(self, shape: Shape, depth: int) -> Expression:
        """The amount counts modulo the width."""
        scalar = self.random.choice([it for it in NUMBERS if not it.is_float])
        type_, left = Type(scalar, shape), self.random.random() < 0.5
        base, amount = self.of(type_, depth), self.of(type_, depth)
        apply: Function = operator.lshift if left else operator.rshift
        pairs = zip(base.values, amount.values, strict=True)
        values = [scalar.wrap(apply(a, b % scalar.bits)) for a, b in pairs]
        return Expression(type_, values, "({} << {})" if left else "({} >> {})", (base, amount))

    def cast(self, shape: Shape, depth: int) -> Expression:
        """Also a splat, or a truncation."""
        type_ = Type(self.scalar(), shape)
        larger = tuple(self.random.randint(side, 4) for side in shape or (1,))
        inner = self.any(self.random.choice([shape, (), larger]), depth)
        values = inner.values[: type_.size] if inner.type.shape else inner.values * type_.size
        if len(inner.type.shape) == 2:
            columns = inner.type.shape[1]
            values = [
                inner.values[i // shape[1] * columns + i % shape[1]] for i in range(type_.size)
            ]
        values = [type_.scalar.convert(value) for value in values]
        return Expression(type_, values, f"(({type_}){{}})", (inner,))

    def intrinsic(self, shape: Shape, depth: int) -> Expression:
        row = self.random.choice(INTRINSICS)
        scalar = self.random.choice(row.scalars)
        operands = tuple(self.of(Type(scalar, shape), depth) for _ in range(row.arity))
        result = row.result or scalar
        columns = zip(*(operand.values for operand in operands), strict=True)
        values = [result.wrap(row.function(scalar, *column)) for column in columns]
        pattern = f"{row.name}({', '.join(['{}'] * row.arity)})"
        return Expression(Type(result, shape), values, pattern, operands)

    def choice(self, shape: Shape, depth: int) -> Expression:
        whole = self.random.random() < 0.5
        condition = self.of(Type(BOOL, () if whole else shape), depth)
        yes = self.any(shape, depth)
        no = self.of(yes.type, depth)
        triples = zip(condition.spread(Type(BOOL, shape)), yes.values, no.values, strict=True)
        values = [a if holds else b for holds, a, b in triples]
        pattern = "({} ? {} : {})" if whole else "select({}, {}, {})"
        return Expression(yes.type, values, pattern, (condition, yes, no))

    def gather(self, shape: Shape, depth: int) -> Expression:
        """A swizzle, a subscript or a transposition."""
        if len(shape) == 2:
            inner = self.any(shape[::-1], depth)
            places = [i % shape[1] * shape[0] + i // shape[1] for i in range(inner.type.size)]
            pattern = "transpose({})"
        elif self.random.random() < 0.4:
            rows = self.random.randint(2, 4)
            inner, index = self.any((rows, *shape), depth), self.of(Type(UINT), depth)
            size = math.prod(shape)
            start = int(index.values[0]) % rows * size
            type_, pattern = Type(inner.type.scalar, shape), f"{{}}[{{}} % {rows}u]"
            return Expression(type_, inner.values[start : start + size], pattern, (inner, index))
        else:
            if shape == (1,):
                raise UnsureError
            inner = self.any(self.random.choice(SHAPES), depth)
            places = [self.random.randrange(inner.type.size) for _ in range(math.prod(shape))]
            pattern = "({})." + "".join(component(inner.type, place) for place in places)
        values = [inner.values[place] for place in places]
        return Expression(Type(inner.type.scalar, shape), values, pattern, (inner,))

    def construct(self, shape: Shape, depth: int) -> Expression:
        type_ = Type(self.scalar(), shape)
        parts: list[Expression] = []
        values: list[Number] = []
        while len(values) < type_.size:
            size = self.random.randint(1, min(type_.size - len(values), 4))
            parts.append(self.any((size,) if size > 1 else (), depth if type_.size < 5 else 0))
            values += [type_.scalar.convert(value) for value in parts[-1].values]
        return Expression(type_, values, f"{type_}({', '.join(['{}'] * len(parts))})", tuple(parts))

    def product(self, shape: Shape, depth: int) -> Expression:
        scalar, inner = self.random.choice(NUMBERS), self.random.randint(2, 4)
        if 1 in shape or (not shape and scalar.is_float and scalar.bits == 64):
            raise UnsureError
        rows, columns = (*shape, 1, 1)[:2]
        if len(shape) == 1 and self.random.random() < 0.5:
            rows, columns = columns, rows
        left = self.of(Type(scalar, (rows, inner) if rows > 1 else (inner,)), depth)
        right = self.of(Type(scalar, (inner, columns) if columns > 1 else (inner,)), depth)
        values = [
            total(
                scalar,
                [left.values[r * inner + k] * right.values[k * columns + c] for k in range(inner)],
            )
            for r in range(rows)
            for c in range(columns)
        ]
        pattern = "mul({}, {})" if shape else "dot({}, {})"
        return Expression(Type(scalar, shape), values, pattern, (left, right))

    def reduce(self, shape: Shape, depth: int) -> Expression:
        if shape:
            raise UnsureError
        inner, function = self.root(depth), self.random.choice([any, all])
        return Expression(
            Type(BOOL), [int(function(inner.values))], function.__name__ + "({})", (inner,)
        )


def component(type_: Type, place: int) -> str:
    if len(type_.shape) == 2:
        return f"_m{place // type_.shape[1]}{place % type_.shape[1]}"
    return "xyzw"[place]
