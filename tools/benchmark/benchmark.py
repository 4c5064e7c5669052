"""Runs weft beside its peers, one process per shader, and compares time, memory and output size.

The peers are glslang for HLSL, llc for LLVM IR, and DXC if it is named. Each is compared with weft
on the shaders that both accept. The compilers take turns on each shader, so that a change in the
machine's load falls on all alike, and the fastest of the runs counts.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from tools.benchmark import shaders
from tools.benchmark.shaders import Dialect, Shader

# A line of --time-passes: milliseconds, share, runs, changes and name.
PASS_TIME = re.compile(r"^ *([\d.]+) +[\d.]+ +\d+ +\d+ +(\S+)$", re.MULTILINE)


@dataclass(frozen=True, order=True)
class Cost:
    milliseconds: float  # of CPU time, user and system
    megabytes: float  # peak resident; the kernel counts no less than this script's own
    size: int = 0  # of the output, in bytes


@dataclass
class Compiler:
    name: str
    program: str
    dialect: Dialect
    costs: dict[Shader, Cost] = field(default_factory=dict)


def measure(command: list[str], root: Path, output: Path) -> Cost | None:
    """None if the command fails."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=root, stdout=quiet, stderr=quiet) as process:
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0 or not output.exists():
        return None
    size = output.stat().st_size
    output.unlink()
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024, size)


def race(compilers: list[Compiler], shader: Shader, runs: int, root: Path, output: Path) -> None:
    for run in range(runs):
        for compiler in compilers:
            arguments = compiler.dialect(shader, str(output))
            if arguments is None or (run > 0 and shader not in compiler.costs):
                continue
            if cost := measure([compiler.program, *arguments], root, output):
                compiler.costs[shader] = min(cost, compiler.costs.get(shader, cost))


def measure_batch(weft: Compiler, chosen: list[Shader], root: Path, scratch: Path) -> Cost | None:
    lines = (weft.dialect(s, str(scratch / f"{i}.spv")) or [] for i, s in enumerate(chosen))
    batch = scratch / "batch.txt"
    batch.write_text("\n".join(map(subprocess.list2cmdline, lines)), encoding="utf-8")
    return measure([weft.program, "batch", str(batch)], root, scratch / "0.spv")


def time_passes(weft: Compiler, root: Path) -> dict[str, float]:
    """The mean milliseconds that each pass takes on a shader."""
    times: dict[str, float] = defaultdict(float)
    for shader in weft.costs:
        command = [weft.program, "--time-passes", *shaders.weft_arguments(shader, os.devnull)]
        log = subprocess.run(command, cwd=root, capture_output=True, check=False).stderr
        for milliseconds, name in PASS_TIME.findall(log.decode(errors="replace")):
            times[name] += float(milliseconds) / len(weft.costs)
    return times


def print_totals(compilers: list[Compiler], count: int) -> None:
    print(f"{'':10}{'compiled':>12}{'median ms':>12}{'slowest ms':>12}{'peak MB':>10}")
    for compiler in compilers:
        if times := [cost.milliseconds for cost in compiler.costs.values()]:
            memory = max(cost.megabytes for cost in compiler.costs.values())
            print(
                f"{compiler.name:10}{f'{len(times)}/{count}':>12}"
                f"{statistics.median(times):12.1f}{max(times):12.1f}{memory:10.0f}"
            )


def print_comparison(weft: Compiler, peer: Compiler, root: Path, scratch: Path) -> None:
    common = [shader for shader in weft.costs if shader in peer.costs]
    if not common:
        return
    pairs = [(weft.costs[shader], peer.costs[shader]) for shader in common]
    ratios = [theirs.milliseconds / max(ours.milliseconds, 0.001) for ours, theirs in pairs]
    size = statistics.geometric_mean(ours.size / theirs.size for ours, theirs in pairs)
    print(f"\nweft against {peer.name}, on {len(common)} shaders")
    print(f"  speed, geometric mean  {statistics.geometric_mean(ratios):6.2f}x")
    print(f"  speed, at worst        {min(ratios):6.2f}x  {common[ratios.index(min(ratios))].path}")
    if batch := measure_batch(weft, common, root, scratch):
        total = sum(theirs.milliseconds for _, theirs in pairs)
        print(f"  speed of weft batch    {total / batch.milliseconds:6.2f}x  in total CPU time")
    print(f"  size, geometric mean   {size:6.2f}x")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/benchmark/run", description=__doc__)
    parser.add_argument(
        "shaders",
        type=Path,
        help="a folder, whose files' names give their stages (blur.comp, blurCS.hlsl); or a list, "
        'with a line of flags and then a file, or {"path": ..., "flags": [...]}, for each shader',
    )
    parser.add_argument("--weft", default="weft", help="the command to measure")
    parser.add_argument("--dxc", help="DXC's command")
    parser.add_argument("--root", type=Path, default=Path(), help="where a list's paths start")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth shader")
    parser.add_argument("--runs", type=int, default=3, help="of each compiler on each shader")
    arguments = parser.parse_args()
    if min(arguments.every, arguments.runs) < 1:
        parser.error("--every and --runs start at 1")
    if not arguments.shaders.exists():
        parser.error(f"there is no {arguments.shaders}")
    return arguments


def locate(program: str) -> str:
    return os.path.abspath(shutil.which(program) or sys.exit(f"error: cannot find {program}"))


def main() -> None:
    arguments = parse_arguments()
    weft = Compiler("weft", locate(arguments.weft), shaders.weft_arguments)
    peers = [
        Compiler("glslang", locate("glslang"), shaders.glslang_arguments),
        Compiler("llc", locate("llc"), shaders.llc_arguments),
    ]
    if arguments.dxc:
        peers.insert(0, Compiler("dxc", locate(arguments.dxc), shaders.dxc_arguments))

    chosen = shaders.find_shaders(arguments.shaders)[:: arguments.every]
    with tempfile.TemporaryDirectory() as scratch:
        for shader in chosen:
            race([weft, *peers], shader, arguments.runs, arguments.root, Path(scratch, "out.spv"))
        if not weft.costs:
            sys.exit(f"error: weft compiled none of the {len(chosen)} shaders found")
        print_totals([weft, *peers], len(chosen))
        for peer in peers:
            print_comparison(weft, peer, arguments.root, Path(scratch))

    print("\nweft's passes, in mean ms per shader")
    for name, time in sorted(time_passes(weft, arguments.root).items(), key=lambda row: -row[1]):
        print(f"  {time:8.3f}  {name}")


if __name__ == "__main__":
    main()
