"""Programs that are hard on a compiler in one way each, at any size."""

from collections.abc import Callable

from testdata.control_flow import graphs, shaders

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
