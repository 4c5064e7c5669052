"""Damages shaders at random and compiles them. Takes their flags from their first RUN line."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOKEN = re.compile(r"//[^\n]*|\w+|\S")


def damage(text, rng):
    """Cuts the text off, or deletes, doubles or swaps tokens."""
    spans = [m.span() for m in TOKEN.finditer(text) if not m[0].startswith("//")]
    (a, b), (c, d) = sorted(rng.sample(spans, 2))
    return rng.choice(
        [
            text[:a],
            text[:a] + text[b:],
            text[:b] + " " + text[a:],
            text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:],
            text[:a] + text[c:d] + text[b:],
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40, help="for each shader")
    parser.add_argument("shaders", type=Path, nargs="+")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    failures = 0
    with tempfile.TemporaryDirectory() as work:
        damaged = Path(work, "damaged.hlsl")
        for shader in options.shaders:
            text = shader.read_text()
            run = re.search(r"RUN:.*", text)[0]
            flags = " ".join(re.findall(r"-T \S+|-HV \S+|-enable-16bit-types", run)).split()
            for _ in range(options.count):
                damaged.write_text(damage(text, rng))
                command = ["weft", *flags, "-I", shader.parent, damaged, "-Fo", Path(work, "out")]
                done = subprocess.run(command, capture_output=True, text=True, timeout=60)
                is_located = re.search(r":\d+:\d+: error: ", done.stderr)
                is_invalid = "SPIR-V is invalid" in done.stderr
                if done.returncode != 0 and (done.returncode != 1 or not is_located or is_invalid):
                    failures += 1
                    print(f"status {done.returncode}:\n{done.stderr}\n{damaged.read_text()}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
