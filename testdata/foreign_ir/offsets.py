"""Checks accesses at offsets that only run time knows, in random types and each kind of memory.

A case fills its memory through typed paths, makes one access at an offset that it reads from a
buffer, and writes every scalar out. A string of bytes says what those must be.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SIZES = {"i8": 1, "i16": 2, "half": 2, "i32": 4, "float": 4, "i64": 8, "double": 8}
SPACES = {"local": 0, "static": 10, "group": 3, "buffer": 11}
WORDS = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'


@dataclass(frozen=True)
class Scalar:
    text: str
    offset: int = 0
    path: tuple[int, ...] = ()


@dataclass(frozen=True)
class Type:
    text: str
    size: int
    align: int
    scalars: list[Scalar]


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def compose(text: str, parts: list[Type], align: int) -> Type:
    size = 0
    scalars = []
    for i, part in enumerate(parts):
        size = round_up(size, part.align)
        scalars += [Scalar(it.text, size + it.offset, (i, *it.path)) for it in part.scalars]
        size += part.size
    return Type(text, round_up(size, align), align, scalars)


def scalar(name: str) -> Type:
    return Type(name, SIZES[name], SIZES[name], [Scalar(name)])


def vector(name: str, count: int) -> Type:
    return compose(f"<{count} x {name}>", [scalar(name)] * count, SIZES[name] * round_up(count, 2))


def array(element: Type, count: int) -> Type:
    return compose(f"[{count} x {element.text}]", [element] * count, element.align)


def struct(members: list[Type]) -> Type:
    text = "{ " + ", ".join(member.text for member in members) + " }"
    return compose(text, members, max(member.align for member in members))


def random_type(rng: random.Random, names: list[str], depth: int) -> Type:
    kind = rng.random() if depth > 0 else rng.uniform(0, 0.4)
    if kind < 0.3:
        return scalar(rng.choice(names))
    if kind < 0.4:
        return vector(rng.choice(names), rng.randint(2, 4))
    if kind < 0.7:
        return array(random_type(rng, names, depth - 1), rng.randint(2, 3))
    return struct([random_type(rng, names, depth - 1) for _ in range(rng.randint(1, 3))])


def bits(name: str) -> str:
    return f"i{8 * SIZES[name]}"


class Shader:
    """The text of a shader, with what it is to be given and to give."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.globals: list[str] = []
        self.variables: list[str] = []
        self.lines: list[str] = []
        self.flags: list[str] = []
        self.inputs: list[int] = []
        self.outputs: list[tuple[int, str]] = []

    def emit(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def element(self, handle_type: str, handle: str, index: int) -> str:
        call = "call ptr addrspace(11) @llvm.spv.resource.getpointer"
        return self.emit(f"{call}({handle_type} {handle}, i32 {index})")

    def unknown(self, number: int) -> str:
        self.inputs.append(number % 2**32)
        pointer = self.element(WORDS, "%in", len(self.inputs) - 1)
        return self.emit(f"load i32, ptr addrspace(11) {pointer}")

    def expect(self, value: str, name: str, data: bytes, case: str) -> None:
        value = self.emit(f"bitcast {name} {value} to {bits(name)}")
        for at in range(0, len(data), 4):
            word = self.emit(f"lshr {bits(name)} {value}, {8 * at}")
            if len(data) != 4:
                word = self.emit(
                    f"{'zext' if len(data) < 4 else 'trunc'} {bits(name)} {word} to i32"
                )
            pointer = self.element(WORDS, "%out", len(self.outputs))
            self.lines.append(f"store i32 {word}, ptr addrspace(11) {pointer}")
            self.outputs.append((int.from_bytes(data[at : at + 4], "little"), case))

    def constant(self, name: str) -> tuple[str, bytes]:
        data = bytes(self.rng.randint(0x11, 0x6F) for _ in range(SIZES[name]))  # never a NaN
        return f"{name} bitcast ({bits(name)} {int.from_bytes(data, 'little')} to {name})", data

    def declare(self, kind: str, element: Type) -> str:
        """Gives a pointer to two elements."""
        name, whole = f"m{len(self.lines)}", array(element, 2)
        if kind == "local":
            self.variables.append(f"%{name} = alloca {whole.text}")
            return f"%{name}"
        if kind != "buffer":
            space = SPACES[kind]
            self.globals.append(f"@{name} = internal addrspace({space}) global {whole.text} undef")
            return f"@{name}"
        self.flags.append(f"--set={name}=0*{len(whole.scalars)}")
        self.globals.append(f'@{name} = private constant [{len(name) + 1} x i8] c"{name}\\00"')
        type_ = f'target("spirv.VulkanBuffer", [0 x {element.text}], 12, 1)'
        binding = f"i32 0, i32 {len(self.flags) + 1}, i32 1, i32 0, ptr @{name}"
        handle = self.emit(f"call {type_} @llvm.spv.resource.handlefrombinding({binding})")
        return self.element(type_, handle, 0)

    def add_case(self, kind: str) -> None:
        rng = self.rng
        action = rng.choice(["load", "store", "load volatile", "store volatile", "set", "atomic"])
        # Only a word of a buffer can be written in part, and only an integer atomically.
        names = list(SIZES) if rng.random() < 0.5 else ["i32", "float"]
        accessed = rng.choice(list(SIZES))
        if action == "atomic":
            kind, accessed = rng.choice(["group", "buffer"]), "i32"
        if kind == "buffer" and not action.startswith("load"):
            names = ["i32", "float"] if SIZES[accessed] >= 4 and action != "atomic" else ["i32"]
        if kind == "buffer":
            names = [name for name in names if name != "i8"]
        members = [random_type(rng, names, 2) for _ in range(rng.randint(2, 4))]
        element = struct(members) if rng.random() < 0.8 else members[0]
        if kind == "group" and element.size % 2 != 0:
            element = array(element, 2)
        whole, count = array(element, 2), 1 if action == "atomic" else rng.choice([1, 1, 2, 4])
        size = SIZES[accessed] * count
        is_whole = action == "atomic" or (kind == "buffer" and "float" in names)
        align = min(SIZES[accessed], 4) if is_whole else rng.choice([1, 2, 4, 4])
        held = {it.offset + i for it in whole.scalars for i in range(SIZES[it.text])}
        places = range(0, whole.size - size + 1, align)
        # What is written to padding is lost, but nothing else may be.
        reads = action.startswith("load") or action == "atomic"
        places_held = [at for at in places if not reads or held.issuperset(range(at, at + size))]
        if not places_held:
            return
        offset = rng.choice(places_held)
        case = f"{action} {count} x {accessed}, align {align}, at {offset} of {kind} {whole.text}"

        pointer, root = f"ptr addrspace({SPACES[kind]})", self.declare(kind, element)
        memory = bytearray(whole.size)
        # It may become words, and to the simulator one with an undefined byte is undefined.
        for at in range(0, whole.size if kind == "group" else 0, 4):
            word = self.emit(f"getelementptr i8, {pointer} {root}, i32 {at}")
            self.lines.append(f"store volatile i32 0, {pointer} {word}, align 4")

        def address(it: Scalar) -> str:
            path = "".join(f", i32 {i}" for i in it.path)
            return f"{pointer} " + self.emit(
                f"getelementptr {whole.text}, {pointer} {root}, i32 0{path}"
            )

        for it in whole.scalars:
            value, memory[it.offset : it.offset + SIZES[it.text]] = self.constant(it.text)
            self.lines.append(f"store {value}, {address(it)}")

        scale = rng.choice([1, 2, 4, 4, 8, 12, 16])
        start = rng.randrange(offset % scale, max(whole.size, offset + 1), scale)
        steps = (offset - start) // scale
        promise = "inbounds nuw" if steps >= 0 and rng.random() < 0.5 else "inbounds"
        base = self.emit(f"getelementptr i8, {pointer} {root}, i32 {start}")
        index = self.unknown(steps)
        if steps >= 0 and rng.random() < 0.3:
            index = self.emit(f"and i32 {index}, {2 ** steps.bit_length() - 1}")
        step = self.emit(f"getelementptr {promise} [{scale} x i8], {pointer} {base}, i32 {index}")
        self.access(
            action, vector(accessed, count), f"{pointer} {step}", align, memory, offset, case
        )

        for it in whole.scalars:
            data = bytes(memory[it.offset : it.offset + SIZES[it.text]])
            self.expect(self.emit(f"load {it.text}, {address(it)}"), it.text, data, case)

    def access(
        self,
        action: str,
        type_: Type,
        at: str,
        align: int,
        memory: bytearray,
        offset: int,
        case: str,
    ) -> None:
        name, count = type_.scalars[0].text, len(type_.scalars)
        text, end = type_.text if count > 1 else name, offset + count * SIZES[name]
        if action == "set":
            pointer = at.rsplit(" ", 1)
            target = f"{pointer[0]} align {align} {pointer[1]}"
            self.lines.append(f"call void @llvm.memset({target}, i8 33, i32 {end - offset}, i1 0)")
            memory[offset:end] = bytes([33]) * (end - offset)
        elif action == "atomic":
            old = self.emit(f"atomicrmw xchg {at}, i32 {0x21222324} monotonic, align 4")
            self.expect(old, name, bytes(memory[offset:end]), case)
            memory[offset:end] = (0x21222324).to_bytes(4, "little")
        elif action.startswith("store"):
            values, data = zip(*(self.constant(name) for _ in range(count)), strict=True)
            value = f"{text} <{', '.join(values)}>" if count > 1 else values[0]
            self.lines.append(f"{action} {value}, {at}, align {align}")
            memory[offset:end] = b"".join(data)
        else:
            value = self.emit(f"{action} {text}, {at}, align {align}")
            for i, it in enumerate(type_.scalars):
                part = self.emit(f"extractelement {text} {value}, i32 {i}") if count > 1 else value
                self.expect(part, name, bytes(memory[offset + it.offset :][: SIZES[name]]), case)

    def text(self) -> str:
        bind = f"call {WORDS} @llvm.spv.resource.handlefrombinding(i32 0"
        return "\n".join(
            [
                'target datalayout = "e-i64:64"',
                'target triple = "spirv-unknown-vulkan1.3-compute"',
                '@in = private constant [3 x i8] c"in\\00"',
                '@out = private constant [4 x i8] c"out\\00"',
                *self.globals,
                'define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {',
                *self.variables,
                f"%in = {bind}, i32 0, i32 1, i32 0, ptr @in)",
                f"%out = {bind}, i32 1, i32 1, i32 0, ptr @out)",
                *self.lines,
                "ret void\n}\n",
            ]
        )


def check(seed: int, subcommand: str, module: Path) -> list[str]:
    shader = Shader(random.Random(seed))
    shader.expect(shader.unknown(seed), "i32", seed.to_bytes(4, "little"), "the seed")
    for kind in SPACES:
        shader.add_case(kind)
    module.write_text(shader.text())
    flags = [f"--set=in={','.join(map(hex, shader.inputs))}", f"--set=out=0*{len(shader.outputs)}"]
    faults = []
    for level in ["-O0", "-O3"]:
        command = [
            "weft",
            subcommand,
            str(module),
            level,
            "-fvk-use-gl-layout",
            *flags,
            *shader.flags,
        ]
        run = subprocess.run(command, capture_output=True, text=True)
        printed = re.search(r"^out = (.*)", run.stdout, re.M)
        if run.returncode != 0 or printed is None:
            faults.append(f"seed {seed} {level}: {run.stderr[:1000]}")
            continue
        got = []
        for item in printed[1].split(","):
            word, _, count = item.partition("*")
            got += [int(word, 0)] * int(count or 1)
        pairs = zip(shader.outputs, got, strict=True)
        wrong = {case for (wanted, case), word in pairs if word != wanted}
        faults += [f"seed {seed} {level}: {case}" for case in sorted(wrong)]
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--run", default="sim", choices=["sim", "run"], help="weft's subcommand")
    parser.add_argument("--keep", type=Path, help="a folder for the last module")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        module = (options.keep or Path(scratch)) / "offsets.ll"
        seeds = range(options.seed, options.seed + options.count)
        faults = [fault for seed in seeds for fault in check(seed, options.run, module)]
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
