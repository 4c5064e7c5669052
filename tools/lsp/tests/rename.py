# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""A rename keeps the meaning of every shader and permutation, or is refused."""

import unittest

from client import Refused, command
from project import ProjectTest


class Rename(ProjectTest):
    def renamed(self, editor, mark, name):
        changes = editor.at(mark, "rename", newName=name)["changes"]
        return {
            editor.name_of(uri): editor.edited(editor.name_of(uri), it)
            for uri, it in changes.items()
        }

    def test_rename(self):
        editor = self.project()
        self.assertEqual(
            editor.text_of("a.hlsl", editor.at("colour_use", "prepareRename")), "colour"
        )
        old = editor.texts
        self.assertEqual(
            self.renamed(editor, "colour_use", "tint"),
            {
                "a.hlsl": old["a.hlsl"].replace("colour", "tint"),
                "b.hlsl": old["b.hlsl"].replace("l.colour", "l.tint"),
                "h.hlsli": old["h.hlsli"].replace("colour", "tint", 2),
            },
        )
        self.assertIn("h.hlsli:13", editor.hear("window/showMessage")["message"])
        for mark, before in [("Light_use", "Light"), ("SQUARE_use", "SQUARE"), ("Box_use", "Box")]:
            wanted = {it: old[it].replace(before, "Renamed") for it in old if before in old[it]}
            self.assertEqual(self.renamed(editor, mark, "Renamed"), wanted)

    def test_rename_everywhere_that_a_name_stands(self):
        for text in [
            "#ifdef A\n#define Old 1\n#else\n#define Old 2\n#endif\nint a[$x$Old];\n#undef Old",
            "namespace $x$Old { int a; } namespace Old { int b; }\n"
            "using namespace Old; int f() { return Old::a; }",
            "template <typename T> T Old(T t); template <typename T> T $x$Old(T t) { return t; }\n"
            "template <> int Old(int i) { return i; } int f() { return Old(1) + Old<float>(2); }",
            "template <typename T> struct $x$Old;\n"
            "template <typename T> struct Old { static T Get(); };\n"
            "template <typename T> struct Old<T[2]> {};\n"
            "template <> struct Old<bool> {}; Old<int> o;",
            "template <int $x$Old> int f(int a[Old]) { return Old; }",
            "struct $x$Old { static Old Make(); }; typedef Old Same;\n"
            "Old Old::Make() { return (Old)0; }",
            'void $x$Old() {} [patchconstantfunc("Old")] void hull() {}',
        ]:
            editor = self.edit({"a.hlsl": text})
            self.assertEqual(
                self.renamed(editor, "x", "Newer"),
                {"a.hlsl": editor.texts["a.hlsl"].replace("Old", "Newer")},
            )

    def test_renames_that_would_change_the_meaning(self):
        editor = self.project()
        for mark, name, reason in [
            ("inner", "for", "cannot be a name"),
            ("inner", "2x", "cannot be a name"),
            ("outer", "box", "redefinition"),
            ("sin", "sine", "no file of yours"),
            ("made", "other", "a macro or an alias"),
        ]:
            with self.assertRaisesRegex(Refused, reason):
                editor.at(mark, "rename", newName=name)
        editor = self.edit({"a.hlsl": "int $a$a; int f(int $b$b) { return a + b; }"})
        for mark, name in [("a", "b"), ("b", "a")]:
            with self.assertRaisesRegex(Refused, "already means something else"):
                editor.at(mark, "rename", newName=name)

    def test_a_macro_of_a_command_keeps_its_name(self):
        editor = self.shader("#ifndef N\n#define $n$N 1\n#endif", "-T lib_6_3")
        self.assertEqual(len(self.renamed(editor, "n", "M")), 1)
        commands = [command("a.hlsl", ""), command("a.hlsl", "-D N=2")]
        with self.assertRaisesRegex(Refused, "has 'N' in a -D"):
            self.edit({"a.hlsl": "#ifndef N\n#define $n$N 1\n#endif"}, commands=commands).at(
                "n", "rename", newName="M"
            )

    def permuted(self, files):
        """With two commands for each shader, of which the second defines X."""
        shaders = [name for name in files if name.endswith(".hlsl")]
        commands = [command(it, "-T ps_6_0 " + more) for it in shaders for more in ("", "-DX")]
        return self.edit(files, commands=commands)

    def test_what_one_word_means_is_renamed_together(self):
        use = '\n#include "c.h"'
        for files in [
            {"a.hlsl": "#ifdef X\nint Old;\n#else\nint $x$Old;\n#endif\nint f() { return Old; }"},
            {
                "a.hlsl": "int $x$Old;" + use,
                "b.hlsl": "int Old;" + use,
                "c.h": "static int i = Old;",
            },
            {
                "a.hlsl": "#define $x$Old 1" + use,
                "b.hlsl": "#define Old 1" + use,
                "c.h": "#if Old\n#endif",
            },
            {"a.hlsl": "#define GET Old\nvoid f(int $x$Old) { GET; } void g(int Old) { GET; }"},
        ]:
            editor = self.permuted(files | {"apart.hlsl": "#define Old 2\nint i[Old];"})
            wanted = {name: editor.texts[name].replace("Old", "New") for name in files}
            self.assertEqual(self.renamed(editor, "x", "New"), wanted)

    def test_clashes_in_other_shaders_and_permutations(self):
        use = '#include "c.h"\n'
        for files, reason in [
            (
                {"a.hlsl": "int $x$a; int f() {\n#ifdef X\nint b;\n#endif\nreturn a; }"},
                "means something",
            ),
            (
                {"a.hlsl": "int b; int f(int $x$a) {\n#ifdef X\nreturn b;\n#endif\nreturn a; }"},
                "means something",
            ),
            ({"a.hlsl": use, "b.hlsl": use + "int b;", "c.h": "int $x$a;"}, "redefinition"),
            (
                {"a.hlsl": use, "b.hlsl": "#define b 1\n" + use, "c.h": "void f(int $x$a) {}"},
                "error",
            ),
            ({"a.hlsl": "#define $x$a 1\n#if b\n#endif"}, "means something"),
            (
                {"a.hlsl": "#ifdef X\n#define a 1\n#else\nint $x$a;\n#endif\nint i = a;"},
                "another kind",
            ),
        ]:
            with self.assertRaisesRegex(Refused, reason, msg=files):
                self.permuted(files).at("x", "rename", newName="b")
        for name, reason in [("X", "has 'X' in a -D"), ("float4", "cannot be a name")]:
            with self.assertRaisesRegex(Refused, reason):
                self.permuted({"a.hlsl": "int $x$a;"}).at("x", "rename", newName=name)

    def test_what_stays_is_told(self):
        editor = self.permuted(
            {"a.hlsl": "#define $x$N 3\n#define F(N) (N + 1)\n#if 0\nint N;\n#endif"}
        )
        self.assertEqual(
            self.renamed(editor, "x", "M")["a.hlsl"], editor.texts["a.hlsl"].replace("N", "M", 1)
        )
        self.assertTrue(editor.hear("window/showMessage")["message"].endswith("name: a.hlsl:4"))
        editor = self.permuted({"a.hlsl": "float $x$main() : SV_Target { return 0; }"})
        self.renamed(editor, "x", "Shade")
        self.assertIn("needs -E Shade", editor.hear("window/showMessage")["message"])


unittest.main()
