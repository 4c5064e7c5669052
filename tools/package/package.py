"""Writes weft's relocatable archive. The same inputs give the same bytes.

usage: package.py ARCHIVE PATH_IN_ARCHIVE=FILE...

Besides those files, the archive gets the licences of what is linked in. A .zip is for Windows. Any
other also gets the shared libraries that the files need from the conda environment, the manual page
and shell completion.
"""

import gzip
import io
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tools.package import manual

ENVIRONMENT = Path(sys.prefix)

# A program's other libraries, its Vulkan driver above all, need the system's own copies of these.
SYSTEM_LIBRARIES = {"libgcc_s.so.1", "libstdc++.so.6", "libvulkan.so.1"}

LICENSED_PACKAGES = [
    "clangdev",
    "libpng",
    "libstdc++",
    "llvmdev",
    "lua",
    "spirv-headers",
    "spirv-tools",
    "zlib",
]


def dynamic_section(path: Path) -> str:
    return subprocess.check_output(["llvm-readelf", "--dynamic", path], encoding="utf-8")


def needed_libraries(path: Path) -> Iterator[Path]:
    """The libraries to bundle for an ELF file, directly needed or not."""
    for name in re.findall(r"Shared library: \[(.*)\]", dynamic_section(path)):
        library = ENVIRONMENT / "lib" / name
        if name not in SYSTEM_LIBRARIES and library.exists():
            yield library
            yield from needed_libraries(library)


def relocatable(path: Path) -> bytes:
    """An ELF file without its symbols, and with only those search paths that are relative to it."""
    data = subprocess.check_output(["llvm-strip", "-o", "-", path])
    for search in re.findall(r"Library r(?:un)?path: \[(.*)\]", dynamic_section(path)):
        kept = ":".join(folder for folder in search.split(":") if folder.startswith("$ORIGIN"))
        data = data.replace(search.encode() + b"\0", kept.encode().ljust(len(search) + 1, b"\0"))
    return data


def licences(packages: list[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for package in packages:
        paths = [p for p in (ENVIRONMENT / "share/licenses" / package).rglob("*") if p.is_file()]
        if not paths:
            sys.exit(f"error: the environment has no licence for {package}")
        files |= {f"share/licenses/weft/{package}/{p.name}": p.read_bytes() for p in paths}
    return files


def contents(sources: dict[str, Path]) -> dict[str, bytes]:
    [version] = re.findall(rb'kVersion\[\] = "(.*)"', Path("tools/driver/version.h").read_bytes())
    files = licences(LICENSED_PACKAGES)
    for name, path in sources.items():
        data = path.read_bytes()
        if data.startswith(b"\x7fELF"):
            files[name] = relocatable(path)
            files |= {f"lib/weft/{lib.name}": lib.read_bytes() for lib in needed_libraries(path)}
        else:
            files[name] = data if b"\0" in data else data.replace(b"@VERSION@", version)
    return files


def extras_for_linux(weft: Path) -> dict[str, bytes]:
    described = manual.read_help(str(weft))
    # The package of the C library lacks the text of its licence, which is libiconv's too.
    lgpl = (ENVIRONMENT / "share/licenses/libiconv/COPYING.LIB").read_bytes()
    return licences(["zstd"]) | {
        "share/licenses/weft/glibc/COPYING.LIB": lgpl,
        "share/bash-completion/completions/weft": manual.bash_completion(described).encode(),
        "share/man/man1/weft.1": manual.man_page(described).encode(),
        "share/zsh/site-functions/_weft": manual.zsh_completion(described).encode(),
    }


def write_tar(archive: str, files: dict[str, bytes]) -> None:
    with (
        open(archive, "wb") as raw,
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=raw, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as tar,
    ):
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(f"weft/{name}")
            member.size = len(data)
            member.mode = 0o755 if data.startswith(b"\x7fELF") else 0o644
            tar.addfile(member, io.BytesIO(data))


def write_zip(archive: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(archive, "w") as out:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(f"weft/{name}")
            member.external_attr = (0o755 if data.startswith(b"MZ") else 0o644) << 16
            out.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=3)


def main(archive: str, *entries: str) -> None:
    sources = {name: Path(path) for name, path in (entry.split("=", 1) for entry in entries)}
    if archive.endswith(".zip"):
        write_zip(archive, contents(sources))
    else:
        write_tar(archive, contents(sources) | extras_for_linux(sources["bin/weft"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
