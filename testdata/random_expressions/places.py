"""Random HLSL with side effects on every kind of place, with a model of what it does.

HLSL leaves the order of most operands open. So each expression gets a pool of the variables that it
may touch, and operands that are not sequenced share no variable: any order gives the same result.
"""

import operator
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from testdata.random_expressions.values import INT, Scalar


@dataclass(frozen=True)
class Shape:
    name: str
    parts: tuple[tuple[str, "Shape"], ...] = ()  # each with the text that selects it
    scalar: Scalar | None = None  # of a scalar, vector or matrix

    def leaves(self) -> Iterator[tuple[str, Scalar]]:
        if not self.parts and self.scalar:
            yield "", self.scalar
        for selector, part in self.parts:
            yield from ((selector + rest, scalar) for rest, scalar in part.leaves())

    @property
    def size(self) -> int:
        return len(list(self.leaves()))

    def span(self, index: int) -> range:
        """Which of its scalars a part holds."""
        start = sum(part.size for _, part in self.parts[:index])
        return range(start, start + self.parts[index][1].size)


def row(name: str, element: Shape, count: int, is_numeric: bool = True) -> Shape:
    parts = tuple((f"[{i}]", element) for i in range(count))
    return Shape(name, parts, element.scalar if is_numeric else None)


def vector(element: Shape, count: int) -> Shape:
    return element if count == 1 else row(f"{element.name}{count}", element, count)


def struct(name: str, **members: Shape) -> Shape:
    return Shape(name, tuple((f".{member}", shape) for member, shape in members.items()))


def bit_field(name: str, bits: int) -> Shape:
    return Shape(name, scalar=Scalar(name, bits, is_signed=name == "int"))


NUMBER = Shape("int", scalar=INT)
REAL = Shape("float", scalar=Scalar("float", 24))  # holds only small integers, which are exact
BITS = struct("Bits", a=bit_field("uint", 3), b=bit_field("uint", 9), c=bit_field("int", 5))
ITEM = struct(
    "Item",
    n=NUMBER,
    v=vector(NUMBER, 3),
    bits=BITS,
    m=row("int2x2", vector(NUMBER, 2), 2),
    f=row("float2x3", vector(REAL, 3), 2),
    g=row("float2x2", vector(REAL, 2), 2),
    a=row("", vector(NUMBER, 2), 2, is_numeric=False),
)
ITEMS = row("", ITEM, 2, is_numeric=False)

# Statements stand in World::Run.
DECLARATIONS = """
struct Bits { uint a : 3; uint b : 9; int c : 5; };
struct Item {
  int n; int3 v; Bits bits; int2x2 m; row_major float2x3 f; float2x2 g; int2 a[2];
  static const int kSeven = 7;
  int AddTwice(int x) { Add(x); return Add(x); }
  int Add(int x) { return n += x; }
  template <typename T> T Exchange(T x) { T old = n; this.n = x; return old; }
  int operator()(int x) { return n ^= x; }
};
struct Statics { static Item item; };
Item Statics::item;
static Item global;
groupshared Item tile[2];
RWStructuredBuffer<Item> Items;
[[vk::image_format("rgba32i")]] RWBuffer<int4> Texels;
static int ticks;
int Tick() { return ticks++; }
template <typename T> T Step(inout T x) { T old = x; x += 1; return old; }
template <typename T> int Put(out T x, T value) { x = value; return 1; }
template <typename T> int Swap(inout T a, inout T b) { T t = a; a = b; b = t; return 2; }
"""
LOCALS = """Item local = (Item)0, pair[2] = {local, local}; static Item lasting;
int i, j, k; int4 wide; tile = pair;"""
VARIABLES = {
    **dict.fromkeys(("local", "lasting", "global", "Statics::item", "own", "passed"), ITEM),
    **dict.fromkeys(("pair", "tile", "Items"), ITEMS),
    **dict.fromkeys(("i", "j", "k", "ticks"), NUMBER),
    "wide": vector(NUMBER, 4),
    "Texels": row("", vector(NUMBER, 4), 2, is_numeric=False),
}

Operator = Callable[[int, int], int]
SUMS: dict[str, Operator] = {"+": operator.add, "-": operator.sub}
OPERATORS: dict[str, Operator] = {**SUMS, "*": operator.mul, "^": operator.xor, "|": operator.or_}

# Each method's text, and from the member `n` and the argument, the new `n` and the result.
METHODS: dict[str, Callable[[int, int], tuple[int, int]]] = {
    ".Add": lambda n, x: (n + x, n + x),
    ".AddTwice": lambda n, x: (n + 2 * x, n + 2 * x),
    ".Exchange": lambda n, x: (x, n),
    "": lambda n, x: (n ^ x, n ^ x),
}


@dataclass
class Cell:
    scalar: Scalar
    value: int = 0

    def store(self, value: int) -> int:
        self.value = int(self.scalar.wrap(value))
        return self.value


class Node(NamedTuple):
    """A place, or a value in cells of its own. Running it has its side effects."""

    text: str
    shape: Shape
    run: Callable[[], list[Cell]]

    def values(self) -> list[int]:
        return [cell.value for cell in self.run()]

    def first(self) -> int:
        return self.run()[0].value


