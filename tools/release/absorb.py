"""Turns shared libraries into assembly that links into a program, as an archive would.

usage: absorb.py ASSEMBLY LINKER_SCRIPT LIBRARY...

The packages of Lua and SPIRV-Tools hold no archive, and loading their shared libraries, with the
C++ library behind them, takes longer than compiling a small shader.

A library's code finds its data by distance, so its image is copied whole, as one read-only and one
writable section, and the script keeps those two adjacent. Each dynamic relocation becomes a
`.quad` for the linker to fill in. The unwind tables are not carried over, so no exception may
cross the library's frames. Only x86-64 is handled, and anything unforeseen stops the build.
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PAGE = 4096
HUGE_PAGE = 2 << 20
WORD = 8

EM_X86_64 = 62
SHT_RELA, SHT_NOBITS, SHT_DYNSYM, SHT_INIT_ARRAY, SHT_RELR = 4, 8, 11, 14, 19
SHF_WRITE, SHF_ALLOC, SHF_TLS = 1, 2, 0x400
STB_WEAK = 2
R_64, R_GLOB_DAT, R_JUMP_SLOT, R_RELATIVE = 1, 6, 7, 8


class Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


class Symbol(NamedTuple):
    name: str
    weak: bool
    address: int | None  # None if another library defines it


class Library:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.label = path.name.split(".")[0].replace("-", "_")
        self.data = path.read_bytes()
        machine, table, count = struct.unpack_from("<18xH20xQ12xH", self.data)
        headers = self.data[table : table + 64 * count]
        self.sections = [Section(*row) for row in struct.iter_unpack("<IIQQQQI20x", headers)]
        if machine != EM_X86_64 or any(
            s.flags & SHF_TLS or s.type == SHT_RELR for s in self.sections
        ):
            sys.exit(f"error: {path} is not for x86-64, or has thread-local or packed data")
        self.symbols = list(self.read_symbols())

    def rows(self, section_type: int, layout: str) -> Iterator[tuple[int, ...]]:
        for s in self.sections:
            if s.type == section_type:
                yield from struct.iter_unpack(layout, self.data[s.offset : s.offset + s.size])

    def read_symbols(self) -> Iterator[Symbol]:
        names = next(self.sections[s.link].offset for s in self.sections if s.type == SHT_DYNSYM)
        for start, info, section, address in self.rows(SHT_DYNSYM, "<IBxHQ8x"):
            name = self.data[names + start : self.data.index(0, names + start)].decode()
            yield Symbol(name, info >> 4 == STB_WEAK, address if section else None)

    def relocations(self) -> dict[int, str]:
        """For the address of each word that the loader would fill in, its value in assembly."""
        values = {}
        for address, kind, index, addend in self.rows(SHT_RELA, "<QIIq"):
            if kind not in (R_64, R_GLOB_DAT, R_JUMP_SLOT, R_RELATIVE):
                sys.exit(f"error: {self.path} has a relocation of type {kind}")
            name, _, defined_at = self.symbols[index]
            if kind == R_RELATIVE or defined_at is not None:
                values[address] = f"{self.label} + {(defined_at or 0) + addend}"
            else:
                values[address] = f"{name} + {addend}"
        return values

    def image(self, sections: list[Section], start: int, words: dict[int, str]) -> Iterator[str]:
        """Those sections at their addresses, in an output section that begins at `start`."""
        for s in sections:
            yield f".org {s.address - start}"
            if s.type == SHT_NOBITS:
                yield f".zero {s.size}"
                continue
            done = s.address
            end = s.address + s.size
            for address in [*sorted(a for a in words if done <= a < end), end]:
                if address > done:
                    yield f'.incbin "{self.path}", {s.offset + done - s.address}, {address - done}'
                if address < end:
                    yield f".quad {words[address]}"
                done = address + WORD

    def border(self) -> int:
        """The address of the first page with something writable."""
        return next(s for s in self.sections if s.flags & SHF_WRITE).address // PAGE * PAGE

    def assembly(self) -> Iterator[str]:
        loaded = [s for s in self.sections if s.flags & SHF_ALLOC]
        writable = [s for s in loaded if s.flags & SHF_WRITE]
        border = self.border()
        words = self.relocations()

        yield f'.section .{self.label}.text, "ax"'
        yield f"{self.label}:"
        yield from self.image([s for s in loaded if s not in writable], 0, words)
        yield f".org {border}"
        yield f'.section .{self.label}.data, "awR"'
        yield from self.image(writable, border, words)

        yield '.section .init_array, "aw"'
        yield f".balign {WORD}"
        for s in self.sections:
            if s.type == SHT_INIT_ARRAY:
                yield from (f".quad {words[a]}" for a in range(s.address, s.address + s.size, WORD))
        for name, weak, address in self.symbols:
            if address is None:
                yield f".weak {name}" if weak else ""
            elif not name.startswith("_"):  # Only the C API: the program has its own of the rest.
                yield f".globl {name}; .hidden {name}; .set {name}, {self.label} + {address}"

    def placement(self) -> str:
        text, data = f".{self.label}.text", f".{self.label}.data"
        # A large library's code fills whole huge pages, for huge_code.cc.
        page = HUGE_PAGE if self.border() > HUGE_PAGE // 2 else PAGE
        return (
            f"  {text} : ALIGN({page}) {{\n"
            f"    HIDDEN({self.label}_begin = .);\n"
            f"    . += {-self.border() % page};\n"
            f"    *({text})\n"
            f"    HIDDEN({self.label}_end = .);\n"
            "  }\n"
            f"  {data} ADDR({text}) + SIZEOF({text}) : {{ *({data}) }}\n"
        )


def main(assembly: str, script: str, *paths: str) -> None:
    libraries = [Library(Path(path)) for path in paths]
    lines = [line for library in libraries for line in library.assembly() if line]
    Path(assembly).write_text("\n".join([*lines, '.section .note.GNU-stack, ""', ""]))
    placements = "".join(library.placement() for library in libraries)
    Path(script).write_text(f"SECTIONS {{\n{placements}}} INSERT AFTER .bss;\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
