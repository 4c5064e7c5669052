"""Checks that a block belongs to the iteration that the source puts it in, on random loops.

The blocks before a jump hold no wave operation, but what else shows where they run:
- an atomic operation or a store, whose effect the next iteration reads;
- a descriptor chosen by a value that is uniform only within the iteration, which `weft sim` reports
  if it runs with lanes of several iterations.
"""

import argparse
import operator
import random
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from testdata.control_flow import shaders
from testdata.control_flow.shaders import Lanes, Scope, Statement, Wave, jump, sequence

WAVE = 8
MARKS = 256  # at least one for each name in a shader
FLAGS = ["-spirv", "-T", "cs_6_5", "-fspv-target-env=vulkan1.3", "-no-warnings"]
FLAGS += ["-fspv-enable-maximal-reconvergence"]

PROLOGUE = f"""
struct Row {{ uint4 words[2]; }};
StructuredBuffer<uint> In, Tables[4];
Texture2D<uint> Images[4];
ConstantBuffer<Row> Rows[4];
RWStructuredBuffer<uint> Out;
globallycoherent RWStructuredBuffer<uint> Marks;
groupshared uint Tile[{MARKS}];
uint Second(Row row, uint x) {{ return row.words[x & 1].y; }}
"""
EPILOGUE = f"""
[numthreads({WAVE}, 1, 1)] void main(uint t : SV_GroupIndex) {{
  for (uint n = t; n < {MARKS}; n += {WAVE}) Tile[n] = 0;
  GroupMemoryBarrierWithGroupSync();
  Out[t] = f(In[t]);
}}
"""

# Reads through a descriptor. Each gives 10 more than its index.
READS = ("Tables[{}][0]", "Images[{}].Load(0)", "Rows[{}].words[x & 1].x", "Second(Rows[{}], x)")
CONTENTS = [
    f"{name}[{n}]={form.format(10 + n)}"
    for name, form in (("Tables", "{}"), ("Images", "1x1:{}*4"), ("Rows", "{}*8"))
    for n in range(4)
]


class Mark(NamedTuple):
    """How lanes that leave a loop say so. Within an iteration, their order does not matter."""

    array: str
    pattern: str  # of the place and the value
    combine: Callable[[int, int], int]


WAYS_TO_MARK = (
    Mark("Marks", "InterlockedAdd({}, {});", operator.add),
    Mark("Tile", "InterlockedAdd({}, {});", operator.add),
    Mark("Marks", "InterlockedXor({}, {});", operator.xor),
    Mark("Tile", "{} = {};", lambda _, value: value),
)

# Ways to write a loop with one exit, each of its counter, head, test, exit block and body.
LOOPS = (
    "for (uint {0} = 0;; ++{0}) {{\n{1}\nif ({2}) {{\n{3}\n}}\n{4}\n}}",
    "for (uint {0} = 0;; ++{0}) {{\n{1}\nif (!({2})) {{\n{4}\ncontinue;\n}}\n{3}\n}}",
    "for (uint {0} = 0; true; ++{0}) {{\n{1}\nif ({2}) {{\n{3}\n}} else {{\n{4}\n}}\n}}",
)
WATERFALLS = (
    "for (;;) {{\n{0}\nif ({1}) {{\n{2}\nbreak;\n}}\n}}",
    "while (true) {{\n{0}\nif (!({1})) continue;\n{2}\nbreak;\n}}",
    "for (bool done = false; !done;) {{\n{0}\nif ({1}) {{\n{2}\ndone = true;\n}}\n}}",
    "do {{\n{0}\n[branch] if ({1}) {{\n{2}\nbreak;\n}}\n}} while (true);",
)


def mixing(text: str, addend: Callable[[Wave, int], int]) -> Statement:
    """A statement that mixes something into each lane's `h`."""

    def run(wave: Wave, lanes: Lanes) -> Lanes:
        for lane in lanes:
            wave.h[lane] = (wave.h[lane] * 31 + addend(wave, lane)) % 2**32
        return lanes

    return Statement(text, run)


