"""The shaders to measure, and how each compiler is asked for one."""

import json
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# DXC's name for a stage, and glslang's.
STAGES = {
    "vs": "vert",
    "ps": "frag",
    "cs": "comp",
    "gs": "geom",
    "hs": "tesc",
    "ds": "tese",
    "ms": "mesh",
    "as": "task",
}


@dataclass(frozen=True)
class Shader:
    path: str
    flags: tuple[str, ...]

    @property
    def is_ir(self) -> bool:
        return self.path.endswith((".ll", ".bc"))

    def values(self, flag: str) -> list[str]:
        """Those of a flag such as -D, whether joined to it or not."""
        return [
            word.removeprefix(flag) or self.flags[index + 1]
            for index, word in enumerate(self.flags)
            if word.startswith(flag)
        ]


def stage_in_name(name: str) -> str | None:
    """Knows blur.comp, blur.cs.hlsl, blur_cs.hlsl and blurCS.hlsl."""
    for stage, extension in STAGES.items():
        if re.search(rf"([._]({stage}|{extension})|{stage.upper()})(\.hlsl)?$", name):
            return stage
    return None


def find_shaders(source: Path) -> list[Shader]:
    """Those in a folder, or in a list of command lines or of JSON objects with path and flags."""
    shaders = []
    if source.is_dir():
        for path in sorted(source.resolve().rglob("*")):
            if path.suffix in (".ll", ".bc"):
                shaders.append(Shader(str(path), ()))
            elif stage := stage_in_name(path.name):
                shaders.append(Shader(str(path), ("-T", f"{stage}_6_5")))
        return shaders
    for line in source.read_text(encoding="utf-8-sig").splitlines():
        if line.startswith("{"):
            entry = json.loads(line)
            shaders.append(Shader(entry["path"], tuple(entry["flags"])))
        elif words := shlex.split(line, comments=True):
            shaders.append(Shader(words[-1], tuple(words[:-1])))
    return shaders


# Gives the arguments that compile a shader to a file, or None if the compiler cannot take it.
Dialect = Callable[[Shader, str], list[str] | None]


def weft_arguments(shader: Shader, output: str) -> list[str]:
    return ["-spirv", *shader.flags, "-Fo", output, shader.path]


def dxc_arguments(shader: Shader, output: str) -> list[str] | None:
    return None if shader.is_ir else weft_arguments(shader, output)


def glslang_arguments(shader: Shader, output: str) -> list[str] | None:
    profile = "".join(shader.values("-T")[-1:])
    stage = STAGES.get(profile.partition("_")[0])
    if shader.is_ir or stage is None:
        return None
    arguments = ["-D", "-V", "-S", stage, "-e", (["main", *shader.values("-E")])[-1]]
    arguments += ["--target-env", (["vulkan1.0", *shader.values("-fspv-target-env=")])[-1]]
    arguments += [flag + value for flag in ("-D", "-I") for value in shader.values(flag)]
    if "-enable-16bit-types" in shader.flags:
        arguments.append("--hlsl-enable-16bit-types")
    return [*arguments, "--auto-map-bindings", "--spirv-val", "-o", output, shader.path]


def llc_arguments(shader: Shader, output: str) -> list[str] | None:
    triple = [f"-mtriple={triple}" for triple in shader.values("--target=")]
    return [*triple, "-filetype=obj", "-o", output, shader.path] if shader.is_ir else None
