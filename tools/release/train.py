"""Makes the profile by which the release build is optimized.

usage: train.py PROFILE PROGRAM HEADER FILE...

PROGRAM is a weft that counts its branches, and workload.py says what it compiles.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tools.release.workload import jobs


def main(profile: str, program: str, header: str, *files: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for flags in jobs(folder, Path(header), [Path(file) for file in files]):
            subprocess.run(
                [program, *flags],
                env={"LLVM_PROFILE_FILE": f"{folder}/%m.profraw"},
                capture_output=True,
                check=False,
            )
        counts = folder.glob("*.profraw")
        subprocess.run(["llvm-profdata", "merge", "-o", profile, *counts], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
