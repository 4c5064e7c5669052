"""Holds reflection JSON against the module's disassembly, and prints it a line to a thing.

Usage: check_reflection.py FILE.json FILE.spv
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

reflection = json.loads(Path(sys.argv[1]).read_text())
assembly = subprocess.check_output(["spirv-dis", "--raw-id", sys.argv[2]], text=True)
ids = {name: id_ for id_, name in re.findall(r'OpName (%\d+) "(.*)"', assembly)}


def decorated(decoration: str) -> dict[str, int]:
    return {
        id_: int(it) for id_, it in re.findall(rf"OpDecorate (%\d+) {decoration} (\d+)", assembly)
    }


def reflected(things: list[dict[str, Any]], key: str) -> dict[str, int]:
    return {ids[thing["name"]]: thing[key] for thing in things if key in thing}


def show(kind: str, thing: dict[str, Any]) -> None:
    print(kind, *(f"{key}={value}" for key, value in thing.items()))


(entry,) = reflection["entry_points"]
stage = entry.pop("inputs") + entry.pop("outputs")
assert reflection["version"] == 1
assert reflection["capabilities"] == re.findall(r"OpCapability (\w+)", assembly)
assert reflection["extensions"] == re.findall(r'OpExtension "(\w+)"', assembly)
assert reflected(reflection["bindings"], "binding") == decorated("Binding")
assert reflected(reflection["bindings"], "set") == decorated("DescriptorSet")
assert reflected(reflection["specialization_constants"], "id") == decorated("SpecId")
assert reflected(stage, "location") == decorated("Location")
offsets = [member["offset"] for struct in reflection["structs"] for member in struct["members"]]
assert sorted(offsets) == sorted(
    map(int, re.findall(r"OpMemberDecorate .* Offset (\d+)", assembly))
)

show("entry", entry)
for variable in stage:
    show("stage", variable)
for key in ("bindings", "push_constants", "specialization_constants"):
    for variable in reflection[key]:
        show(key, variable)
for struct in reflection["structs"]:
    for member in struct["members"]:
        show("member", member)
