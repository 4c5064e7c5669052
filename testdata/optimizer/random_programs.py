"""Checks the optimizer on random shaders over structs, arrays, vectors, calls and resources.

Each piece of a shader is made together with a Python function that computes it, and `weft sim` must
leave the same values in the buffers at every optimization level.
"""

import argparse
import copy
import operator
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

MASK = 0xFFFFFFFF
State = dict[str, Any]

# The parts of each composite type: how each is spelled, and its type.
PARTS: dict[str, list[tuple[str, str]]] = {
    "uint3": [(f".{name}", "uint") for name in "xyz"],
    "uint4": [(f".{name}", "uint") for name in "xyzw"],
    "Row": [(f"[{index}]", "uint") for index in range(4)],
    "Inner": [(".a", "uint"), (".v", "uint4"), (".row", "Row")],
    "Pair": [("[0]", "Inner"), ("[1]", "Inner")],
    "Outer": [(".w", "uint3"), (".pair", "Pair"), (".k", "uint")],
}
INDEXED = {"uint4", "Row", "Pair"}
TYPES = ["uint", "uint", "uint", *PARTS]

PRELUDE = """\
typedef uint Row[4];
struct Inner { uint a; uint4 v; Row row; };
typedef Inner Pair[2];
struct Outer { uint3 w; Pair pair; uint k; };
StructuredBuffer<Outer> In;
RWStructuredBuffer<Outer> Out;
struct Cell { Row row; };
RWStructuredBuffer<Cell> Left, Right;
static const Row kTable = {3, 1, 4, 15};
static Inner kept;
groupshared Inner common;
static uint digest;
"""

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
BY_CONSTANT: dict[str, Callable[[int, int], int]] = {
    "<<": operator.lshift,
    ">>": operator.rshift,
    "/": operator.floordiv,
    "%": operator.mod,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Code(NamedTuple):
    """An expression gives its value, a place its list and index, a statement any jump."""

    text: str
    run: Callable[[State], Any]


class Variable(NamedTuple):
    place: Code
    type: str
    writable: bool = True


class Function(NamedTuple):
    name: str
    by_value: str
    by_reference: str
    body: Code


def fill(type_: str, number: Callable[[], int]) -> Any:
    return [fill(part, number) for _, part in PARTS[type_]] if type_ in PARTS else number()


def flatten(value: Any) -> list[int]:
    return [n for part in value for n in flatten(part)] if isinstance(value, list) else [value]


def contains(outer: str, inner: str) -> bool:
    return outer == inner or any(contains(part, inner) for _, part in PARTS.get(outer, []))


def apply(function: Callable[[int, int], int], left: Any, right: Any) -> Any:
    if isinstance(left, list):
        rights = right if isinstance(right, list) else [right] * len(left)
        return [apply(function, *pair) for pair in zip(left, rights, strict=True)]
    return function(left, right) & MASK


def named(name: str, type_: str, *, writable: bool = True, text: str = "") -> Variable:
    return Variable(Code(text or name, lambda state: (state[name], 0)), type_, writable)


def load(place: Code, state: State) -> Any:
    holder, index = place.run(state)
    return holder[index]


def store(place: Code, state: State, value: Any) -> None:
    holder, index = place.run(state)
    holder[index] = copy.deepcopy(value)


GLOBALS = [
    named("In", "Outer", writable=False, text="In[0]"),
    named("Out", "Outer", text="Out[0]"),
    named("kTable", "Row", writable=False),
    named("kept", "Inner"),
    named("common", "Inner"),
]
# The buffer that the resource variable `chosen` holds.
CHOSEN = Variable(Code("chosen[0].row", lambda state: (state["chosen"][0], 0)), "Row")


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions: list[Function] = []
        self.scope: list[Variable] = []
        self.names = 0

    def fresh(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def place(self, type_: str, depth: int, variables: list[Variable]) -> Code:
        variable = self.random.choice([each for each in variables if contains(each.type, type_)])
        place, reached = variable.place, variable.type
        while reached != type_:
            parts = PARTS[reached]
            at = self.random.choice([i for i, part in enumerate(parts) if contains(part[1], type_)])
            step = Code(parts[at][0], lambda _, at=at: at)  # type: ignore[misc]
            if reached in INDEXED and depth > 0 and self.random.random() < 0.25:
                step = self.index(len(parts), depth - 1)
            place, reached = self.descend(place, step), parts[at][1]
        return place

    @staticmethod
    def descend(place: Code, step: Code) -> Code:
        return Code(place.text + step.text, lambda state: (load(place, state), step.run(state)))

    def index(self, count: int, depth: int) -> Code:
        number = self.value("uint", depth)
        return Code(f"[{number.text} % {count}]", lambda state: number.run(state) % count)

    def value(self, type_: str, depth: int) -> Code:
        roll = self.random.random()
        if type_ == "uint" and roll < 0.15:
            number = self.random.choice([0, 1, 2, 3, 8, 255, MASK])
            return Code(f"{number}u", lambda _: number)
        if depth > 0 and type_.startswith("uint") and roll < 0.7:
            forms = [self.binary, self.binary, self.by_constant, self.choice]
            return self.random.choice(forms if type_ == "uint" else [*forms, self.built] * 2)(
                type_, depth - 1
            )
        place = self.place(type_, depth, self.scope + self.scope[len(GLOBALS) :] * 2)
        return Code(place.text, lambda state: load(place, state))

    def binary(self, type_: str, depth: int) -> Code:
        sign, function = self.random.choice(list(OPERATORS.items()))
        left, right = (
            self.value(type_, depth),
            self.value(self.random.choice([type_, "uint"]), depth),
        )
        return Code(
            f"({left.text} {sign} {right.text})",
            lambda state: apply(function, left.run(state), right.run(state)),
        )

    def by_constant(self, type_: str, depth: int) -> Code:
        sign, function = self.random.choice(list(BY_CONSTANT.items()))
        left, right = self.value(type_, depth), self.random.choice([1, 2, 3, 4, 16, 31])
        return Code(
            f"({left.text} {sign} {right}u)", lambda state: apply(function, left.run(state), right)
        )

    def choice(self, type_: str, depth: int) -> Code:
        test, yes, no = self.test(depth), self.value(type_, depth), self.value(type_, depth)
        return Code(
            f"({test.text} ? {yes.text} : {no.text})",
            lambda state: (yes if test.run(state) else no).run(state),
        )

    def built(self, type_: str, depth: int) -> Code:
        count = len(PARTS[type_])
        picks = self.random.choices(range(4), k=self.random.randint(1, count))
        vector = self.value("uint4", depth)
        rest = [self.value("uint", depth) for _ in range(count - len(picks))]
        swizzle = vector.text + "." + "".join("xyzw"[pick] for pick in picks)
        return Code(
            f"{type_}({', '.join([*(each.text for each in rest), swizzle])})",
            lambda s: [each.run(s) for each in rest] + [vector.run(s)[pick] for pick in picks],
        )

    def test(self, depth: int) -> Code:
        if depth > 0 and self.random.random() < 0.4:
            a, b = self.test(depth - 1), self.test(depth - 1)
            return self.random.choice(
                [
                    Code(f"({a.text} && {b.text})", lambda s: a.run(s) and b.run(s)),
                    Code(f"({a.text} || {b.text})", lambda s: a.run(s) or b.run(s)),
                    Code(f"!{a.text}", lambda s: not a.run(s)),
                ]
            )
        sign, function = self.random.choice(list(COMPARISONS.items()))
        left, right = self.value("uint", depth), self.value("uint", 0)
        return Code(
            f"(({left.text} & 3) {sign} ({right.text} & 3))",
            lambda state: function(left.run(state) & 3, right.run(state) & 3),
        )

    def block(self, depth: int, *, in_loop: bool, length: int = 3) -> Code:
        outer = self.scope.copy()
        lines = [self.statement(depth, in_loop) for _ in range(self.random.randint(1, length))]
        self.scope = outer
        return Code(
            "{\n" + "".join(line.text + "\n" for line in lines) + "}",
            lambda state: next((jump for line in lines if (jump := line.run(state))), None),
        )

    def statement(self, depth: int, in_loop: bool) -> Code:
        forms: list[Callable[[int, bool], Code]] = [self.choose, self.jump]
        forms += [self.assign] * 5 + [self.declare, self.observe] * 2
        forms += [self.call] * (2 if self.functions else 0)
        forms += [self.branch, self.branch, self.branch, self.loop] if depth > 0 else []
        return self.random.choice(forms)(depth - 1, in_loop)

    def assign(self, *_: object) -> Code:
        type_ = self.random.choice(TYPES)
        variables = self.scope + self.scope[len(GLOBALS) :] * 2
        target = self.place(type_, 1, [each for each in variables if each.writable])
        value = self.value(type_, 2)
        return Code(f"{target.text} = {value.text};", lambda s: store(target, s, value.run(s)))

    def declare(self, *_: object) -> Code:
        type_, name = self.random.choice(TYPES), self.fresh()
        value = self.value(type_, 2)
        self.scope.append(named(name, type_))
        return Code(
            f"{type_} {name} = {value.text};",
            lambda state: state.update({name: [copy.deepcopy(value.run(state))]}),
        )

    def observe(self, *_: object) -> Code:
        value, digest = self.value("uint", 1), named("digest", "uint").place
        return Code(
            f"digest = digest * 31 + {value.text};",
            lambda s: store(digest, s, (load(digest, s) * 31 + value.run(s)) & MASK),
        )

    def choose(self, *_: object) -> Code:
        name = self.random.choice(["Left", "Right"])
        return Code(f"chosen = {name};", lambda state: state.update(chosen=[state[name]]))

    def jump(self, _: int, in_loop: bool) -> Code:
        word = self.random.choice(["break", "continue", "return"] if in_loop else ["return"])
        test = self.test(1)
        return Code(f"if ({test.text}) {word};", lambda state: word if test.run(state) else None)

    def branch(self, depth: int, in_loop: bool) -> Code:
        hint, test = self.random.choice(["", "", "[flatten] ", "[branch] "]), self.test(1)
        yes, no = self.block(depth, in_loop=in_loop), Code("", lambda _: None)
        if self.random.random() < 0.5:
            no = self.block(depth, in_loop=in_loop)
        return Code(
            f"{hint}if ({test.text}) {yes.text}" + (f" else {no.text}" if no.text else ""),
            lambda state: (yes if test.run(state) else no).run(state),
        )

    def loop(self, depth: int, _: bool) -> Code:
        name, hint = self.fresh(), self.random.choice(["", "[unroll] "])
        bound = Code("3", lambda _: 3) if hint else self.value("uint", 0)
        self.scope.append(named(name, "uint", writable=False))
        body = self.block(depth, in_loop=True)
        self.scope.pop()

        def run(state: State) -> str | None:
            state[name] = [0]
            while state[name][0] < bound.run(state) % 4:
                if (jump := body.run(state)) in ("break", "return"):
                    return jump if jump == "return" else None
                state[name][0] += 1
            return None

        header = f"{hint}for (uint {name} = 0; {name} < {bound.text} % 4; ++{name})"
        return Code(f"{header} {body.text}", run)

    def call(self, *_: object) -> Code:
        function, name = self.random.choice(self.functions), self.fresh()
        value, start = self.value(function.by_value, 1), self.value(function.by_reference, 1)
        self.scope.append(named(name, function.by_reference))

        def run(state: State) -> None:
            state[name] = [copy.deepcopy(start.run(state))]
            inner = state | {"given": [copy.deepcopy(value.run(state))], "lent": state[name]}
            function.body.run(inner)

        declaration = f"{function.by_reference} {name} = {start.text};"
        return Code(f"{declaration} {function.name}({value.text}, {name}, chosen);", run)

    def function(self) -> str:
        by_value, by_reference = self.random.choices(TYPES, k=2)
        self.scope = [*GLOBALS, CHOSEN, named("given", by_value), named("lent", by_reference)]
        body = self.block(3, in_loop=False, length=10)
        name = f"f{len(self.functions)}"
        self.functions.append(Function(name, by_value, by_reference, body))
        parameters = f"{by_value} given, inout {by_reference} lent, RWStructuredBuffer<Cell> chosen"
        return f"void {name}({parameters}) {body.text}\n"

    def shader(self) -> Code:
        text = PRELUDE + "".join(self.function() for _ in range(3))
        self.scope = [*GLOBALS, CHOSEN]
        calls = [self.call() for _ in range(4)]
        text += "[numthreads(1, 1, 1)] void main() {\nRWStructuredBuffer<Cell> chosen = Left;\n"
        text += "common = (Inner)0;\n" + "".join(call.text + "\n" for call in calls)
        text += "Out[0].k ^= digest + In[0].k;\nLeft[0].row[0] += 1;\nRight[0].row[0] += 1;\n}\n"

        def run(state: State) -> None:
            state |= {name: [fill("Inner", int)] for name in ("kept", "common")}
            state |= {"kTable": [[3, 1, 4, 15]], "digest": [0], "chosen": [state["Left"]]}
            for call in calls:
                call.run(state)
            state["Out"][0][2] ^= (state["digest"][0] + state["In"][0][2]) & MASK
            for name in ("Left", "Right"):
                state[name][0][0] = (state[name][0][0] + 1) & MASK

        return Code(text, run)


def check(seed: int, folder: Path) -> bool:
    generator = Generator(seed)
    shader = generator.shader()
    buffers = {"In": "Outer", "Out": "Outer", "Left": "Row", "Right": "Row"}
    state = {
        name: [fill(type_, lambda: generator.random.randrange(1000))]
        for name, type_ in buffers.items()
    }

    def contents(flag: str) -> list[str]:
        return [f"{flag}={name}={','.join(map(str, flatten(state[name])))}" for name in buffers]

    arguments = contents("--set")
    shader.run(state)
    arguments += contents("--expect")
    path = folder / f"{seed}.hlsl"
    path.write_text(shader.text)
    for level in ("-O0", "-O3"):
        command = ["weft", "sim", "-T", "cs_6_0", "--verify-each", level, str(path), *arguments]
        if subprocess.run(command, check=False).returncode != 0:
            print(f"seed {seed} fails:", *command)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the shaders")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    failed = sum(not check(seed, arguments.folder) for seed in seeds)
    print(f"{len(seeds) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
