# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Types a shader a character at a time, and asks for everything at each step. The edits after that
get two requests each, unless their number is given.

usage: keystrokes.py [EDITS [SEED [SHADER...]]]
"""

import os
import random
import re
import sys
import unittest
from pathlib import Path

from client import EditorTest, command, point_after

INPUTS = Path(__file__).parent / "Inputs"
EDITS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
SEED = int(sys.argv[2]) if len(sys.argv) > 2 else 1
SHADERS = [Path(it) for it in sys.argv[3:]] or [INPUTS / "typed.hlsl"]

ABOUT_A_DOCUMENT = """codeAction completion declaration definition documentHighlight documentSymbol
hover prepareRename references rename semanticTokens/full signatureHelp typeDefinition"""
METHODS = ["textDocument/" + it for it in ABOUT_A_DOCUMENT.split()] + ["workspace/symbol"]
REQUEST_FAILED = -32803


def keystrokes(rng):
    """Each as an offset, how much it deletes and what it inserts."""
    while True:
        goal = rng.choice(SHADERS).read_text(encoding="utf-8")
        yield from ((at, 0, letter) for at, letter in enumerate(goal))
        # Then pieces are typed anew in the middle of the rest, some with a slip.
        for _ in range(len(goal) // 10):
            start = rng.randrange(len(goal))
            piece = goal[start : start + rng.randrange(1, 40)]
            yield start, len(piece), ""
            for at, letter in enumerate(piece, start):
                if rng.random() < 0.1:
                    yield at, 0, rng.choice("(){}[]<>.,;:#\"'\\/*\n")
                    yield at, 1, ""
                yield at, 0, letter
        yield 0, len(goal), ""


class Typing(EditorTest):
    def ask(self, editor, methods, position):
        params = {
            "textDocument": {"uri": editor.uri("a.hlsl")},
            "position": position,
            "range": {"start": position, "end": position},
            "newName": "renamed",
            "query": "la",
        }
        editor.send(*({"id": it, "method": it, "params": params} for it in methods))
        for method in methods:
            response = editor.response()
            self.assertEqual(response["id"], method)
            if "error" in response and (response["error"]["code"], "ename" in method) != (
                REQUEST_FAILED,
                True,
            ):
                self.fail(f"{response} at {position} in:\n{editor.texts['a.hlsl']}")
        self.assertNotIn("crashed", str(editor.heard), editor.texts["a.hlsl"])
        editor.heard.clear()

    def test_typing(self):
        files = {"a.hlsl": "", "typed.hlsli": (INPUTS / "typed.hlsli").read_text()}
        editor = self.edit(files, commands=[command("a.hlsl", "-T ps_6_6", "weft")])
        text, kilobytes, rng = "", [], random.Random(SEED)
        thorough = EDITS if len(sys.argv) > 1 else len(SHADERS[0].read_text(encoding="utf-8"))
        for step, (at, deleted, inserted) in zip(range(EDITS), keystrokes(rng), strict=False):
            span = {"start": point_after(text[:at]), "end": point_after(text[: at + deleted])}
            editor.texts["a.hlsl"] = text = text[:at] + inserted + text[at + deleted :]
            editor.send_change("a.hlsl", {"range": span, "text": inserted})
            methods = METHODS if step < thorough else rng.sample(METHODS, 2)
            self.ask(editor, methods, point_after(text[: at + len(inserted)]))
            if step in (EDITS // 4, EDITS - 1):
                status = Path(f"/proc/{editor.process.pid}/status").read_text()
                kilobytes.append(int(re.search(r"RssAnon:\s*(\d+)", status)[1]))
        print("kilobytes in use after a quarter of the edits, and after all:", kilobytes)
        # The address sanitizer holds on to what is freed.
        if "ASAN_OPTIONS" not in os.environ:
            self.assertLess(kilobytes[1] - kilobytes[0], 2048)


unittest.main(argv=sys.argv[:1])
