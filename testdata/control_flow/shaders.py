"""Random structured HLSL, `export uint f(uint x)`, with a model of which lanes run each statement.

The model follows the source: lanes that part meet again where the statement, the iteration or the
call ends, and those that reach a case run it together.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

Lanes = set[int]


@dataclass
class Wave:
    x: list[int]
    h: list[int]
    counters: dict[str, int] = field(default_factory=dict)
    memory: dict[str, int] = field(default_factory=dict)  # that the lanes share
    waiting: dict[str, Lanes] = field(default_factory=lambda: defaultdict(set))  # by their jump

    def catching(self, jump: str, action: Callable[[], Lanes]) -> Lanes:
        """The lanes that finish `action`, and those that leave it by `jump`."""
        outer = self.waiting.pop(jump, set())
        lanes = action() | self.waiting[jump]
        self.waiting[jump] = outer
        return lanes


class Statement(NamedTuple):
    text: str
    run: Callable[[Wave, Lanes], Lanes]  # gives the lanes that reach its end


class Bits(NamedTuple):
    text: str
    value: Callable[[Wave, int], int]  # in one lane


@dataclass(frozen=True)
class Scope:
    counters: tuple[str, ...] = ()
    jumps: tuple[str, ...] = ("return",)
    depth: int = 0


def sequence(statements: list[Statement]) -> Statement:
    def run(wave: Wave, lanes: Lanes) -> Lanes:
        for statement in statements:
            lanes = statement.run(wave, lanes)
        return lanes

    return Statement("\n".join(statement.text for statement in statements), run)


def jump(kind: str) -> Statement:
    def run(wave: Wave, lanes: Lanes) -> Lanes:
        wave.waiting[kind] |= lanes
        return set()

    return Statement("return h;" if kind == "return" else f"{kind};", run)


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.functions: list[str] = []
        self.names = 0
        self.density = self.rng.choice((0.3, 0.6, 1.0))

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def bits(self, scope: Scope, mask: int) -> Bits:
        shift = self.rng.randrange(20)
        if not scope.counters or self.rng.random() < 0.3:
            return Bits(f"(x >> {shift} & {mask})", lambda w, lane: w.x[lane] >> shift & mask)
        counter = self.rng.choice(scope.counters)
        if self.rng.random() < 0.15:
            return Bits(f"({counter} & {mask})", lambda w, _: w.counters[counter] & mask)
        return Bits(
            f"(x >> ({counter} * 3 + {shift}) & {mask})",
            lambda w, lane: w.x[lane] >> (w.counters[counter] * 3 + shift) & mask,
        )

    def work(self) -> Statement:
        number = self.rng.randrange(1, 1000)
        sums = self.rng.random() < self.density

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            addend = sum(wave.x[lane] for lane in lanes) if sums else number
            for lane in lanes:
                wave.h[lane] = (wave.h[lane] * 31 + addend) % 2**32
            return lanes

        return Statement(f"h = h * 31 + {'WaveActiveSum(x)' if sums else number};", run)

    def block(self, scope: Scope, size: int, jumps: float = 0.0) -> Statement:
        scope = replace(scope, depth=scope.depth + 1)
        statements = []
        while size > 0:
            share = self.rng.randint(1, min(size, 30))
            size -= share
            makers = [self.branch, self.branch, self.switch, self.call, self.once]
            makers += [self.loop] * 3 * (len(scope.counters) < 3)
            if share == 1 or scope.depth > 6:
                statements += [self.work() for _ in range(share)]
            else:
                statements.append(self.rng.choice(makers)(scope, share - 1))
        if self.rng.random() < jumps:
            statements.append(self.leave(scope, self.rng.choice(scope.jumps)))
        return sequence(statements)

    def leave(self, _scope: Scope, kind: str) -> Statement:
        return jump(kind)

    def branch(self, scope: Scope, size: int) -> Statement:
        first, second = self.bits(scope, 1), self.bits(scope, 3)
        word, combine = self.rng.choice((("", None), ("", None), ("&&", all), ("||", any)))
        share = self.rng.choice((size, self.rng.randint(0, size)))
        then, other = self.block(scope, share, 0.4), self.block(scope, size - share, 0.05)

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            tests = [first, second] if combine else [first]
            taken = {n for n in lanes if (combine or all)(t.value(wave, n) for t in tests)}
            return then.run(wave, taken) | other.run(wave, lanes - taken)

        hint = self.rng.choice(("", "", "", "[branch] ", "[flatten] "))
        test = f"{first.text} {word} {second.text}" if word else first.text
        rest = f" else {{\n{other.text}\n}}" if other.text else ""
        return Statement(f"{hint}if ({test}) {{\n{then.text}\n}}{rest}", run)

    def switch(self, scope: Scope, size: int) -> Statement:
        selector = self.bits(scope, 3)
        labels = self.rng.sample((0, 1, 2, 3, None), self.rng.randint(2, 5))
        inner = replace(scope, jumps=(*scope.jumps, *["break"] * 4))
        bodies = [
            self.block(inner, self.rng.randint(0, 2 * size // len(labels)), 0.7) for _ in labels
        ]

        def cases(wave: Wave, lanes: Lanes) -> Lanes:
            value = {n: v if (v := selector.value(wave, n)) in labels else None for n in lanes}
            falling: Lanes = set()
            for label, body in zip(labels, bodies, strict=True):
                falling = body.run(wave, falling | {n for n in lanes if value[n] == label})
            return falling | {n for n in lanes if value[n] not in labels}

        text = "\n".join(
            f"{'default' if label is None else f'case {label}'}: {{\n{body.text}\n}}"
            for label, body in zip(labels, bodies, strict=True)
        )
        return Statement(
            f"switch ({selector.text}) {{\n{text}\n}}",
            lambda wave, lanes: wave.catching("break", lambda: cases(wave, lanes)),
        )

    def loop(self, scope: Scope, size: int) -> Statement:
        counter, trips = self.name("i"), self.rng.randint(1, 3)
        bound = self.rng.choice((self.bits(scope, 3), Bits(str(trips), lambda *_: trips)))
        inner = Scope(
            (*scope.counters, counter), ("return", *["break", "continue"] * 2), scope.depth
        )
        body = self.block(inner, size, 0.08)

        def iterate(wave: Wave, lanes: Lanes) -> Lanes:
            done: Lanes = set()
            for trip in range(4):
                wave.counters[counter] = trip
                done |= {n for n in lanes if trip >= bound.value(wave, n)}
                lanes = wave.catching("continue", lambda: body.run(wave, lanes - done))  # noqa: B023
            return done

        hint = self.rng.choice(("", "[unroll] ", "[unroll] ", "[unroll(2)] ", "[loop] "))
        head = f"{hint}for (uint {counter} = 0; {counter} < {bound.text}; ++{counter})"
        return Statement(
            f"{head} {{\n{body.text}\n}}",
            lambda wave, lanes: wave.catching("break", lambda: iterate(wave, lanes)),
        )

    def once(self, scope: Scope, size: int) -> Statement:
        body = self.block(replace(scope, jumps=("return", "break", "break")), size)
        return Statement(
            f"do {{\n{body.text}\n}} while (false);",
            lambda wave, lanes: wave.catching("break", lambda: body.run(wave, lanes)),
        )

    def call(self, scope: Scope, size: int) -> Statement:
        name, body = self.name("g"), self.block(replace(scope, jumps=("return",)), size)
        names = ("x", "h", *scope.counters)
        parameters = ", ".join(f"uint {name}" for name in names)
        self.functions.append(f"static uint {name}({parameters}) {{\n{body.text}\nreturn h;\n}}\n")
        return Statement(
            f"h = {name}({', '.join(names)});",
            lambda wave, lanes: wave.catching("return", lambda: body.run(wave, lanes)),
        )


def generate(seed: int, size: int) -> tuple[str, Callable[[list[int]], list[int]]]:
    """A shader of about `size` statements, and what it returns for each lane's `x`."""
    generator = Generator(seed)
    body = sequence([generator.block(Scope(), size), generator.work()])

    def model(arguments: list[int]) -> list[int]:
        wave = Wave(arguments, list(arguments))
        body.run(wave, set(range(len(arguments))))
        return wave.h

    main = f"export uint f(uint x) {{\nuint h = x;\n{body.text}\nreturn h;\n}}\n"
    return "\n".join([*generator.functions, main]), model
