# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Definitions, references, renaming and symbols."""

import unittest

from client import EditorTest, Refused, command

HEADER = """$file$#pragma once
#define $SQUARE$SQUARE(x) $in_macro$Times(x, x)
#define FIELD(name) float name##_field;
struct $early$Light;
struct $Light$Light { float3 $colour$colour; float $Power$Power(); FIELD(made) };
float $prototype$Times(float a, float b);
float $floats$Times(float a, float b) { return a * b; }
int $ints$Times(int a, int b) { return a * b; }
template <typename $T$T> $T_use$T $Twice$Twice(T $t$t) {
  return $in_template$Times($t_use$t, (T)2);
}
template <typename T> float Unused(T t, Light l) {
  return l.$in_unused$colour.x + t.$dependent$colour;
}
template <typename T> struct $Box$Box { T $held$held; T Get() { return $held_use$held; } };
namespace $ns$ns { enum $Kind$Kind { $kOne$kOne }; }
"""

SHADER = """#include $include$"h.hlsli"
float Light::$Power_body$Power() { return $own_member$colour.x; }
cbuffer Frame { $Light_use$Light $sun$sun; };
float4 main() : SV_Target {
  int $outer$i = $int_call$Times(int(1), int(2));
  { int $inner$i = 3; $inner_use$i++; }
  $Box_use$Box<int> box = { $outer_use$i };
  Box<float> other = { $Twice_int$Twice(i) + $Twice_float$Twice(0.5f) };
#if 0
  $inactive$sun;
#endif
  return $SQUARE_use$SQUARE($sun_use$sun.$colour_use$colour.x) + sun.$Power_use$Power() +
         box.$int_held$held +
         other.$float_held$held + $ns_use$ns::$kOne_use$kOne + sun.$made$made_field + $sin$sin(1.0);
}
"""

OTHER = """#include "h.hlsli"
float4 main(Light l : L) : SV_Target {
#if RED
  return l.$red$colour.r;
#else
  float colour = l.$green$colour.g;
  return colour;
#endif
}
"""


