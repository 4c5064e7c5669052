"""Builds the libraries in libraries.toml for Windows, into the user's cache, unless they are there.

The cache's folder holds Clang's configuration file and the headers that differ from the
environment's, and the libraries in a folder below. Each is named after what it is made from, so
Bazel can take them as part of the toolchain.
"""

import argparse
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.windows import debian

HERE = Path(__file__).resolve().parent
ENVIRONMENT = Path(sys.prefix)
RECIPE = HERE / "libraries.toml"
HEADERS = sorted((HERE / "include").rglob("*.h"))
TRIPLE = "x86_64-w64-mingw32"
# What the linker adds from MinGW's environment, and the package that has its licence.
RUNTIMES = {
    "gcc": "gcc",
    "mingw-w64": "mingw-w64-ucrt-x86_64-crt-git",
}
FLAGS = ["-O2", "-DNDEBUG", "-w", "-ffunction-sections", "-fdata-sections"]
CXX_FLAGS = ["-std=c++17", "-fno-exceptions"]


def digest(parts: Iterable[str | Path]) -> str:
    """Of strings, and of files' contents."""
    data = b"\0".join(p.read_bytes() if isinstance(p, Path) else p.encode() for p in parts)
    return hashlib.sha256(data).hexdigest()[:12]


PREFIX = ENVIRONMENT.with_name(
    "windows-" + digest([ENVIRONMENT.name, HERE.parent / "environments/mingw.yml", *HEADERS])
)
LIBRARIES = PREFIX / f"lib-{digest([RECIPE, *sorted(HERE.glob('*/CMakeLists.txt'))])}"
# Sources and objects, kept so that a changed recipe compiles only what is new. It may be deleted.
WORK = PREFIX / "work"
CLANG = [str(ENVIRONMENT / "bin/clang"), "--no-default-config", f"--config={PREFIX}/clang.cfg"]


@dataclass(frozen=True)
class Compilation:
    tree: Path
    arguments: list[str]
    source: Path

    @property
    def output(self) -> Path:
        key = digest([*self.arguments, self.source])
        return WORK / "objects" / f"{self.source.stem}-{key}.o"

    def run(self) -> bool:
        if self.output.exists():
            return True
        # Clang replaces its output whole, so an interrupted build leaves no half of one.
        names = [f"-ffile-prefix-map={self.tree}=.", str(self.source), "-o", str(self.output)]
        command = [*CLANG, "-c", *self.arguments, *names]
        return subprocess.run(command, cwd=self.tree, check=False).returncode == 0


def environment(name: str) -> Path:
    command = [str(HERE.parent / "environments/prefix"), name]
    return Path(subprocess.check_output(command, encoding="utf-8").strip())


def write_toolchain() -> None:
    mingw = environment("mingw")
    system = f"{mingw}/{TRIPLE}/sysroot/usr"
    shutil.copytree(HERE / "include", PREFIX / "include", dirs_exist_ok=True)
    for name, package in RUNTIMES.items():
        licences = mingw / "share/licenses" / package
        shutil.copytree(licences, PREFIX / "licenses" / name, dirs_exist_ok=True)
    lines = [
        f"--target={TRIPLE}",
        f'--sysroot="{mingw}"',
        f'-isystem "{PREFIX}/include"',
        f'-idirafter "{system}/include"',
        f'-idirafter "{ENVIRONMENT}/include"',
        f'-L "{system}/lib"',
        f'-B "{system}/lib"',
        "-fuse-ld=lld",
        "# Windows 10, and MinGW's own printf, which writes numbers as Linux does.",
        "-D_WIN32_WINNT=0x0A00",
        "-D__USE_MINGW_ANSI_STDIO=1",
    ]
    (PREFIX / "clang.cfg").write_text("\n".join(lines) + "\n", "utf-8")


def precompile(headers: list[str], flags: list[str], tree: Path) -> list[str]:
    """The flags that give a file these headers, which are most of what it would parse."""
    source = WORK / f"precompiled-{digest(headers)}.h"
    source.write_text("".join(f'#include "{name}"\n' for name in headers), "utf-8")
    options = ["-x", "c++-header", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]
    compilation = Compilation(tree, flags + options, source)
    if not compilation.run():
        sys.exit("weft: error: could not precompile " + " ".join(headers))
    return ["-include-pch", str(compilation.output)]


def compilations(part: dict[str, Any], tree: Path) -> Iterator[Compilation]:
    c_flags = FLAGS + part.get("flags", "").split()
    cxx_flags = c_flags + CXX_FLAGS
    if "precompiled" in part:
        cxx_flags += precompile(part["precompiled"].split(), cxx_flags, tree)
    for folder, names in part["files"].items():
        for name in names.split():
            sources = [*(tree / folder).glob(f"{name}.c"), *(tree / folder).glob(f"{name}.cpp")]
            if not sources:
                sys.exit(f"weft: error: {tree / folder} has no source file {name}")
            for source in sorted(sources):
                yield Compilation(tree, c_flags if source.suffix == ".c" else cxx_flags, source)


