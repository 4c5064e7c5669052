"""Checks that functions in LLVM IR give the same bits in `weft sim` as in LLVM's own `lli`.

Each function that is not internal is a case. It takes and returns numbers or vectors, and is
defined for every input. All cases run on edge values and random ones, as a Vulkan shader and as an
OpenCL kernel, at -O0 and -O3.
"""

import argparse
import random
import re
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

TYPE = r"<\d+ x \w+>|\b(?:i\d+|half|float|double)\b"
FLOAT_FORMATS = {"half": "<e", "float": "<f", "double": "<d"}
FLOATS = [0.0, -0.0, 0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.5, 300.25, float("inf"), float("nan")]


@dataclass(frozen=True)
class Type:
    """A scalar or a vector. In a buffer it takes whole words."""

    text: str

    @property
    def scalar(self) -> str:
        return self.text.strip("<>").split()[-1]

    @property
    def count(self) -> int:
        return int(self.text[1:].split()[0]) if self.text[0] == "<" else 1

    @property
    def width(self) -> int:
        form = FLOAT_FORMATS.get(self.scalar)
        return 8 * struct.calcsize(form) if form else int(self.scalar[1:])

    @property
    def bits(self) -> int:
        return self.count * self.width

    @property
    def words(self) -> int:
        return -(-self.bits // 32)

    def sample(self, rng: random.Random) -> list[int]:
        value = 0
        for _ in range(self.count):
            value = value << self.width | self._sample_scalar(rng) % (1 << self.width)
        return [value >> 32 * i & 0xFFFFFFFF for i in range(self.words)]

    def _sample_scalar(self, rng: random.Random) -> int:
        if form := FLOAT_FORMATS.get(self.scalar):
            return int.from_bytes(struct.pack(form, rng.choice(FLOATS)), "little")
        top = 1 << self.width - 1
        some = rng.getrandbits(self.width)
        return rng.choice(
            [0, 1, -1, 3, top, top - 1, some, some, some >> rng.randrange(self.width)]
        )


@dataclass(frozen=True)
class Case:
    name: str
    result: Type
    parameters: list[Type]


def find_cases(source: str) -> list[Case]:
    source = re.sub(r" range\([^)]*\)", "", source)
    return [
        Case(name, Type(re.findall(TYPE, before)[-1]), [Type(t) for t in re.findall(TYPE, list_)])
        for before, name, list_ in re.findall(r"^define (.*)@([\w.]+)\((.*)\)", source, re.M)
        if "internal" not in before
    ]


def row_function(cases: list[Case], pointer: str) -> str:
    """`@row`, which calls every case on one row of inputs."""
    lines = [f"define internal void @row({pointer} %in, {pointer} %out) {{"]
    read = written = 0
    for case in cases:
        arguments = []
        for type_ in case.parameters:
            v, whole = f"%i{read}", f"i{32 * type_.words}"
            cut = "trunc" if type_.bits % 32 else "bitcast"
            lines += [
                f"{v}.p = getelementptr i32, {pointer} %in, i32 {read}",
                f"{v}.w = load {whole}, {pointer} {v}.p, align 4",
                f"{v}.b = {cut} {whole} {v}.w to i{type_.bits}",
                f"{v} = bitcast i{type_.bits} {v}.b to {type_.text}",
            ]
            arguments.append(f"{type_.text} {v}")
            read += type_.words
        v, type_ = f"%o{written}", case.result
        whole, pad = f"i{32 * type_.words}", "zext" if type_.bits % 32 else "bitcast"
        lines += [
            f"{v} = call {type_.text} @{case.name}({', '.join(arguments)})",
            f"{v}.b = bitcast {type_.text} {v} to i{type_.bits}",
            f"{v}.w = {pad} i{type_.bits} {v}.b to {whole}",
            f"{v}.p = getelementptr i32, {pointer} %out, i32 {written}",
            f"store {whole} {v}.w, {pointer} {v}.p, align 4",
        ]
        written += type_.words
    return "\n".join([*lines, "ret void", "}"])


HOST = """
@in = global [{inputs} x i32] [{values}]
@out = global [{outputs} x i32] zeroinitializer
declare i64 @write(i32, ptr, i64)
define i32 @main() {{
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %from = getelementptr [{read} x i32], ptr @in, i32 %i
  %to = getelementptr [{written} x i32], ptr @out, i32 %i
  call void @row(ptr %from, ptr %to)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, {rows}
  br i1 %more, label %loop, label %done
done:
  %size = mul i64 {outputs}, 4
  call i64 @write(i32 1, ptr @out, i64 %size)
  ret i32 0
}}"""

SHADER = """
@arg0 = private constant [5 x i8] c"arg0\\00"
@arg1 = private constant [5 x i8] c"arg1\\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %in = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @arg0)
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @arg1)
  %read = mul i32 %i, {read}
  %written = mul i32 %i, {written}
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %in, i32 %read)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 %written)
  call void @row(ptr addrspace(11) %from, ptr addrspace(11) %to)
  ret void
}}"""

KERNEL = """
define spir_kernel void @main(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %read = mul i32 %i, {read}
  %written = mul i32 %i, {written}
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %read
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %written
  call void @row(ptr addrspace(1) %from, ptr addrspace(1) %to)
  ret void
}}"""

WORDS = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'

TARGETS = {
    "shader": ("spirv-unknown-vulkan1.3-compute", SHADER.replace("%Words", WORDS), 11),
    "kernel": ("spirv64-unknown-unknown", KERNEL, 1),
}


def differences(
    cases: list[Case], inputs: list[int], got: list[int], wanted: list[int]
) -> list[str]:
    """The first row in which each case differs."""

    def take(words: list[int], type_: Type) -> str:
        return hex(sum(words.pop(0) << 32 * i for i in range(type_.words)))

    inputs, got, wanted = inputs[:], got[:], wanted[:]
    found: dict[str, str] = {}
    while wanted:
        for case in cases:
            arguments = ", ".join(take(inputs, type_) for type_ in case.parameters)
            ours, theirs = take(got, case.result), take(wanted, case.result)
            if ours != theirs:
                found.setdefault(case.name, f"{case.name}({arguments}) is {ours}, not {theirs}")
    return list(found.values())


def compare(source: str, options: argparse.Namespace, folder: Path) -> list[str]:
    cases = [case for case in find_cases(source) if re.search(options.only, case.name)]
    assert cases
    source = re.sub(r'^target triple.*|"target-features"="[^"]*"', "", source, flags=re.M)
    source = re.sub(r"^define (dso_local |internal )?", "define internal ", source, flags=re.M)
    rng = random.Random(options.seed)
    parameters = [type_ for case in cases for type_ in case.parameters]
    inputs = [
        word for _ in range(options.rows) for type_ in parameters for word in type_.sample(rng)
    ]
    written = sum(case.result.words for case in cases)
    sizes = {"read": len(inputs) // options.rows, "written": written, "rows": options.rows}
    outputs = written * options.rows

    values = ", ".join(f"i32 {word}" for word in inputs)
    host = HOST.format(inputs=len(inputs), outputs=outputs, values=values, **sizes)
    (folder / "host.ll").write_text(source + row_function(cases, "ptr") + host)
    lowered = subprocess.check_output(
        ["opt", "-passes=lower-matrix-intrinsics", folder / "host.ll"]
    )
    data = subprocess.check_output(["lli", "-O0"], input=lowered)
    wanted = list(struct.unpack(f"<{outputs}I", data))

    (folder / "flags").write_text(f"--set=arg0={','.join(map(hex, inputs))} --set=arg1=0*{outputs}")
    faults = []
    for target in options.target or TARGETS:
        triple, entry, space = TARGETS[target]
        module = folder / f"{target}.ll"
        row = row_function(cases, f"ptr addrspace({space})")
        module.write_text(f'target triple = "{triple}"\n' + source + row + entry.format(**sizes))
        for level in ["-O0", "-O3"]:
            command = ["weft", options.run, module, level, f"--groups={options.rows}"]
            run = subprocess.run([*command, f"@{folder}/flags"], capture_output=True, text=True)
            printed = re.search(r"^arg1 = (.*)", run.stdout, re.M)
            if run.returncode != 0 or printed is None:
                faults.append(f"{target} {level}: {run.stderr[:1000]}")
                continue
            got = []
            for item in printed[1].split(","):
                word, _, count = item.partition("*")
                got += [int(word, 0) & 0xFFFFFFFF] * int(count or 1)
            faults += [f"{target} {level}: {it}" for it in differences(cases, inputs, got, wanted)]
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", default="", help="the cases whose names match")
    parser.add_argument("--target", action="append", choices=TARGETS)
    parser.add_argument("--run", default="sim", choices=["sim", "run"], help="weft's subcommand")
    parser.add_argument("--rows", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the modules")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        faults = compare(options.file.read_text(), options, options.keep or Path(scratch))
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
