# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Messages, and their fixes."""

import unittest

from client import EditorTest, command

MAIN = "\nfloat4 main() : SV_Target { return 0; }\n"


class Diagnostics(EditorTest):
    def test_they_follow_the_text(self):
        editor = self.shader("int f() { return nought; }" + MAIN)
        self.assertEqual(editor.problems("a.hlsl"), [("nought", "unknown name 'nought'")])
        editor.change("a.hlsl", "float2 f(float3 v) { return v; }" + MAIN)
        [warning] = editor.diagnostics("a.hlsl")
        self.assertEqual((warning["severity"], warning["code"]), (2, "-Wconversion"))
        editor.notify("textDocument/didClose", textDocument={"uri": editor.uri("a.hlsl")})
        self.assertEqual(editor.hear("textDocument/publishDiagnostics")["diagnostics"], [])

    def test_notes(self):
        text = "int $first$x;\nfloat x;" + MAIN
        can = {"textDocument": {"publishDiagnostics": {"relatedInformation": True}}}
        editor = self.shader(text, capabilities=can)
        [error] = editor.diagnostics("a.hlsl")
        self.assertEqual(error["message"], "redefinition of 'x'")
        self.assertEqual(
            editor.marks_of(it["location"] for it in error["relatedInformation"]), ["first"]
        )
        [(_, message)] = self.shader(text).problems("a.hlsl")
        self.assertEqual(message, "redefinition of 'x'\na.hlsl:1: the previous definition is here")

    def test_one_error_hides_no_other(self):
        lines = ['#include "absent.h"', '#include "gone.h"', "#error stop", "#line 900"]
        lines += ["struct S { void f() { g(1, ; } int $d$late; };"]
        lines += [f"int f{i}() {{ return bad{i}_; }}" for i in range(30)]
        editor = self.shader("\n".join(lines) + "\nint last(S s) { return s.$u$late; }")
        texts = [text for text, _ in editor.problems("a.hlsl")]
        self.assertEqual(texts[:3], ['"absent.h"', '"gone.h"', "error"])
        self.assertEqual(texts[-30:], [f"bad{i}_" for i in range(30)])
        self.assertEqual(editor.marks_of(editor.at("u", "definition")), ["d"])

    def test_what_is_left_open_hides_nothing(self):
        head = "#define F(x) x\nstruct L { float p; };\n"
        rest = "\nfloat g(L l) { return l.$p$p; }\nfloat h() { return qux; }"
        for text in [
            "void f() $at${ if (1) { return;\n}",
            "void f(int a,\n       int b) {\n  if (a) $at${\n    ++a;\n  ++b;\n}",
            "void f(int a) $at${\n  switch (a) {\n  case 1:\n    break;\n  }",
            "namespace n {\nstruct S $at${\n  void m() {}\nint i;\n}",
            "struct S {\n  void m() $at${\n  int i;\n};",
            "template <typename T> void f(T t)\n$at${\n  t.x;",
            "float f() { return F(1$at$; }",
        ]:
            editor = self.edit({"a.hlsl": head + text + rest})
            starts = [it["range"]["start"] for it in editor.diagnostics("a.hlsl")]
            self.assertEqual(starts[:-1], [editor.marks["at"][1]], text)
            self.assertIn("float L::p", editor.hover("p"), text)
            self.assertEqual(editor.complete("p"), ["p"], text)

    def test_a_header_joins_the_shader_that_comes_to_include_it(self):
        editor = self.edit({"h.hlsli": "int f() { return g; }", "a.hlsl": "int g;"}).open("a.hlsl")
        self.assertEqual(len(editor.problems("h.hlsli")), 1)
        editor.change("a.hlsl", 'int g;\n#include "h.hlsli"')
        self.assertEqual(editor.problems("h.hlsli"), [])

    def test_an_unsaved_header_counts(self):
        editor = self.edit(
            {"a.hlsl": '#include "h.h"\nint f() { return kOne; }', "h.h": "int kOne;"}
        )
        self.assertEqual(editor.problems("a.hlsl"), [])
        editor.open("h.h", "int other;")
        self.assertEqual([it[0] for it in editor.problems("a.hlsl")], ["kOne"])
        editor.notify("textDocument/didClose", textDocument={"uri": editor.uri("h.h")})
        self.assertEqual(editor.problems("a.hlsl"), [])

    def test_a_header_appears_on_disk(self):
        editor = self.edit({"a.hlsl": '#include "h.h"'})
        self.assertEqual(len(editor.problems("a.hlsl")), 1)
        editor.write("h.h", "")
        editor.notify("workspace/didChangeWatchedFiles", changes=[])
        self.assertEqual(editor.problems("a.hlsl"), [])

    def test_errors_in_included_files(self):
        files = {
            "a.hlsl": '#include "outer.h"\nint f(float3 v) { return Get(v); }',
            "outer.h": '#include "inner.h"\ntemplate <typename T> int Get(T t) { return t.count; }',
            "inner.h": "\nint a = b;\nint c = d;",
        }
        [first, second] = self.edit(files).problems("a.hlsl")
        self.assertEqual(
            first, ('"outer.h"', "in an included file: unknown name 'b'\ninner.h:2: it is here")
        )
        self.assertEqual(second[0], "Get")

    def test_later_passes(self):
        text = "float4 main(uint i : SV_GroupID) : SV_Target { return i; }"
        editor = self.shader(text)
        [(_, message)] = editor.problems("a.hlsl")
        self.assertIn("SV_GroupID", message)
        editor.change("a.hlsl", " " + text)
        self.assertEqual([it[1] for it in editor.problems("a.hlsl")], [message])
        editor.change("a.hlsl", MAIN)
        self.assertEqual(editor.problems("a.hlsl"), [])
        editor.change("a.hlsl", MAIN.replace("main", "mian"))
        self.assertEqual(editor.problems("a.hlsl"), [])
        self.assertIn("the entry point 'main' is not defined", editor.problems("a.hlsl")[0][1])

    def test_vulkans_rules_are_not_for_a_dxil_build(self):
        text = "Texture2D t;\nfloat4 main() : SV_Target { return GetRenderTargetSampleCount(); }"
        self.assertEqual(len(self.shader(text).problems("a.hlsl")), 1)
        editor = self.edit({"a.hlsl": text}, commands=[command("a.hlsl", "-T ps_6_0")])
        self.assertEqual(editor.problems("a.hlsl"), [])

    def test_fixes(self):
        head = "#define TWICE(x) 2 * x\nstruct S { int colour; int Shade(); }; Texture2D t;\n"
        head += "float f(S s) { "
        for wrong, right in [
            ("return saturat(1.0);", "return saturate(1.0);"),
            ("return s.color;", "return s.colour;"),
            ("return s.Shad();", "return s.Shade();"),
            ("return t.Laod(0).x;", "return t.Load(0).x;"),
            ("flaot x; return 0;", "float x; return 0;"),
            ("int x = 1 // one\nreturn x;", "int x = 1; // one\nreturn x;"),
            ("return TWICE(s.colour)", "return TWICE(s.colour);"),
        ]:
            editor = self.edit({"a.hlsl": head + wrong + " }"})
            [error] = editor.diagnostics("a.hlsl")
            [fix] = editor.about("a.hlsl", "codeAction", range=error["range"], context={})
            edits = fix["edit"]["changes"][editor.uri("a.hlsl")]
            self.assertEqual(editor.edited("a.hlsl", edits), head + right + " }")


unittest.main()
