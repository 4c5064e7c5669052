"""Times the code that weft and DXC make of the example kernels, on a Vulkan device.

A kernel's `// TIME:` line gives `weft run` its work. The modules take turns, each with its
fastest dispatch. A shared machine's speed drifts, so the turn with the median ratio counts.
"""

import argparse
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[2] / "testdata" / "kernels"
FLAGS = ["-spirv", "-T", "cs_6_0", "-fspv-target-env=vulkan1.1"]
DISPATCHES = 3


def work_of(kernel: Path) -> list[str]:
    line = re.search(r"^// TIME: (.*)", kernel.read_text(), re.MULTILINE)
    if line is None:
        raise SystemExit(f"{kernel}: no TIME line")
    return shlex.split(line[1])


def milliseconds(weft: str, module: Path, work: list[str]) -> float:
    command = [weft, "run", str(module), "--timeout=120", f"--time={DISPATCHES}", *work]
    return float(subprocess.run(command, check=True, capture_output=True).stderr.split()[-2])


def race(weft: str, modules: list[Path], work: list[str], runs: int) -> list[float]:
    rounds = [[milliseconds(weft, module, work) for module in modules] for _ in range(runs)]
    return sorted(rounds, key=lambda times: times[0] / times[1])[runs // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", default="weft")
    parser.add_argument("--dxc", default="dxc")
    parser.add_argument("--runs", type=int, default=21)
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
