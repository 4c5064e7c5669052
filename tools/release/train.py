"""Makes the profile by which the release build is optimized.

usage: train.py PROFILE PROGRAM HEADER FILE...

PROGRAM is a weft that counts its branches. It compiles each test shader among the files once, with
the flags of its first test. The header stands for an engine's: it is compiled often, with a cache
and without, since that is what users' builds mostly do.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

FLAGS = re.compile(r"-(?:T|E|HV) \w+|-enable-16bit-types|-fspv-target-env=\S+")
ENTRY_POINTS = {"Vertex": "vs_6_0", "Pixel": "ps_6_0", "Compute": "cs_6_0"}
COPIES = 8  # of the header, of which a shader needs one
TURNS = 3


def jobs(folder: Path, header: Path, files: list[Path]) -> Iterator[list[str]]:
    for file in files:
        if file.suffix == ".hlsl" and (test := re.search("RUN: weft .*", file.read_text("utf-8"))):
            yield [*" ".join(FLAGS.findall(test[0])).split(), str(file)]
    shader = folder / "shader.hlsl"
    include = f'#include "{header.resolve()}"\n'
    spares = "".join(f"namespace spare{n} {{\n{include}}}\n" for n in range(1, COPIES))
    shader.write_text(spares + include, "utf-8")
    for cache in [[], [f"--cache={folder}/cache"]] * TURNS:
        for entry, profile in ENTRY_POINTS.items():
            yield ["-fspv-target-env=vulkan1.1", "-T", profile, "-E", entry, str(shader), *cache]


def main(profile: str, program: str, header: str, *files: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for flags in jobs(folder, Path(header), [Path(file) for file in files]):
            # A test may need more flags than these, and its error is worth counting too.
            subprocess.run(
                [program, *flags, "-Fo", folder / "out.spv"],
                env={"LLVM_PROFILE_FILE": f"{folder}/%m.profraw"},
                capture_output=True,
                check=False,
            )
        counts = folder.glob("*.profraw")
        subprocess.run(["llvm-profdata", "merge", "-o", profile, *counts], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
