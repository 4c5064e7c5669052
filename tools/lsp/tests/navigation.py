# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Definitions, references and symbols."""

import unittest

from client import command
from project import ProjectTest


class Navigation(ProjectTest):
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
