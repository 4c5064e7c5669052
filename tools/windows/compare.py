"""Checks that weft.exe, under Wine, gives the status, messages and bytes that weft gives on Linux.

Each line of the manifest is JSON, with a shader's `path` below the root and its `flags`.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Result(NamedTuple):
    status: int
    messages: str
    binary: bytes


def compile_all(weft: list[str | Path], jobs: list[list[str]], root: Path) -> list[Result]:
    """In one worker, since Wine takes far longer to start a process than weft does to compile."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, f"{number}.spv") for number in range(len(jobs))]
        requests = "".join(
            json.dumps({"arguments": [subprocess.list2cmdline([*job, "-Fo", output])]}) + "\n"
            for job, output in zip(jobs, outputs, strict=True)
        )
        command = [*weft, "worker", "--persistent_worker"]
        answers = subprocess.check_output(command, input=requests.encode(), cwd=root)
        return [
            Result(
                answer["exitCode"],
                answer["output"],
                output.read_bytes() if output.exists() else b"",
            )
            for answer, output in zip(map(json.loads, answers.splitlines()), outputs, strict=True)
        ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("linux", "windows", "root", "manifest"):
        parser.add_argument(name, type=lambda path: Path(path).absolute())
    parser.add_argument("--flags", action="append", help="compile again with these added")
    arguments = parser.parse_args()
    jobs = [
        [shader["path"], *shader["flags"], *shlex.split(flags)]
        for shader in map(json.loads, arguments.manifest.read_bytes().splitlines())
        for flags in ["", *(arguments.flags or [])]
    ]
    wine = Path(__file__).absolute().with_name("wine")
    linux = compile_all([arguments.linux], jobs, arguments.root)
    windows = compile_all([wine, arguments.windows], jobs, arguments.root)
    differing = [each for each in zip(jobs, linux, windows, strict=True) if each[1] != each[2]]
    for job, wanted, got in differing:
        fields = [name for name, a, b in zip(Result._fields, wanted, got, strict=True) if a != b]
        print(f"other {' and '.join(fields)}: {shlex.join(job)}")
        if wanted.messages != got.messages:
            print(f"on Linux:\n{wanted.messages}on Windows:\n{got.messages}")
    compiled = sum(result.status == 0 for result in linux)
    print(f"{len(jobs) - len(differing)} the same, {len(differing)} differ; {compiled} compile")
    return 1 if differing or not compiled else 0


if __name__ == "__main__":
    sys.exit(main())