class Navigation(EditorTest):
    def project(self, **settings):
        commands = [command("a.hlsl", "-T ps_6_0")]
        commands += [command("b.hlsl", f"-T ps_6_0 -D RED={red}") for red in (0, 1)]
        files = {"a.hlsl": SHADER, "h.hlsli": HEADER, "b.hlsl": OTHER}
        return self.edit(files, commands=commands, **settings)

    def test_definitions(self):
        editor = self.project()
        self.assertEqual(editor.problems("a.hlsl"), [])
        for use, targets in {
            "include": ["file"],
            "int_call": ["ints"],
            "in_macro": ["floats"],
            "in_template": ["floats", "ints"],
            "prototype": ["floats"],
            "SQUARE_use": ["SQUARE"],
            "sun_use": ["sun"],
            "inactive": ["sun"],
            "colour_use": ["colour"],
            "own_member": ["colour"],
            "in_unused": ["colour"],
            "dependent": [],
            "Power_use": ["Power_body"],
            "Light_use": ["Light"],
            "inner_use": ["inner"],
            "outer_use": ["outer"],
            "Twice_int": ["Twice"],
            "T_use": ["T"],
            "t_use": ["t"],
            "Box_use": ["Box"],
            "float_held": ["held"],
            "ns_use": ["ns"],
            "kOne_use": ["kOne"],
        }.items():
            self.assertEqual(editor.marks_of(editor.at(use, "definition")), targets, use)
        self.assertEqual(editor.marks_of(editor.at("Power_use", "declaration")), ["Power"])
        [place] = editor.at("made", "definition")
        self.assertEqual(editor.text_of("h.hlsli", place["range"]), "FIELD")

    def test_an_intrinsic_has_a_page(self):
        text = "int $own$dot(int a); Texture2D t;\n"
        text += "float f() { return $dot$dot(t.$Load$Load(0), 1) + $one$dot(1); }"
        editor = self.edit({"a.hlsl": text})
        self.assertEqual(editor.marks_of(editor.at("one", "definition")), ["own"])
        for name, file in [("dot", "dot"), ("Load", "Texture2D_float4___Load")]:
            [place] = editor.at(name, "definition")
            page = f"../weft/intrinsics/{file}.hlsli"
            self.assertEqual(place["uri"], (editor.root / page).resolve().as_uri())
            editor.open(page, (editor.root / page).read_text())
            self.assertEqual(editor.text_of(page, place["range"]), name)
            self.assertEqual(editor.problems(page), [])

    def test_many_overloads(self):
        lines = [f"struct S{i} {{}}; void $f{i}$f(S{i} s);" for i in range(70)]
        editor = self.edit({"a.hlsl": "\n".join(lines) + "void g(S40 s) { $one$f(s); $all$f(; }"})
        self.assertEqual(editor.marks_of(editor.at("one", "definition")), ["f40"])
        self.assertEqual(len(editor.at("all", "definition")), 70)

    def test_type_definition(self):
        editor = self.edit({"a.hlsl": "struct $S$S { int i; }; StructuredBuffer<S> $b$b[2];"})
        self.assertEqual(editor.marks_of(editor.at("b", "typeDefinition")), ["S"])

    def test_references(self):
        editor = self.project()
        for use, found in {
            "colour_use": "colour colour_use green in_unused own_member red",
            "int_call": "in_template int_call ints",
            "prototype": "floats in_macro in_template prototype",
            "Twice_int": "Twice Twice_float Twice_int",
            "int_held": "float_held held held_use int_held",
            "SQUARE_use": "SQUARE SQUARE_use",
            "Power_use": "Power Power_body Power_use",
            "inner": "inner inner_use",
        }.items():
            places = editor.at(use, "references", context={"includeDeclaration": True})
            self.assertEqual(editor.marks_of(places), found.split(), use)
        places = editor.at("Power", "references", context={"includeDeclaration": False})
        self.assertEqual(editor.marks_of(places), ["Power_use"])

    def test_headers_are_found_in_the_order_of_the_preprocessor(self):
        files = {
            "s/m.hlsl": '#define OUTER 1\n#include "d/b.h"',
            "s/d/b.h": '#include "q.h"\n#include <r.h>',
            "s/q.h": "static int q = $quoted$OUTER;",
            "s/d/r.h": "",
            "i/q.h": "",
            "i/r.h": "static int r = $angled$OUTER;",
        }
        editor = self.edit(files, commands=[command("s/m.hlsl", "-spirv -T lib_6_6 -I i")])
        for name, mark in {"s/q.h": "quoted", "i/r.h": "angled"}.items():
            self.assertIn("#define OUTER 1", editor.open(name).hover(mark))

    def test_highlights(self):
        editor = self.project()
        places = [
            {"uri": editor.uri("a.hlsl"), **it} for it in editor.at("sun", "documentHighlight")
        ]
        self.assertEqual(editor.text_of("a.hlsl", places[0]["range"]), "sun")
        self.assertEqual(len(places), 4)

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
        with self.assertRaisesRegex(Refused, "defines 'N'"):
            self.edit({"a.hlsl": "#ifndef N\n#define $n$N 1\n#endif"}, commands=commands).at(
                "n", "rename", newName="M"
            )

    def test_document_symbols(self):
        def outline(symbols):
            return " ".join(
                it["name"] + (f"({outline(it['children'])})" if "children" in it else "")
                for it in symbols
            )

        can = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}
        editor = self.project(capabilities=can)
        self.assertEqual(outline(editor.about("a.hlsl", "documentSymbol")), "Power Frame(sun) main")
        self.assertEqual(
            outline(editor.about("h.hlsli", "documentSymbol")),
            "SQUARE FIELD Light Light(colour Power) Times Times Times Twice Unused "
            "Box(held Get) ns(Kind(kOne))",
        )
        flat = self.project().about("a.hlsl", "documentSymbol")
        self.assertEqual(
            [(it["containerName"], it["name"], it["kind"]) for it in flat][2], ("Frame", "sun", 13)
        )

    def test_workspace_symbols(self):
        editor = self.project()
        editor.write("far/c.hlsl", "void $c$Twinkle() {}")

        def search(query):
            return editor.marks_of(
                it["location"] for it in editor.ask("workspace/symbol", query=query)
            )

        self.assertEqual(search("twi"), ["Twice", "c"])
        self.assertEqual(search("Light::col"), ["colour"])
        editor.change("a.hlsl", "int $a$twig;")
        self.assertEqual(search("twi"), ["Twice", "a", "c"])


unittest.main()
