"""Measures how weft's time, memory and output grow with ten times the control flow.

Each program is compiled with -Vd at two sizes, in turns, and the fastest run of each counts. The
smaller output is validated once, outside the timing; the validator can take minutes on a larger
one. The status is 1 if a shape, or a generator's programs together, grow by more than the limits.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tools.benchmark.benchmark import Cost, measure
from tools.benchmark.shapes import PROGRAMS

MOST_TIME, MOST_MEMORY, MOST_OUTPUT = 15, 15, 12
GENERATED_SIZE = 1000

Writer = Callable[[int, Path], None]
Pair = tuple[Cost, Cost]  # the smaller program's, then the larger one's


@dataclass
class Bench:
    weft: str
    runs: int
    validate: bool
    folder: Path

    def prepare(self, write: Writer, size: int, validate: bool) -> list[str]:
        source = self.folder / str(size)
        # A program's peak memory is at least its parent's, so this process stays small.
        with multiprocessing.Pool(1) as pool:
            suffix, flags = pool.apply(write_and_classify, (write, size, source))
        source = source.rename(source.with_suffix(suffix))
        command = [self.weft, *flags, "-Fo", "out.spv", source.name]
        subprocess.run(command if validate else [*command, "-Vd"], cwd=self.folder, check=True)
        return [*command, "-Vd"]

    def cost(self, command: list[str]) -> Cost:
        return measure(command, self.folder, self.folder / "out.spv") or sys.exit("weft failed")

    def pair(self, write: Writer, size: int) -> Pair:
        small = self.prepare(write, size, validate=True)
        large = self.prepare(write, 10 * size, self.validate)
        turns = [(self.cost(small), self.cost(large)) for _ in range(self.runs)]
        return min(turn[0] for turn in turns), min(turn[1] for turn in turns)


def write_shape(name: str, size: int, source: Path) -> None:
    source.write_text(PROGRAMS[name][1](size))


def write_generated(generator: Path, seed: int, size: int, source: Path) -> None:
    subprocess.run([generator, "--emit", source, f"--seed={seed}", f"--size={size}"], check=True)


def write_and_classify(write: Writer, size: int, source: Path) -> tuple[str, list[str]]:
    """Gives the program's suffix and flags."""
    write(size, source)
    text = source.read_text()
    if "target triple" in text:
        return ".ll", []
    if "numthreads" in text:
        return ".hlsl", ["-T", "cs_6_5", "-fspv-target-env=vulkan1.3"]
    return ".hlsl", ["-T", "lib_6_6", "--target=spirv-unknown-unknown"]


def together(costs: tuple[Cost, ...]) -> Cost:
    return Cost(
        sum(cost.milliseconds for cost in costs),
        sum(cost.megabytes for cost in costs),
        sum(cost.size for cost in costs),
    )


def report(name: str, size: int, pair: Pair) -> bool:
    """Prints a row, and tells whether it is within the limits."""
    small, large = pair
    time = large.milliseconds / max(small.milliseconds, 0.1)
    memory, output = large.megabytes / small.megabytes, large.size / small.size
    print(
        f"| {name} | {size:,} to {10 * size:,} | {small.milliseconds:.0f} to "
        f"{large.milliseconds:.0f} | {time:.1f}x | {memory:.1f}x | {output:.1f}x |",
        flush=True,
    )
    return time <= MOST_TIME and memory <= MOST_MEMORY and output <= MOST_OUTPUT


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"some of: {', '.join(PROGRAMS)}")
    parser.add_argument("--weft", default="weft")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--validate", action="store_true", help="the larger outputs too")
    parser.add_argument("--scale", type=float, default=1.0, help="of the sizes; below 1, no limits")
    parser.add_argument(
        "--generator",
        type=Path,
        action="append",
        default=[],
        help="instead of the shapes, a program that takes --emit FILE --seed=N --size=N",
    )
    parser.add_argument("--seeds", type=int, default=12, help="for each generator")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    weft = str(Path(options.weft).resolve()) if "/" in options.weft else options.weft
    print("| program | size | ms | time | memory | output |\n|---|---|---|---|---|---|")
    within_limits = True
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(weft, options.runs, options.validate, Path(folder))
        for name in options.shapes or ([] if options.generator else PROGRAMS):
            size = max(2, round(PROGRAMS[name][0] * options.scale))
            within_limits &= report(name, size, bench.pair(partial(write_shape, name), size))
        size = max(2, round(GENERATED_SIZE * options.scale))
        for generator in options.generator:
            programs = []
            for seed in range(1, options.seeds + 1):
                programs.append(bench.pair(partial(write_generated, generator, seed), size))
                report(f"{generator.name}, seed {seed}", size, programs[-1])
            small, large = map(together, zip(*programs, strict=True))
            within_limits &= report(f"{generator.name}, all seeds", size, (small, large))
    return int(options.scale >= 1 and not within_limits)


if __name__ == "__main__":
    sys.exit(main())
