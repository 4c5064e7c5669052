#!/usr/bin/env python3
"""verify.py FILE [FLAGS]: checks that the front end says just what FILE's comments expect.

    int a = b;  // error: unknown name 'b'
    int a;      // error: redefinition of ...
    // warning: a comment on a line of its own goes with the code above it [-Wflag]

An expectation is a whole error, warning or note, in which "..." stands for any text. A note without
a place goes with the message before it. Any message that is not expected fails the test.

A line `//--- FLAGS` starts a part, which is compiled on its own with those flags, after what stands
before the first part. The profile is lib_6_6 unless a flag names another.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

DIVIDER = "//---"
KINDS = "(?:error|warning|note): "
EXPECTATION = re.compile(f" *// ({KINDS}.*)")
MESSAGE = re.compile(rf"(?:(\S+?):(\d+):\d+: |\S+: )?({KINDS}.*)")

Message = tuple[int, str]  # the line, and the text from its kind on


def parts(lines: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each part's flags and lines. Other parts become blank, so that line numbers hold."""
    starts = [i for i, line in enumerate(lines) if line.startswith(DIVIDER)]
    if not starts:
        yield [], lines
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        flags = lines[start].removeprefix(DIVIDER).split()
        yield flags, lines[: starts[0]] + [""] * (start - starts[0]) + lines[start:end]


def expectations(lines: list[str]) -> Iterator[Message]:
    code = 0
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith("//"):
            code = number
        if match := EXPECTATION.search(line):
            yield code, match[1]


def compile_part(path: Path, flags: list[str], lines: list[str]) -> tuple[int, list[Message]]:
    """The status and the messages. One about another file is on line 0."""
    profile = [] if "-T" in flags else ["-T", "lib_6_6"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, path.name)
        source.write_text(EXPECTATION.sub("", "\n".join(lines)) + "\n", encoding="utf-8")
        command = ["weft", "opt", "-p", "parse-hlsl", "-I", str(path.parent), *profile, *flags]
        done = subprocess.run(
            [*command, str(source), "-o", os.devnull],
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    messages: list[Message] = []
    number = 0
    for match in filter(None, map(MESSAGE.fullmatch, done.stderr.splitlines())):
        if match[1]:
            number = int(match[2]) if match[1] == str(source) else 0
        messages.append((number, match[3]))
    return done.returncode, messages


def faults(path: Path, flags: list[str], lines: list[str]) -> Iterator[Message]:
    status, messages = compile_part(path, flags, lines)
    if status != any(text.startswith("error") for _, text in messages):
        yield len(lines), f"the status is {status}"
    for number, expected in expectations(lines):
        pattern = re.compile(".*".join(map(re.escape, expected.split("..."))))
        found = [m for m in messages if m[0] == number and pattern.fullmatch(m[1])]
        if found:
            messages.remove(found[0])
        else:
            yield number, f"missing {expected}"
    for number, text in messages:
        yield number, f"unexpected {text}"


def main() -> int:
    path = Path(sys.argv[1])
    found = [
        fault
        for flags, lines in parts(path.read_text(encoding="utf-8").splitlines())
        for fault in faults(path, sys.argv[2:] + flags, lines)
    ]
    for number, text in found:
        print(f"{path}:{number}: {text}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
