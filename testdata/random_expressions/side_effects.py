"""Checks random expressions with side effects against the model in places.py, at -O0 and -O3.

Their results are compared, and then every variable. A failure is narrowed to the statements that it
needs.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from testdata.random_expressions.places import VARIABLES, Generator, Node

FLAGS = ["-spirv", "-T", "cs_6_6", "-HV", "2021", "-fspv-target-env=vulkan1.3", "-no-warnings"]
ROOM = ["--set", "Items=0*64", "--set", "Texels=0*8"]


def problem(source: str, expected: dict[str, int], options: argparse.Namespace) -> str | None:
    shader, module = options.folder / "places.hlsl", options.folder / "places.spv"
    shader.write_text(source)
    for level in ("-O0", "-O3"):
        for command in (
            [options.compiler, *FLAGS, level, shader, "-Fo", module],
            ["weft", options.runner, module, *ROOM, "--set", f"Out=0*{len(expected)}"],
        ):
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                return f"at {level}, status {done.returncode}: {done.stderr[:600]}"
        results = done.stdout.partition("Out = ")[2].partition("\n")[0].split(",")
        for (label, value), result in zip(expected.items(), results, strict=True):
            if int(result) != value:
                return f"at {level}, {label} is {int(result)} instead of {value}"
    return None


def check_seed(seed: int, options: argparse.Namespace) -> bool:
    generator = Generator(seed, not options.no_bit_fields)
    nodes = [generator.number(list(VARIABLES), options.depth) for _ in range(options.statements)]

    def check(some: list[Node]) -> str | None:
        # With known values, the optimizer folds most of the shader.
        return problem(*generator.shader(some, "zero" if seed % 2 else "0"), options)

    found = check(nodes)
    while found and len(nodes) > 1:
        halves = nodes[: len(nodes) // 2], nodes[len(nodes) // 2 :]
        smaller = next(((half, why) for half in halves if (why := check(half))), None)
        if smaller is None:
            break
        nodes, found = smaller
    if found:
        print(f"seed {seed}: {found}", *(node.text for node in nodes), sep="\n  ", flush=True)
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first shader")
    parser.add_argument("--shaders", type=int, default=10)
    parser.add_argument("--statements", type=int, default=32, help="in each shader")
    parser.add_argument("--depth", type=int, default=2)
    parser.add_argument("--no-bit-fields", action="store_true")
    parser.add_argument("--runner", choices=["sim", "run"], default="sim")
    parser.add_argument("--compiler", default="weft", help="another that takes DXC's flags")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        seeds = range(options.seed, options.seed + options.shaders)
        right = sum(check_seed(seed, options) for seed in seeds)
    print(f"{right} of {options.shaders} shaders are right")
    return int(right != options.shaders)


if __name__ == "__main__":
    sys.exit(main())
