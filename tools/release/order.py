"""Lists the functions that a compilation runs, for the linker to put side by side.

usage: order.py ORDER PROGRAM HEADER FILE...

A small compilation runs a quarter of weft's code, and mapping the pages that it is strewn over
costs more than running it. So this runs the jobs of workload.py with a breakpoint on every
function, and lists first the functions that most runs reached. Where the system forbids tracing,
the list is empty and the program merely starts slower.
"""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tools.release.workload import jobs

PTRACE_TRACEME, PTRACE_PEEKUSER, PTRACE_POKEUSER, PTRACE_CONT = 0, 3, 6, 7
RIP = 16 * 8  # in x86-64's user_regs_struct
BREAKPOINT = 0xCC

ptrace = ctypes.CDLL(None).ptrace
ptrace.argtypes = [ctypes.c_long] * 4
ptrace.restype = ctypes.c_long


def functions(program: str) -> dict[int, str]:
    table = subprocess.check_output(["llvm-readelf", "--syms", program], encoding="utf-8")
    rows = (line.split() for line in table.splitlines())
    return {int(r[1], 16): r[7] for r in rows if r[3:4] == ["FUNC"] and r[2] != "0"}


def reached(command: list[str], addresses: list[int]) -> Iterator[int]:
    """Those of the addresses, which are in order, that the command executes."""
    child = os.fork()
    if child == 0:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        if ptrace(PTRACE_TRACEME, 0, 0, 0) == 0:
            os.execve(command[0], command, {})
        os._exit(0)
    if not os.WIFSTOPPED(os.waitpid(child, 0)[1]):
        raise PermissionError("ptrace is not allowed")

    with open(f"/proc/{child}/mem", "r+b", buffering=0) as file:
        memory = file.fileno()
        start = addresses[0]
        original = os.pread(memory, addresses[-1] + 1 - start, start)
        trapped = bytearray(original)
        for address in addresses:
            trapped[address - start] = BREAKPOINT
        os.pwrite(memory, trapped, start)
        while True:
            ptrace(PTRACE_CONT, child, 0, 0)
            status = os.waitpid(child, 0)[1]
            if os.WIFEXITED(status):
                return
            if os.WSTOPSIG(status) != signal.SIGTRAP:
                sys.exit(f"error: {' '.join(command)} crashed")
            address = ptrace(PTRACE_PEEKUSER, child, RIP, 0) - 1
            os.pwrite(memory, bytes([original[address - start]]), address)
            ptrace(PTRACE_POKEUSER, child, RIP, address)
            yield address


def main(order: str, program: str, header: str, *files: str) -> None:
    names = functions(program)
    runs: Counter[int] = Counter()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for flags in jobs(Path(folder), Path(header), [Path(file) for file in files]):
                runs.update(reached([program, *flags], sorted(names)))
    except OSError as error:
        print(f"warning: weft's functions stay unordered: {error}", file=sys.stderr)
    ranked = sorted(runs, key=lambda address: (-runs[address], address))
    Path(order).write_text("".join(names[address] + "\n" for address in ranked))


if __name__ == "__main__":
    main(*sys.argv[1:])
