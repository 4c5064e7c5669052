"""Runs printed LLVM IR on a wave of lanes, by the one rule of docs/control-flow.md.

A block runs once for each iteration of the convergence regions around it, with all the lanes that
reach it. This shares no code with weft, and knows only the integer instructions that the random
programs come to.
"""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

Graph = dict[str, list[str]]

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
}
# The programs compare nothing as signed that is negative.
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
FLAGS = re.compile(r"\b(nuw|nsw|nneg|exact|disjoint|samesign|noundef|spir_func) |, !.*| *;.*")
OPERAND = re.compile(r"%[\w.]+|(?<![\w.#])(?:-?\d+|true|false|poison|undef)\b")
TOKEN_USE = re.compile(r' \[ "convergencectrl"\(token (%[\w.]+)\) \]')
WAVE_SUM = re.compile(r"@(llvm\.spv\.wave\.reduce\.sum|spirv\.OpGroupNonUniformIAdd)")


def reverse_postorder(graph: Graph, entry: str) -> list[str]:
    order, seen, path = [], {entry}, [(entry, iter(graph[entry]))]
    while path:
        block = next((to for to in path[-1][1] if to not in seen), None)
        if block is None:
            order.append(path.pop()[0])
        else:
            seen.add(block)
            path.append((block, iter(graph[block])))
    return order[::-1]


def predecessors(graph: Graph, order: list[str]) -> Graph:
    sources: Graph = {block: [] for block in order}
    for block in order:
        for to in graph[block]:
            sources[to].append(block)
    return sources


def dominators(sources: Graph, order: list[str]) -> dict[str, set[str]]:
    above = {order[0]: {order[0]}}
    for _ in range(len(order)):
        before = dict(above)
        for block in order[1:]:
            above[block] = set.intersection(*(above[b] for b in sources[block] if b in above))
            above[block].add(block)
        if above == before:
            break
    return above


def walk_back(sources: Graph, header: str, starts: Iterable[str]) -> set[str]:
    """The blocks on the way from `header` to any of `starts`."""
    found, work = {header}, list(starts)
    while work:
        if (block := work.pop()) not in found:
            found.add(block)
            work += sources[block]
    return found


@dataclass
class Block:
    lines: list[str] = field(default_factory=list)
    tokens: set[str] = field(default_factory=set)  # that it uses
    makes: str = ""  # its loop token
    label: str = ""  # by which phis know it


def parse(text: str, name: str) -> tuple[str, dict[str, Block]]:
    """The parameter and the blocks of a function, cut where a block leaves a region."""
    found = re.search(
        rf"^define [^\n]*@{name}\(i32 [^%]*(%[\w.]+)\).*?\n(.*?)^}}", text, re.M | re.S
    )
    assert found, f"no function {name}"
    body = re.sub(r"\n +(i\d+ -?\d+, label|\])", r" \1", found[2])
    label = key = "%" + str(int(found[1] == "%0"))
    blocks: dict[str, Block] = {}
    current = ""
    for line in filter(None, (FLAGS.sub("", line).strip() for line in body.splitlines())):
        if line.endswith(":"):
            label = key = "%" + line[:-1]
            current = ""
            continue
        use = TOKEN_USE.search(line)
        makes_token = "@llvm.experimental.convergence." in line
        if use and not makes_token and current not in ("", use[1]):
            blocks[key].lines.append(f"br label {key}.left")
            key += ".left"
        block = blocks.setdefault(key, Block(label=label))
        if use:
            block.tokens.add(current := use[1])
        if makes_token:
            block.makes = current = line.split()[0]
        elif "blockaddress" not in line:
            block.lines.append(TOKEN_USE.sub("", line))
    return found[1], blocks


@dataclass
class Lane:
    values: dict[str, int]
    block: str
    came_from: str = ""
    trips: dict[str, int] = field(default_factory=dict)
    result: int | None = None

    def operands(self, text: str) -> list[int]:
        words = {"true": 1, "false": 0, "poison": 0xBAD, "undef": 0xBAD}
        return [
            self.values[word] if word[0] == "%" else int(words.get(word, word)) % 2**32
            for word in OPERAND.findall(text)
        ]

    def compute(self, text: str) -> int:
        opcode, word, *_ = text.split()
        values = self.operands(text)
        if opcode == "icmp":
            return int(COMPARISONS[word[-2:]](*values))
        if opcode == "select":
            return values[1] if values[0] else values[2]
        if opcode in ("zext", "freeze"):
            return values[0]
        return OPERATORS[opcode](*values) % (1 << int(word[1:]))

    def branch(self, text: str) -> str:
        labels: list[str] = re.findall(r"label (%[\w.]+)", text)
        values = self.operands(re.sub(r"label %[\w.]+", "", text))
        if text.startswith("br"):
            return labels[1] if values and not values[0] else labels[0]
        return labels[values.index(values[0], 1)] if values[0] in values[1:] else labels[0]


def run_block(block: Block, lanes: list[Lane]) -> None:
    phis = [line for line in block.lines if " = phi " in line]
    for lane in lanes:
        pattern = re.compile(rf"\[ (\S+), {re.escape(lane.came_from)} \]")
        lane.values |= {
            line.split()[0]: lane.operands(pattern.findall(line)[0])[0] for line in phis
        }
    for line in block.lines[len(phis) : -1]:
        if "@hlsl.leave_loop" in line:  # only its token counts
            continue
        name, _, text = line.partition(" = ")
        if WAVE_SUM.search(text):
            total = sum(lane.operands(text.rpartition("(")[2])[-1] for lane in lanes) % 2**32
        for lane in lanes:
            lane.values[name] = total if WAVE_SUM.search(text) else lane.compute(text)


def run(text: str, name: str, arguments: list[int]) -> list[int]:
    """What `i32 @name(i32)` returns in each lane."""
    parameter, blocks = parse(text, name)
    graph = {key: re.findall(r"label (%[\w.]+)", block.lines[-1]) for key, block in blocks.items()}
    order = reverse_postorder(graph, next(iter(blocks)))
    number = {block: index for index, block in enumerate(order)}
    sources = predecessors(graph, order)
    above = dominators(sources, order)
    around: Graph = {block: [] for block in order}
    regions: dict[str, set[str]] = {}
    for header in reversed(order):
        if latches := [block for block in sources[header] if header in above[block]]:
            users = [block for block in order if blocks[header].makes in blocks[block].tokens]
            region = walk_back(sources, header, latches + users)
            regions[header] = region.union(*(regions[inner] for inner in region & regions.keys()))
            for block in regions[header]:
                around[block].insert(0, header)

    def turn(lane: Lane) -> list[int]:
        loops = [(number[header], lane.trips[header]) for header in around[lane.block]]
        return [*(n for loop in loops for n in loop), number[lane.block]]

    lanes = [Lane({parameter: argument}, order[0]) for argument in arguments]
    while running := [lane for lane in lanes if lane.result is None]:
        first = min(map(turn, running))
        together = [lane for lane in running if turn(lane) == first]
        key = together[0].block
        run_block(blocks[key], together)
        for lane in together:
            if (last := blocks[key].lines[-1]).startswith("ret"):
                lane.result = lane.operands(last)[0]
                continue
            lane.came_from, lane.block = blocks[key].label, lane.branch(last)
            repeats = lane.block in around[key]
            lane.trips[lane.block] = lane.trips[lane.block] + 1 if repeats else 0
    return [lane.result or 0 for lane in lanes]
