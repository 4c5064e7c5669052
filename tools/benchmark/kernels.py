"""Times the code that weft and DXC make of the example kernels, on a Vulkan device.

A kernel's `// TIME:` line gives `weft run` its work. The same run with one workgroup is subtracted,
which leaves out loading and the driver's compiler. The modules take turns, and the fastest of the
runs counts.
"""

import argparse
import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[2] / "testdata" / "kernels"
FLAGS = ["-spirv", "-T", "cs_6_0", "-fspv-target-env=vulkan1.1"]


def work_of(kernel: Path) -> list[str]:
    line = re.search(r"^// TIME: (.*)", kernel.read_text(), re.MULTILINE)
    if line is None:
        raise SystemExit(f"{kernel}: no TIME line")
    return shlex.split(line[1])


def milliseconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def race(weft: str, modules: list[Path], work: list[str], runs: int) -> list[float]:
    idle = [argument for argument in work if not argument.startswith("--groups")]
    times: dict[tuple[Path, bool], list[float]] = {}
    for _ in range(runs):
        for module in modules:
            for busy in (True, False):
                command = [weft, "run", str(module), "--timeout=120", *(work if busy else idle)]
                times.setdefault((module, busy), []).append(milliseconds(command))
    return [min(times[module, True]) - min(times[module, False]) for module in modules]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", default="weft")
    parser.add_argument("--dxc", default="dxc")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("kernels", nargs="*", type=Path, default=sorted(KERNELS.glob("*.hlsl")))
    arguments = parser.parse_args()

    print(f"{'kernel':<16}{'weft, ms':>10}{'DXC, ms':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        modules = [Path(folder, "weft.spv"), Path(folder, "dxc.spv")]
        for kernel in arguments.kernels:
            for compiler, module in zip([arguments.weft, arguments.dxc], modules, strict=True):
                subprocess.run([compiler, *FLAGS, str(kernel), "-Fo", str(module)], check=True)
            ours, theirs = race(arguments.weft, modules, work_of(kernel), arguments.runs)
            print(f"{kernel.stem:<16}{ours:>10.1f}{theirs:>10.1f}{ours / theirs:>8.2f}")


if __name__ == "__main__":
    main()