class Generator(shaders.Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.density = self.rng.choice((0.0, 0.0, 0.3))
        self.marks: dict[str, Mark] = {}  # by the counter of the loop that reads them

    def mark(self, counter: str) -> Statement:
        array, pattern, combine = self.marks[counter]

        def run(wave: Wave, lanes: Lanes) -> Lanes:
            for _ in lanes:
                old = wave.memory.get(counter, 0)
                wave.memory[counter] = combine(old, wave.counters[counter] + 1)
            return lanes

        return Statement(pattern.format(f"{array}[{counter[1:]}]", f"{counter} + 1"), run)

    def read(self, counter: str) -> Statement:
        text = f"h = h * 31 + {self.rng.choice(READS).format(counter)};"
        return mixing(text, lambda wave, _: 10 + wave.counters[counter])

    def leave(self, scope: Scope, kind: str) -> Statement:
        deeds = [self.read(counter) for counter in scope.counters]
        deeds += [self.mark(counter) for counter in scope.counters if counter in self.marks]
        chosen = self.rng.sample(deeds, min(len(deeds), self.rng.randint(1, 2)))
        return sequence([*chosen, jump(kind)])

    def switch(self, scope: Scope, size: int) -> Statement:
        """Lanes of two cases need not meet in one, so a waterfall takes a switch's turn."""
        key, first = self.bits(scope, 3), self.name("first")
        loop = self.rng.choice(WATERFALLS).format(
            f"uint {first} = WaveReadLaneFirst({key.text});",
            f"{first} == {key.text}",
            f"h = h * 31 + {self.rng.choice(READS).format(first)};",
        )
        served = mixing(loop, lambda wave, lane: 10 + key.value(wave, lane))
        return sequence([served, self.block(scope, size)])

    def loop(self, scope: Scope, size: int) -> Statement:
        if self.rng.random() < 0.2:
            return super().loop(scope, size)
        counter, bound = self.name("i"), self.bits(scope, 3)
        self.marks[counter] = self.rng.choice(WAYS_TO_MARK)
        place = f"{self.marks[counter].array}[{counter[1:]}]"
        head = mixing(
            f"uint seen;\nInterlockedOr({place}, 0, seen);\nh = h * 31 + seen;",
            lambda wave, _: wave.memory.get(counter, 0),
        )
        jumps = self.rng.choice((("continue",), ("return", "break", "continue")))
        inner = Scope((*scope.counters, counter), jumps, scope.depth)
        exit_ = self.leave(
            replace(inner, counters=(counter,)), self.rng.choice(("break", "break", "return"))
        )
        body = self.block(inner, size)

        def iterate(wave: Wave, lanes: Lanes) -> Lanes:
            for trip in range(4):
                wave.counters[counter] = trip
                leaving = {n for n in head.run(wave, lanes) if trip >= bound.value(wave, n)}
                exit_.run(wave, leaving)
                lanes = wave.catching("continue", lambda: body.run(wave, lanes - leaving))  # noqa: B023
            return lanes

        text = self.rng.choice(LOOPS).format(
            counter, head.text, f"{counter} >= {bound.text}", exit_.text, body.text
        )
        return Statement(
            self.rng.choice(("", "", "[loop] ")) + text,
            lambda wave, lanes: wave.catching("break", lambda: iterate(wave, lanes)),
        )


def problem(seed: int, options: argparse.Namespace) -> str | None:
    generator = Generator(seed)
    body = generator.block(Scope(), generator.rng.randint(2, options.size))
    function = f"uint f(uint x) {{\nuint h = x;\n{body.text}\nreturn h;\n}}"
    source, module = options.folder / f"{seed}.hlsl", options.folder / f"{seed}.spv"
    source.write_text("\n".join([PROLOGUE, *generator.functions, function, EPILOGUE]))

    rng = random.Random(seed)
    x = [rng.getrandbits(32) for _ in range(WAVE)]
    wave = Wave(x, list(x))
    body.run(wave, set(range(WAVE)))
    inputs, outputs = (",".join(map(str, numbers)) for numbers in (x, wave.h))
    contents = [*CONTENTS, f"In={inputs}", f"Marks=0*{MARKS}"]
    for level in ("-O0", "-O3"):
        compile_ = [options.compiler, *FLAGS, level, "-fspv-preserve-bindings", source]
        simulate = [
            "weft",
            "sim",
            module,
            "--no-races",
            f"--wave={WAVE}",
            "--expect",
            f"Out={outputs}",
        ]
        simulate += [word for it in contents for word in ("--set", it)]
        for command in ([*compile_, "-Fo", module], simulate):
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                return f"{source} at {level}: {done.stderr[:400]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the programs and their modules")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--size", type=int, default=16, help=f"the most statements, to {MARKS}")
    parser.add_argument("--compiler", default="weft", help="another that takes DXC's flags")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        if found := problem(seed, options):
            failures += 1
            print(found)
    print(f"{options.count - failures} passed, {failures} failed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
