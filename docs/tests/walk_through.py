"""Follows a page of the manual in the current folder, and fails where it is not true.

A block after `<!-- file: NAME -->` is written to that file. In a `console` block, each `$` line is
run, and the lines after it must appear in what it prints, in order; `...` stands for anything.
A command must succeed unless it ends in `# fails`.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)```", re.DOTALL)


def run(command: str, expected: str) -> None:
    done = subprocess.run(
        ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print(f"$ {command}\n{done.stdout}")
    if (done.returncode != 0) != command.endswith("# fails"):
        sys.exit(f"the command ended with status {done.returncode}")
    printed = iter(done.stdout.splitlines())
    for line in expected.splitlines():
        pattern = ".*".join(re.escape(part) for part in line.strip().split("..."))
        if line != "..." and not any(re.fullmatch(pattern, other.strip()) for other in printed):
            sys.exit(f"the command did not print: {line}")


def main(page: str) -> None:
    for name, language, text in BLOCK.findall(Path(page).read_text()):
        if name:
            Path(name).write_text(text)
        elif language == "console":
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                run(*step.split("\n", 1))


if __name__ == "__main__":
    main(sys.argv[1])
