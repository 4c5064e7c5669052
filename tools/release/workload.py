"""The compilations by which the release build is tuned."""

import re
from collections.abc import Iterator
from pathlib import Path

FLAGS = re.compile(r"-(?:T|E|HV) \w+|-enable-16bit-types|-fspv-target-env=\S+")
ENTRY_POINTS = {"Vertex": "vs_6_0", "Pixel": "ps_6_0", "Compute": "cs_6_0"}
COPIES = 8  # of the header, of which a shader needs one
TURNS = 3


def jobs(folder: Path, header: Path, files: list[Path]) -> Iterator[list[str]]:
    """Each test shader among the files once, with the flags of its first test, and then the header.

    That stands for an engine's: it is compiled often, with a cache and without, since that is what
    users' builds mostly do. A test may need more flags, and its error is worth counting too.
    """
    output = ["-spirv", "-Fo", f"{folder}/out.spv"]
    for file in files:
        if file.suffix == ".hlsl" and (test := re.search("RUN: weft .*", file.read_text("utf-8"))):
            yield [*" ".join(FLAGS.findall(test[0])).split(), str(file), *output]
    shader = folder / "shader.hlsl"
    include = f'#include "{header.resolve()}"\n'
    spares = "".join(f"namespace spare{n} {{\n{include}}}\n" for n in range(1, COPIES))
    shader.write_text(spares + include, "utf-8")
    for cache in [[], [f"--cache={folder}/cache"]] * TURNS:
        for entry, profile in ENTRY_POINTS.items():
            flags = ["-fspv-target-env=vulkan1.1", "-T", profile, "-E", entry, "-D", "FAST=1"]
            yield [*flags, *cache, str(shader), *output]