def computed(text: str, shape: Shape, values: Callable[[], list[int]]) -> Node:
    def run() -> list[Cell]:
        pairs = zip(shape.leaves(), values(), strict=True)
        return [Cell(scalar, int(scalar.wrap(value))) for (_, scalar), value in pairs]

    return Node(text, shape, run)


def yielding(text: str, effect: Node, constant: int) -> Node:
    return computed(text, NUMBER, lambda: [(effect.run(), constant)[1]])


def selected(whole: Node, selector: str, shape: Shape, indices: Callable[[], list[int]]) -> Node:
    def run() -> list[Cell]:
        cells = whole.run()
        return [cells[index] for index in indices()]

    return Node(whole.text + selector, shape, run)


def store(cells: list[Cell], values: list[int]) -> list[int]:
    return [cell.store(value) for cell, value in zip(cells, values, strict=True)]


Pool = list[str]


class Generator:
    def __init__(self, seed: int, uses_bit_fields: bool) -> None:
        self.rng = random.Random(seed)
        self.uses_bit_fields = uses_bit_fields
        self.cells = {
            name: [Cell(scalar) for _, scalar in shape.leaves()]
            for name, shape in VARIABLES.items()
        }

    def split(self, pool: Pool, count: int) -> list[Pool]:
        shuffled = self.rng.sample(pool, len(pool))
        return [shuffled[i::count] for i in range(count)]

    def part(self, whole: Node, pool: Pool, depth: int) -> Node:
        """A member, an element or a swizzle."""
        shape, rng = whole.shape, self.rng
        index = rng.choice(
            [i for i, (_, it) in enumerate(shape.parts) if self.uses_bit_fields or it != BITS]
        )
        selector, part = shape.parts[index]
        if shape.scalar and rng.random() < 0.5:
            chosen = rng.sample(range(shape.size), rng.randint(1, min(shape.size, 4)))
            names = [f"_m{i // part.size}{i % part.size}" for i in range(shape.size)]
            letters = "".join(names[i] if part.parts else "xyzw"[i] for i in chosen)
            element = part.parts[0][1] if part.parts else part
            return selected(whole, f".{letters}", vector(element, len(chosen)), lambda: chosen)
        if selector.startswith(".") or rng.random() < 0.2:
            return selected(whole, selector, part, lambda: list(shape.span(index)))
        at, count = self.number(pool, depth - 1), len(shape.parts)
        return selected(
            whole,
            f"[(uint){at.text} % {count}]",
            part,
            lambda: list(shape.span(at.first() % 2**32 % count)),
        )

    def place(self, pool: Pool, depth: int, fits: Callable[[Shape], object]) -> Node | None:
        for _ in range(8 if pool else 0):
            name = self.rng.choice(pool)
            node = Node(name, VARIABLES[name], self.cells[name].copy)
            for share in self.split([it for it in pool if it != name], 3) + [[]] * 4:
                if fits(node.shape) and (not node.shape.parts or self.rng.random() < 0.5):
                    return node
                if node.shape.parts:
                    node = self.part(node, share, depth)
        return None

    def number(self, pool: Pool, depth: int) -> Node:
        """A parenthesized `int`."""
        own, *rest = self.split(pool, 2 if self.rng.random() < 0.3 else 1)
        makers = [self.assignment, self.compound, self.increment, self.call, self.method]
        makers += [self.sequenced, self.binary]
        node = self.rng.choice(makers)(own, depth) if depth > 0 else self.simple(own)
        if node is None:
            constant = self.rng.randrange(-9, 99)
            node = computed(str(constant), NUMBER, lambda: [constant])
        while node.shape.parts:
            node = self.part(node, rest.pop() if rest else [], depth)
        return computed(f"((int){node.text})", NUMBER, node.values)

    def simple(self, pool: Pool) -> Node | None:
        if "ticks" in pool:
            cell = self.cells["ticks"][0]
            return computed("Tick()", NUMBER, lambda: [cell.store(cell.value + 1) - 1])
        if self.rng.random() < 0.6:
            return self.increment(pool[:1], 0)
        return self.place(pool[:1], 0, lambda shape: shape.name)

    def operand(self, shape: Shape, pool: Pool, depth: int) -> Node:
        """A value for a numeric shape, small enough for a float."""
        count = self.rng.choice((1, shape.size))
        parts = [self.number(share, depth - count) for share in self.split(pool, count)]
        mask = -1 if shape.scalar != REAL.scalar else 255
        texts = ", ".join(it.text if mask == -1 else f"{it.text} & {mask}" for it in parts)
        return computed(
            f"{shape.name}({texts})" if count > 1 else f"({shape.name})({texts})",
            shape,
            lambda: [it.first() & mask for it in parts] * (shape.size // count),
        )

    def source(self, shape: Shape, pool: Pool, depth: int) -> Node | None:
        if shape.scalar and self.rng.random() < 0.7:
            return self.operand(shape, pool, depth)
        return self.place(pool, depth, shape.__eq__)

    def assignment(self, pool: Pool, depth: int) -> Node | None:
        left, right = self.split(pool, 2)
        target = self.place(left, depth, lambda shape: shape.name)
        value = self.source(target.shape, right, depth) if target else None
        if not target or not value:
            return None
        assigned = computed(
            f"({target.text} = {value.text})",
            target.shape,
            lambda: store(target.run(), value.values()),
        )
        if self.rng.random() < 0.7:
            return assigned
        return yielding(f"Put({target.text}, {value.text})", assigned, 1)

    def compound(self, pool: Pool, depth: int) -> Node | None:
        left, right = self.split(pool, 2)
        target = self.place(left, depth, lambda shape: shape.scalar)
        if not target:
            return None
        value = self.operand(target.shape, right, depth)
        choices = SUMS if target.shape.scalar == REAL.scalar else OPERATORS
        sign, apply = self.rng.choice(list(choices.items()))

        def run() -> list[int]:
            pairs = zip(target.run(), value.values(), strict=True)
            return [cell.store(apply(cell.value, operand)) for cell, operand in pairs]

        return computed(f"({target.text} {sign}= {value.text})", target.shape, run)

    def increment(self, pool: Pool, depth: int) -> Node | None:
        target = self.place(pool, depth, lambda shape: shape.scalar)
        if not target:
            return None
        forms = [("(++{})", 1, 0), ("(--{})", -1, 0), ("({}++)", 1, 1), ("({}--)", -1, 1)]
        pattern, step, gives_old = self.rng.choice([*forms, ("Step({})", 1, 1)])
        return computed(
            pattern.format(target.text),
            target.shape,
            lambda: [cell.store(cell.value + step) - step * gives_old for cell in target.run()],
        )

    def call(self, pool: Pool, depth: int) -> Node | None:
        left, right = self.split(pool, 2)
        first = self.place(left, depth, lambda shape: shape.name)
        second = self.place(right, depth, first.shape.__eq__) if first else None
        if not first or not second:
            return first

        def run() -> list[int]:
            for a, b in zip(first.run(), second.run(), strict=True):
                a.value, b.value = b.value, a.value
            return [2]

        return computed(f"Swap({first.text}, {second.text})", NUMBER, run)

    def method(self, pool: Pool, depth: int) -> Node | None:
        left, right = self.split(pool, 2)
        item = self.place(left, depth, ITEM.__eq__)
        if not item:
            return None
        if self.rng.random() < 0.1:
            return yielding(f"{item.text}.kSeven", item, 7)
        argument = self.number(right, depth - 1)
        name, effect = self.rng.choice(list(METHODS.items()))

        def run() -> list[int]:
            cell = item.run()[0]
            stored, result = effect(cell.value, argument.first())
            cell.store(stored)
            return [result]

        return computed(f"{item.text}{name}({argument.text})", NUMBER, run)

    def sequenced(self, pool: Pool, depth: int) -> Node:
        a, b, c = (self.number(pool, depth - 1) for _ in range(3))
        forms: dict[str, Callable[[], int]] = {
            "({0}, {1})": lambda: (a.first(), b.first())[1],
            "({0} & 1 ? {1} : {2})": lambda: b.first() if a.first() & 1 else c.first(),
            "({0} & 1 && {1} & 1)": lambda: a.first() & 1 and b.first() & 1,
            "({0} & 1 || {1} & 1)": lambda: a.first() & 1 or b.first() & 1,
        }
        pattern, run = self.rng.choice(list(forms.items()))
        return computed(pattern.format(a.text, b.text, c.text), NUMBER, lambda: [run()])

    def binary(self, pool: Pool, depth: int) -> Node:
        a, b = (self.number(share, depth - 1) for share in self.split(pool, 2))
        sign, apply = self.rng.choice(list(OPERATORS.items()))
        return computed(
            f"({a.text} {sign} {b.text})", NUMBER, lambda: [apply(a.first(), b.first())]
        )

    def shader(self, expressions: list[Node], zero: str) -> tuple[str, dict[str, int]]:
        """A shader that runs them in turn, and what it writes to Out, by the text of each value."""
        lines, expected = [], {}
        for name, shape in VARIABLES.items():
            for (selector, _), cell in zip(shape.leaves(), self.cells[name], strict=True):
                lines.append(f"{name}{selector} = {zero} + {cell.store(len(lines))};")

        def observe(label: str, text: str, value: int) -> None:
            lines.append(f"Out[{len(expected)}] = {text};")
            expected[label] = value

        for index, expression in enumerate(expressions):
            observe(f"result {index}", expression.text, expression.first())
        for name, shape in VARIABLES.items():
            for (selector, _), cell in zip(shape.leaves(), self.cells[name], strict=True):
                observe(name + selector, name + selector, cell.value)
        body = "\n".join(lines)
        source = f"""{DECLARATIONS}
RWStructuredBuffer<int> Out;
struct World {{
Item own;
void Run(inout Item passed, int zero) {{
{LOCALS}
{body}
}}
}};
[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{
  World world = (World)0;
  Item item = (Item)0;
  world.Run(item, zero);
}}
"""
        return source, expected
