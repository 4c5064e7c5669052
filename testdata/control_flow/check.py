"""Checks that every control-flow pass keeps what each lane of a random program computes.

The IR is run by lanes.py after each pass, and the finished module by `weft sim`. Stopping
after a pass and going on from the saved text must give the same bytes.
"""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

from testdata.control_flow import graphs, lanes, shaders

WAVE = 8
PASSES = ("convergence-tokens", "unroll", "branch-cleanup", "structurize")
KINDS = ("plain", "waves", "irreducible", "shaders")


def weft(*arguments: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(["weft", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr[-2000:])
    return done


def check(
    source: Path, flags: list[str], passes: tuple[str, ...], x: list[int], expected: list[int]
) -> None:
    module = source.with_suffix(".spv")
    printed = weft(
        *flags, "--verify-each", f"--print-after={','.join(passes)}", "-Fo", module, source
    )
    functions = re.findall(r"^define [^\n]*@f\(.*?^}", printed.stdout + printed.stderr, re.M | re.S)
    if len(functions) < len(passes):
        raise RuntimeError(f"only {len(functions)} passes printed the function")
    for index, function in enumerate(dict.fromkeys(functions)):
        if (actual := lanes.run(function, "f", x)) != expected:
            raise RuntimeError(f"version {index} gives {actual}, not {expected}:\n{function}")
    saved, resumed = source.with_suffix(".weft"), source.with_suffix(".resumed.spv")
    saved.write_text(
        weft(*flags, f"--stop-after={random.Random(x[0]).choice(passes)}", source).stdout
    )
    weft(saved, "-Fo", resumed)
    if resumed.read_bytes() != module.read_bytes():
        raise RuntimeError(f"{saved} goes on to other bytes")
    values = [",".join(map(str, numbers)) for numbers in (x, expected)]
    weft(
        "sim",
        module,
        "--function=f",
        f"--wave={WAVE}",
        "--set",
        f"arg0={values[0]}",
        f"--expects={values[1]}",
    )


def check_seed(kind: str, seed: int, most: int, folder: Path) -> None:
    rng = random.Random(seed)
    size, x = rng.randint(most // 4, most), [rng.getrandbits(32) for _ in range(WAVE)]
    flags = ["-O0" if seed % 3 == 0 else "-O3"]
    if kind == "shaders":
        text, model = shaders.generate(seed, size)
        source = folder / f"{seed}.hlsl"
        source.write_text(text)
        check(
            source,
            ["-T", "lib_6_6", "--target=spirv-unknown-unknown", *flags],
            PASSES[1:],
            x,
            model(x),
        )
    else:
        text = graphs.generate(seed, size, reducible=kind != "irreducible", waves=kind == "waves")
        source = folder / f"{seed}.ll"
        source.write_text(text)
        check(source, flags, PASSES, x, lanes.run(text, "f", x))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("folder", type=Path, help="for the programs and their modules")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--size", type=int, default=40, help="the most blocks or statements")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        try:
            check_seed(options.kind, seed, options.size, options.folder)
        except RuntimeError as error:
            failures += 1
            print(f"seed {seed}: {error}")
    print(f"{options.count - failures} passed, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
