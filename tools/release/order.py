"""Lists the functions that a compilation runs, for the linker to put side by side.

usage: order.py ORDER PROGRAM HEADER ENTRY=PROFILE...

A small compilation runs a quarter of weft's code, and mapping the pages that it is strewn over
costs more than running it. So this runs the program for each entry point, with a cache and without,
and with a breakpoint on every function. It lists first the functions that most runs reached. Where
the system forbids tracing, the list is empty and the program merely starts slower.
"""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

PTRACE_TRACEME, PTRACE_PEEKUSER, PTRACE_POKEUSER, PTRACE_CONT = 0, 3, 6, 7
RIP = 16 * 8  # in x86-64's user_regs_struct
BREAKPOINT = b"\xcc"

ptrace = ctypes.CDLL(None).ptrace
ptrace.argtypes = [ctypes.c_long] * 4
ptrace.restype = ctypes.c_long


def functions(program: str) -> dict[int, str]:
    table = subprocess.check_output(["llvm-readelf", "--syms", program], encoding="utf-8")
    rows = (line.split() for line in table.splitlines())
    return {int(r[1], 16): r[7] for r in rows if r[3:4] == ["FUNC"] and r[2] != "0"}


def reached(command: list[str], addresses: list[int]) -> Iterator[int]:
    """Those of the addresses that the command executes."""
    child = os.fork()
    if child == 0:
        if ptrace(PTRACE_TRACEME, 0, 0, 0) == 0:
            os.execve(command[0], command, {})
        os._exit(0)
    if not os.WIFSTOPPED(os.waitpid(child, 0)[1]):
        raise PermissionError("ptrace is not allowed")

    with open(f"/proc/{child}/mem", "r+b", buffering=0) as file:
        memory = file.fileno()
        original = {address: os.pread(memory, 1, address) for address in addresses}
        for address in addresses:
            os.pwrite(memory, BREAKPOINT, address)
        while True:
            ptrace(PTRACE_CONT, child, 0, 0)
            status = os.waitpid(child, 0)[1]
            if status == 0:
                return
            if os.WSTOPSIG(status) != signal.SIGTRAP:
                sys.exit(f"error: {' '.join(command)} failed")
            address = ptrace(PTRACE_PEEKUSER, child, RIP, 0) - len(BREAKPOINT)
            os.pwrite(memory, original[address], address)
            ptrace(PTRACE_POKEUSER, child, RIP, address)
            yield address


def commands(folder: Path, header: Path, entry_points: Iterable[str]) -> Iterator[list[str]]:
    shader = folder / "shader.hlsl"
    shader.write_text(f'#include "{header.resolve()}"\n', "utf-8")
    for entry, profile in (e.split("=") for e in entry_points):
        flags = ["-spirv", "-fspv-target-env=vulkan1.1", "-T", profile, "-E", entry, "-DA=1"]
        for cache in [[], [f"--cache={folder}/cache"]]:
            yield [*flags, *cache, str(shader), "-Fo", f"{folder}/out.spv"]


def main(order: str, program: str, header: str, *entry_points: str) -> None:
    names = functions(program)
    runs: Counter[int] = Counter()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for arguments in commands(Path(folder), Path(header), entry_points):
                runs.update(reached([program, *arguments], list(names)))
    except OSError as error:
        print(f"warning: weft's functions stay unordered: {error}", file=sys.stderr)
    ranked = sorted(runs, key=lambda address: (-runs[address], address))
    Path(order).write_text("".join(names[address] + "\n" for address in ranked))


if __name__ == "__main__":
    main(*sys.argv[1:])
