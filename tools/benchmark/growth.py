"""Measures how weft's time, memory and output grow with ten times the control flow.

Each program is compiled with -Vd at two sizes. The smaller output is validated once, outside the
timing; the validator can take minutes on a larger one. The status is 1 if any grows by more than
the limits.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from testdata.control_flow import graphs, shaders
from tools.benchmark.benchmark import Cost, measure

MOST_TIME, MOST_MEMORY, MOST_OUTPUT = 15, 15, 12
MIX = "h = h * 31 + WaveActiveSum(x);"


def test(n: int) -> str:
    return f"(h + {n}) * x > {n * 429497 % 2**32}u"


def function(body: str, before: str = "") -> str:
    return f"{before}\nexport uint f(uint x) {{\nuint h = x;\n{body}\nreturn h;\n}}\n"


def each(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count)))


def in_loop(body: str) -> str:
    return f"for (uint i = 0; i < x; ++i) {{\n{body}\n}}"


def nest(depth: int, opening: Callable[[int], str]) -> str:
    return function(each(depth, opening) + f"{MIX} }}\n" * depth)


def inlined(body: str) -> str:
    return function(
        f"h = g(x, h); {MIX}", f"static uint g(uint x, uint h) {{\n{body}\nreturn h; }}"
    )


def statements(count: int) -> str:
    """In calls, so that no `return` makes the rest dead."""
    generator = shaders.Generator(1)
    calls = each(max(1, count // 25), lambda _: generator.call(shaders.Scope(), 25).text)
    return function(calls, "".join(generator.functions))


def functions(count: int) -> str:
    """Each is called once."""
    bodies = each(count, lambda k: f"static uint g{k}(uint x, uint h) {{ return h * {k} + x; }}")
    return function(each(count, lambda k: f"h = g{k}(x, h);"), bodies)


def table(count: int) -> str:
    numbers = ", ".join(str(k * k % 65521) for k in range(count))
    return function("h += kTable[x];", f"static const uint kTable[] = {{{numbers}}};")


def textures(count: int) -> str:
    """Ten of them for each trip of the outer loop."""
    declaration = f"Buffer<uint> Tables[{count}][10];"
    loops = f"[unroll] for (uint i = 0; i < {count}; ++i) [unroll] for (uint j = 0; j < 10; ++j)"
    return function(f"{loops} h = h * 31 + Tables[i][j][h];", declaration)


def ladder(count: int) -> str:
    """Each block leads to the next two, so all are joins that the entry dominates."""
    blocks = [graphs.HEAD, "define i32 @f(i32 %h0) {", "b0: br label %b1"]
    for n in range(1, count + 3):
        edges = [f"[ %h{m}, %b{m} ]" for m in (n - 2, n - 1) if 0 < m <= count or m == n - 1 == 0]
        blocks += [f"b{n}:", f"%in{n} = phi i32 {', '.join(edges)}", f"%h{n} = mul i32 %in{n}, 31"]
        branch = f"%c{n} = icmp ult i32 %h{n}, {n}\nbr i1 %c{n}, label %b{n + 1}, label %b{n + 2}"
        blocks.append(branch if n <= count else f"ret i32 %h{n}")
    return "\n".join([*blocks, "}"])


# The smaller size of each program, and how to make it.
PROGRAMS: dict[str, tuple[int, Callable[[int], str]]] = {
    "reducible graph": (1000, lambda n: graphs.generate(1, n, reducible=True, waves=True)),
    "irreducible graph": (1000, lambda n: graphs.generate(1, n, reducible=False, waves=False)),
    "ladder": (1000, ladder),
    "statements": (1000, statements),
    "nested ifs": (20, lambda n: nest(n, lambda k: f"if ({test(k)}) {{")),
    "nested loops": (20, lambda n: nest(n, lambda k: f"while ({test(k)}) {{")),
    "else ifs": (50, lambda n: function(each(n, lambda k: f"if ({test(k)}) {MIX} else") + " ++h;")),
    "cases": (
        100,
        lambda n: function(f"switch (x) {{ {each(n, lambda k: f'case {k}: {MIX} break;')} }}"),
    ),
    "cases that fall through": (
        100,
        lambda n: function(f"switch (x) {{ {each(n, lambda k: f'case {k}: {MIX}')} }}"),
    ),
    "diamonds in a loop": (
        200,
        lambda n: function(in_loop(each(n, lambda k: f"if ({test(k)}) {MIX} else ++h;"))),
    ),
    "breaks": (
        200,
        lambda n: function(in_loop(each(n, lambda k: f"if ({test(k)}) {{ {MIX} break; }}"))),
    ),
    "early returns": (200, lambda n: inlined(each(n, lambda k: f"if ({test(k)}) return h; {MIX}"))),
    "returns from loops": (
        200,
        lambda n: inlined(each(n, lambda k: in_loop(f"if ({test(k)}) return h; {MIX}"))),
    ),
    "terms of a sum": (
        5000,
        lambda n: function(f"h += {' + '.join(f'(x ^ {k})' for k in range(n))};"),
    ),
    "functions": (1000, functions),
    "elements of a constant array": (6000, table),
    "unrolled over resources": (20, textures),
    "unrolled trips": (
        100,
        lambda n: function(
            f"[unroll] for (uint i = 0; i < {n}; ++i) {{ if (h > x + i) break; {MIX} }}"
        ),
    ),
}


def write(name: str, size: int, folder: Path) -> Path:
    text = PROGRAMS[name][1](size)
    source = folder / ("f.ll" if text.startswith(graphs.HEAD) else "f.hlsl")
    source.write_text(text)
    return source


def cost_of(weft: str, name: str, size: int, runs: int, validate: bool, folder: Path) -> Cost:
    # A program's peak memory is at least its parent's, so this process stays small.
    with multiprocessing.Pool(1) as pool:
        source = pool.apply(write, (name, size, folder))
    output = folder / "f.spv"
    profile = ["-T", "lib_6_6", "--target=spirv-unknown-unknown"] if source.suffix != ".ll" else []
    command = [weft, *profile, "-Fo", str(output), str(source)]
    subprocess.run(command if validate else [*command, "-Vd"], check=True)
    return min(filter(None, (measure([*command, "-Vd"], folder, output) for _ in range(runs))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help=f"some of: {', '.join(PROGRAMS)}")
    parser.add_argument("--weft", default="weft")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    parser.add_argument("--validate", action="store_true", help="the larger outputs too")
    parser.add_argument("--scale", type=float, default=1.0, help="of the sizes; below 1, no limits")
    options = parser.parse_args()
    print("| program | size | ms | time | memory | output |\n|---|---|---|---|---|---|")
    within_limits = True
    with tempfile.TemporaryDirectory() as folder:
        for name in options.programs or PROGRAMS:
            size = max(2, round(PROGRAMS[name][0] * options.scale))
            small, large = (
                cost_of(
                    options.weft, name, n, options.runs, n == size or options.validate, Path(folder)
                )
                for n in (size, 10 * size)
            )
            time = large.milliseconds / max(small.milliseconds, 0.1)
            memory, output = large.megabytes / small.megabytes, large.size / small.size
            print(
                f"| {name} | {size:,} to {10 * size:,} | {small.milliseconds:.0f} to "
                f"{large.milliseconds:.0f} | {time:.1f}x | {memory:.1f}x | {output:.1f}x |",
                flush=True,
            )
            within_limits &= time <= MOST_TIME and memory <= MOST_MEMORY and output <= MOST_OUTPUT
    return int(options.scale >= 1 and not within_limits)


if __name__ == "__main__":
    sys.exit(main())
