#!/usr/bin/env python3
"""Writes compile_commands.json at the repository's root, for clangd and other editors.

Build once first, so that the generated headers exist.
"""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    query = ["aquery", "--output=jsonproto", "--include_artifacts=false"]
    graph = subprocess.check_output(
        [ROOT / "tools/bazel", *query, 'mnemonic("CppCompile", //...)'], cwd=ROOT
    )
    commands = {}
    for action in json.loads(graph)["actions"]:
        arguments = action["arguments"]
        source = arguments[arguments.index("-c") + 1]
        commands[source] = {"directory": str(ROOT), "file": source, "arguments": arguments}
    output = ROOT / "compile_commands.json"
    output.write_text(json.dumps(list(commands.values()), indent=1), encoding="utf-8")
    print(f"wrote {len(commands)} commands to {output}")


if __name__ == "__main__":
    main()