def compile_parts(parts: list[dict[str, Any]], tree: Path, archive: Path, jobs: int) -> bool:
    files = [each for part in parts for each in compilations(part, tree)]
    with ThreadPoolExecutor(jobs) as pool:
        if not all(list(pool.map(Compilation.run, files))):
            return False
    objects = [each.output for each in files]
    subprocess.run([ENVIRONMENT / "bin/llvm-ar", "qcsD", archive, *objects], check=True)
    return True


def run_cmake(project: str, tree: Path, archive: Path, jobs: int) -> bool:
    tools = environment("examples") / "bin"
    # The project is copied, so that another checkout finds the work done.
    folder = WORK / f"{project}-{digest([str(tree), HERE / project / 'CMakeLists.txt'])}"
    shutil.copytree(HERE / project, folder, dirs_exist_ok=True)
    settings = {
        "TREE": tree,
        "ENVIRONMENT": ENVIRONMENT,
        "CMAKE_AR": ENVIRONMENT / "bin/llvm-ar",
        "CMAKE_C_COMPILER": ";".join(CLANG),
        "CMAKE_CXX_COMPILER": ";".join(CLANG),
        "CMAKE_CXX_FLAGS": " ".join([*FLAGS, f"-ffile-prefix-map={tree}=."]),
        "CMAKE_BUILD_TYPE": "None",
        "CMAKE_MAKE_PROGRAM": tools / "ninja",
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }
    configure = [
        "-GNinja",
        "--log-level=ERROR",
        "-Bout",
        *(f"-D{k}={v}" for k, v in settings.items()),
    ]
    for step in (configure, ["--build", "out", f"-j{jobs}", "--", "--quiet"]):
        if subprocess.run([tools / "cmake", *step], cwd=folder, check=False).returncode != 0:
            return False
    shutil.copy(folder / "out" / archive.name, archive)
    return True


def origin_of(library: dict[str, Any], pinned: bool) -> debian.Origin:
    source = library.get("copy", library)
    return debian.Origin(
        source["package"],
        sha256=source["sha256"] if pinned else None,
        version=source.get("version") if pinned else None,
        folders=source.get("folders", {}),
    )


def version_in(cmake: Path) -> str:
    return ".".join(re.findall(r"set\(\w+_(?:MAJOR|MINOR|PATCH) (\d+)", cmake.read_text("utf-8")))


def build(trees: dict[str, Path], pinned: bool, jobs: int) -> None:
    recipe = tomllib.loads(RECIPE.read_text("utf-8"))
    if unknown := trees.keys() - {library["package"] for library in recipe.values()}:
        sys.exit(f"weft: error: no library comes from a package named {min(unknown)}")
    write_toolchain()
    partial = WORK / "lib"
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    for name, library in recipe.items():
        package = library["package"]
        tree = trees.get(package) or debian.source_tree(package, origin_of(library, pinned), WORK)
        if "version_file" in library:
            version = version_in(tree / library["version_file"])
            (partial / f"{name}.version").write_text(version, "utf-8")
        print(f"weft: compiling {package} for Windows", file=sys.stderr)
        archive = partial / f"lib{name}.a"
        if not (
            run_cmake(library["cmake"], tree, archive, jobs)
            if "cmake" in library
            else compile_parts(library["parts"], tree, archive, jobs)
        ):
            sys.exit(f"weft: error: could not compile {package}")
    shutil.rmtree(LIBRARIES, ignore_errors=True)
    partial.rename(LIBRARIES)


def named_tree(argument: str) -> tuple[str, Path]:
    package, _, folder = argument.partition("=")
    if not folder or not Path(folder).is_dir():
        raise argparse.ArgumentTypeError(
            f"'{argument}' is not PACKAGE=FOLDER, with a folder that exists"
        )
    return package, Path(folder).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/windows/build", description=__doc__)
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count(), help="compile this many files at once"
    )
    parser.add_argument(
        "--source",
        type=named_tree,
        action="append",
        default=[],
        metavar="PACKAGE=FOLDER",
        help="use this unpacked tree instead of Debian's source package",
    )
    parser.add_argument(
        "--unpinned",
        action="store_true",
        help="take the versions that Debian has now, instead of those that libraries.toml pins",
    )
    parser.add_argument(
        "--where",
        action="store_true",
        help="print the libraries' folder, and fail if they are not built",
    )
    arguments = parser.parse_args()
    if arguments.where:
        print(LIBRARIES)
        return 0 if LIBRARIES.exists() else 1
    (WORK / "objects").mkdir(parents=True, exist_ok=True)
    with open(PREFIX / "lock", "w", encoding="utf-8") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if arguments.source or arguments.unpinned or not LIBRARIES.exists():
            build(dict(arguments.source), not arguments.unpinned, arguments.jobs)
    return 0


if __name__ == "__main__":
    sys.exit(main())
