"""Checks random typed expressions against their known values, in every way that weft computes one.

Each expression appears three times in a shader: as a constant, which the front end folds; over
local variables, which the optimizer folds; and over a buffer, which nothing folds. The shader runs
at -O0 and -O3, in the simulator and on a device. A mismatch is narrowed to its smallest part.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from testdata.random_expressions.expressions import Expression, Generator
from testdata.random_expressions.values import BOOL, Number, Scalar

FLAGS = [
    "-spirv",
    "-T",
    "cs_6_6",
    "-enable-16bit-types",
    "-fspv-target-env=vulkan1.3",
    "-no-warnings",
]
WAYS = ("constant", "variables", "buffer")


def stored(scalar: Scalar) -> str:
    return "uint" if scalar == BOOL else scalar.name


class Shader:
    def __init__(self, expressions: list[Expression]) -> None:
        self.constants: list[str] = []
        self.statements: list[str] = []
        self.inputs: list[tuple[Scalar, Number]] = []
        self.outputs: list[tuple[Expression, str, Number]] = []
        leaves: list[Callable[[Scalar, Number], str]] = [Scalar.literal, self.variable, self.input]
        for expression in expressions:
            for way, leaf in zip(WAYS, leaves, strict=True):
                self.add(expression, way, expression.text(leaf))

    def variable(self, scalar: Scalar, value: Number) -> str:
        name = f"v{len(self.statements)}"
        self.statements.append(f"{scalar.name} {name} = {scalar.literal(value)};")
        return name

    def input(self, scalar: Scalar, value: Number) -> str:
        self.inputs.append((scalar, value))
        member = f"In[0].m{len(self.inputs) - 1}"
        return f"({member} != 0)" if scalar == BOOL else member

    def add(self, expression: Expression, way: str, text: str) -> None:
        name = f"r{len(self.outputs)}"
        if way == "constant":
            self.constants.append(f"static const {expression.type} {name} = {text};")
        else:
            self.statements.append(f"{expression.type} {name} = {text};")
        for subscript, value in zip(expression.type.subscripts(), expression.values, strict=True):
            self.statements.append(f"Out[0].m{len(self.outputs)} = {name}{subscript};")
            self.outputs.append((expression, way, value))

    def source(self) -> str:
        def struct(name: str, scalars: list[Scalar]) -> str:
            members = "".join(f"  {stored(it)} m{i};\n" for i, it in enumerate(scalars))
            return f"struct {name} {{\n{members}  uint last;\n}};"

        lines = [
            struct("Inputs", [scalar for scalar, _ in self.inputs]),
            struct("Outputs", [expression.type.scalar for expression, _, _ in self.outputs]),
            "StructuredBuffer<Inputs> In;",
            "RWStructuredBuffer<Outputs> Out;",
            *self.constants,
            "[numthreads(1, 1, 1)] void main() {",
            *self.statements,
            "Out[0].last = In[0].last;",
            "}\n",
        ]
        return "\n".join(lines)


def mismatches(
    expressions: list[Expression], options: argparse.Namespace
) -> Iterator[tuple[Expression | None, str]]:
    """Each wrong expression with what is wrong; None for a shader that does not run."""
    shader = Shader(expressions)
    source, binary = options.work / "expressions.hlsl", options.work / "expressions.spv"
    source.write_text(shader.source())
    inputs = ",".join(repr(value) for _, value in shader.inputs)
    for level in ("-O0", "-O3"):
        commands = [[options.compiler, *FLAGS, level, source, "-Fo", binary]]
        commands += [
            ["weft", it, binary, "--set", f"In={inputs}", "--set", "Out=0"]
            for it in options.runners
        ]
        for runner, command in zip(["compile", *options.runners], commands, strict=True):
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                yield None, f"{runner} at {level} ends with {done.returncode}: {done.stderr[:600]}"
                break
            results = done.stdout.partition(" = ")[2].split(",")
            for i, (expression, way, value) in enumerate(
                shader.outputs if runner != "compile" else []
            ):
                if not is_same(expression.type.scalar, results[i], value):
                    yield (
                        expression,
                        f"{runner} at {level}, as {way}: {results[i]} instead of {value}",
                    )


def is_same(scalar: Scalar, text: str, value: Number) -> bool:
    """A float is printed with no more digits than its type needs."""
    if not scalar.is_float:
        return int(text) == value
    return abs(float(text) - value) <= abs(value) * (0 if scalar.bits == 64 else 2.0**-24)


def narrow(expressions: list[Expression], options: argparse.Namespace) -> str | None:
    """Describes the first part that fails by itself, if anything fails."""
    culprit, problem = next(mismatches(expressions, options), (None, None))
    if problem is None:
        return None
    if culprit is None and len(expressions) > 1:
        half = len(expressions) // 2
        return narrow(expressions[:half], options) or narrow(expressions[half:], options) or problem
    for part in (culprit or expressions[0]).parts():
        for _, why in mismatches([part], options) if part.operands else ():
            return f"{part.text(Scalar.literal)}\n  {why}"
    return problem


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first shader")
    parser.add_argument("--shaders", type=int, default=10)
    parser.add_argument("--expressions", type=int, default=30, help="in each shader")
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--runners", nargs="+", choices=["sim", "run"], default=["sim", "run"])
    parser.add_argument("--compiler", default="weft", help="another that takes DXC's flags")
    options = parser.parse_args()

    failures = 0
    with tempfile.TemporaryDirectory() as work:
        options.work = Path(work)
        for seed in range(options.seed, options.seed + options.shaders):
            generator = Generator(seed)
            expressions = [generator.root(options.depth) for _ in range(options.expressions)]
            if problem := narrow(expressions, options):
                print(f"seed {seed}: {problem}", flush=True)
                failures += 1
    print(f"{options.shaders - failures} of {options.shaders} shaders are right")
    return int(failures != 0)


if __name__ == "__main__":
    sys.exit(main())
