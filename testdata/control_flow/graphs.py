"""Random control-flow graphs as LLVM IR: `i32 @f(i32 %x)` hashes the path that a lane takes.

Each block spends one unit of a lane's fuel, and a lane without any only goes forward, so it ends.
With waves, a block also hashes which lanes run it, and some exits stay in their loop's region.
"""

import random

from testdata.control_flow import lanes

HEAD = """\
target triple = "spirv-unknown-unknown"
declare i32 @llvm.spv.wave.reduce.sum.i32(i32)
"""
STATE = ("h", "a", "b", "fuel")
MAX_FUEL = 60


def random_edges(
    rng: random.Random, size: int, reducible: bool
) -> tuple[lanes.Graph, dict[str, str]]:
    """Each block's successors, of which the first is a later one, and its immediate dominator."""
    names = [f"n{index}" for index in range(size)]
    reach, fan = rng.choice((2, 4, 9)), rng.choice((0.0, 0.1, 0.3))
    targets: list[list[int]] = [[] for _ in names]
    parent = [0] * size
    reached = {0}
    for index in range(size - 1):
        if index + 1 in reached and rng.random() < 0.06:
            continue  # it returns
        count = rng.randint(3, 5) if rng.random() < fan else rng.choice((1, 2, 2))
        targets[index] = [min(size - 1, index + rng.randint(1, reach)) for _ in range(count)]
        if index + 1 not in reached:
            targets[index][0] = index + 1
        for to in targets[index]:
            a, b = index, parent[to] if to in reached else index
            while a != b:
                a, b = min(a, b), parent[max(a, b)]
            parent[to] = a
            reached.add(to)
    for index in range(1, size):
        if targets[index] and rng.random() < 0.25:
            to = index
            for _ in range(rng.randrange(3)):
                to = (parent[to] if reducible else to - rng.randint(0, 3)) or to
            targets[index].append(max(1, to))
    graph = {name: [names[to] for to in tos] for name, tos in zip(names, targets, strict=True)}
    # An edge into the middle of a cycle changes the dominators.
    return graph, {names[i]: names[parent[i] if reducible else 0] for i in range(size)}


def assign_tokens(rng: random.Random, graph: lanes.Graph) -> tuple[dict[str, str], dict[str, str]]:
    """The header of each block's region, and of the region around each header."""
    order = list(graph)
    sources = lanes.predecessors(graph, order)
    region, outer = dict.fromkeys(order, order[0]), {}
    for index, header in enumerate(order):
        if latches := [block for block in sources[header] if int(block[1:]) >= index]:
            outer[header] = region[header]
            region |= dict.fromkeys(lanes.walk_back(sources, header, latches), header)
    for block in order[1:]:
        left, *others = {region[source] for source in sources[block]}
        if (
            block not in outer
            and not others
            and outer.get(left) == region[block]
            and rng.random() < 0.4
        ):
            region[block] = left
    return region, outer


def terminator(rng: random.Random, name: str, targets: list[str]) -> list[str]:
    if not targets:
        return [f"%r.{name} = xor i32 %h.{name}, %b.{name}", f"ret i32 %r.{name}"]
    if len(targets) == 1:
        return [f"br label %{targets[0]}"]
    lines = [
        f"%alive.{name} = icmp ult i32 %fuel.{name}, {MAX_FUEL}",
        f"%high.{name} = lshr i32 %h.{name}, {rng.randint(12, 28)}",
        f"%bits.{name} = and i32 %high.{name}, {1 if len(targets) == 2 else 7}",
        f"%way.{name} = select i1 %alive.{name}, i32 %bits.{name}, i32 0",
    ]
    if len(targets) == 2:
        test, (first, second) = rng.choice((("eq", targets), ("ne", targets[::-1])))
        lines.append(f"%test.{name} = icmp {test} i32 %way.{name}, 0")
        return [*lines, f"br i1 %test.{name}, label %{first}, label %{second}"]
    cases = " ".join(f"i32 {index}, label %{to}" for index, to in enumerate(targets[:-1]))
    return [*lines, f"switch i32 %way.{name}, label %{targets[-1]} [ {cases} ]"]


def generate(seed: int, size: int, reducible: bool, waves: bool) -> str:
    """Waves need a reducible graph: in any other, no rule says which lanes meet."""
    rng = random.Random(seed)
    graph, dominator = random_edges(rng, size, reducible)
    sources = lanes.predecessors(graph, list(graph))
    region, outer = assign_tokens(rng, graph) if waves else ({}, {})
    density = rng.choice((0.2, 0.5, 1.0))
    empty = {name for name in list(graph)[1:] if len(graph[name]) == 1 and rng.random() < 0.3}
    text = [HEAD, "define i32 @f(i32 %x) convergent {"]
    for name, targets in graph.items():
        lines = []
        # `a` and `b` swap on every edge, so their phis feed each other.
        before = dict(zip(STATE, ("%x", "1", "2", "0"), strict=True))
        for value, origin in (
            zip(STATE, ("h", "b", "a", "fuel"), strict=True) if sources[name] else ()
        ):
            before[value] = f"%{value}.{name}" + ("" if name in empty or value in "ab" else ".in")
            edges = ", ".join(f"[ %{origin}.{source}, %{source} ]" for source in sources[name])
            lines.append(f"{before[value]} = phi i32 {edges}")
        if not sources[name]:
            lines += [f"%a.{name} = add i32 %x, 1", f"%b.{name} = xor i32 %x, 5"]
        if waves and region[name] == name:
            bundle = f' [ "convergencectrl"(token %t.{outer[name]}) ]' if name in outer else ""
            kind = "loop" if name in outer else "entry"
            lines.append(f"%t.{name} = call token @llvm.experimental.convergence.{kind}(){bundle}")
        if name not in empty:
            far = f"%h.{dominator[name]}" if sources[name] and rng.random() < 0.4 else f"%a.{name}"
            lines.append(f"%mix.{name} = add i32 {before['h']}, {far}")
            mixed = f"%mix.{name}"
            if waves and rng.random() < density:
                bundle = f'[ "convergencectrl"(token %t.{region[name]}) ]'
                lines.append(f"%w.{name} = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %x) {bundle}")
                lines.append(f"%met.{name} = xor i32 {mixed}, %w.{name}")
                mixed = f"%met.{name}"
            lines.append(f"%h.{name} = mul i32 {mixed}, {rng.getrandbits(31) | 1}")
            lines.append(f"%fuel.{name} = add i32 {before['fuel']}, 1")
        text += [f"{name}:", *(f"  {line}" for line in lines + terminator(rng, name, targets))]
    return "\n".join([*text, "}\n"])
