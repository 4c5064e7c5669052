# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""The life of a session, bad messages, and positions."""

import unittest

from client import EditorTest, Refused, point_after


class Protocol(EditorTest):
    def code_of(self, ask):
        with self.assertRaises(Refused) as caught:
            ask()
        return caught.exception.code

    def test_life(self):
        editor = self.launch({"a.hlsl": ""})
        self.assertEqual(self.code_of(lambda: editor.ask("shutdown")), -32002)
        editor.start()
        self.assertEqual(self.code_of(lambda: editor.ask("initialize")), -32600)
        self.assertIsNone(editor.ask("shutdown"))
        self.assertEqual(self.code_of(lambda: editor.about("a.hlsl", "documentSymbol")), -32600)
        editor.notify("exit")
        self.assertEqual(editor.process.wait(), 0)

    def test_exit_without_shutdown(self):
        self.assertEqual(self.launch({}).start().stop(), 1)

    def test_bad_messages_get_errors(self):
        editor = self.edit({"a.hlsl": "float $x$x;"})
        for body, code in [
            (b"{", -32700),
            (b"", -32700),
            (b'"\xff"', -32700),
            (b"[" * 100_000, -32700),
            (b"[]", -32600),
            (b'{"id": 7}', -32600),
            (b'{"id": {}, "method": "shutdown"}', -32600),
            (b'{"id": "s", "method": "textDocument/dance"}', -32601),
            (b'{"id": 8, "method": "textDocument/hover", "params": 3}', -32602),
        ]:
            editor.send_bytes(body)
            self.assertEqual(editor.response()["error"]["code"], code, body[:50])
        for position in [None, {"line": -1, "character": 0}, {"line": "1", "character": 0}]:
            with self.assertRaisesRegex(Refused, "position"):
                editor.about("a.hlsl", "hover", position=position)
        self.assertEqual(self.code_of(lambda: editor.about("no.hlsl", "documentSymbol")), -32602)
        editor.notify("unknown/thing")
        editor.notify("textDocument/didChange", textDocument={"uri": editor.uri("no.hlsl")})
        editor.send_change("a.hlsl", {"range": {}, "text": "y"}, 3)
        self.assertIsNone(editor.about("a.hlsl", "hover", position={"line": 2**40, "character": 9}))
        self.assertIn("float x", editor.hover("x"))

    def test_many_braces_in_a_text(self):
        editor = self.edit({"a.hlsl": "void f() {" + "{}" * 5000 + '} // \\" [['})
        self.assertEqual(editor.problems("a.hlsl"), [])

    def test_a_file_that_is_not_open(self):
        editor = self.launch({"a.hlsl": "int $d$x; int f() { return $u$x; }"}).start()
        self.assertEqual(editor.marks_of(editor.at("u", "definition")), ["d"])

    def test_a_buffer_that_is_no_file(self):
        editor = self.launch({}).start()
        document = {"uri": "untitled:Untitled-1", "version": 1, "text": "int x; int y = x;"}
        editor.notify("textDocument/didOpen", textDocument=document)
        position = {"line": 0, "character": 15}
        [place] = editor.ask("textDocument/definition", textDocument=document, position=position)
        self.assertEqual(place["uri"], document["uri"])

    def test_positions_count_utf16_with_any_line_end(self):
        for end in ["\n", "\r\n", "\r"]:
            text = (
                f"\ufeff/* é😀 */ int $d$x;{end}{end}int f() {{ /* 😀中 */ return $u$x + y; }}{end}"
            )
            editor = self.edit({"a.hlsl": text})
            self.assertEqual(editor.problems("a.hlsl"), [("y", "unknown name 'y'")])
            self.assertEqual(editor.marks_of(editor.at("u", "definition")), ["d"])

            before, after = editor.texts["a.hlsl"].split("y")
            span = {"start": point_after(before), "end": point_after(before + "y")}
            editor.send_change("a.hlsl", {"range": span, "text": "/*😀*/z"})
            editor.remember("a.hlsl", before + "/*😀*/z" + after)
            self.assertEqual(editor.problems("a.hlsl"), [("z", "unknown name 'z'")])

    def test_headers_in_other_encodings(self):
        for encoding in ["utf-8-sig", "utf-16", "cp1252"]:
            editor = self.launch({"a.hlsl": '#include "h.hlsli"\nint f() { return $u$x; }'})
            editor.write("h.hlsli", "// ü\r\n/* é */ int $d$x;\r\n", encoding)
            editor.start().open("a.hlsl")
            self.assertEqual(editor.marks_of(editor.at("u", "definition")), ["d"])
            self.assertIn("int x", editor.hover("u"))

    def test_a_root_behind_a_link(self):
        editor = self.launch(
            {"a.hlsl": '#include "h.h"\nint f() { return $u$x; }', "h.h": "int $d$x;"}
        )
        editor.root = editor.root.with_name("link")
        editor.root.symlink_to("a b%é")
        editor.hello["rootUri"] = editor.root.as_uri()
        editor.start().open("a.hlsl")
        self.assertEqual(editor.marks_of(editor.at("u", "definition")), ["d"])


unittest.main()
