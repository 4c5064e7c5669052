# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Completion and signature help, on half-typed lines."""

import unittest

from client import EditorTest, command

HEAD = """#define SCALE(value, by) ((value) * (by))
struct Base { int inherited; };
struct Light : Base { float3 colour; float Power(float at); static const int kMost = 4; };
namespace tools { float Blend(float a); float Blend(float a, int steps = 2); }
namespace tools { enum class Mode { kOn }; }
Texture2D sky; ConstantBuffer<Light> sun; StructuredBuffer<Light> lights; SamplerState linear_;
"""
MEMBERS = ["Power", "colour", "kMost", "inherited"]


class Completion(EditorTest):
    def in_body(self, line):
        body = f"float f(Light light, float2 uv) {{\n  int early;\n  {line}\n  int late = 1;\n}}"
        return self.edit({"a.hlsl": HEAD + body + "\nint later;"})

    def test_members(self):
        for line in [
            "light.$x$",
            "light.co$x$",
            "float a = light.$x$colour.x;",
            "float a = sun.$x$",
            "if (lights[0].$x$",
            "for (int i = 0; i < light.$x$",
            "float a = max(1, SCALE(light.$x$",
            "float a = SCALE(light.$x$, 2);",
            "float a = SCALE(light.$x$);",
            "Light l = wrong; l.$x$",
            "int a = ; light.\n$x$",
            "{ Light l = { light.$x$",
        ]:
            self.assertEqual(self.in_body(line).complete("x"), MEMBERS, line)

    def test_members_in_methods_and_templates(self):
        for text in [
            "struct S { void f() { g(last.$x$\n } Light last; };",
            "template <typename T> void f(T t) { t.$x$\n }\nvoid g(Light l) { f(l); }",
            "template <typename T> void Unused(T t, Light l) { l.$x$\n }",
            "template <typename T> struct Unused { Light l; void f() { l.$x$\n } };",
        ]:
            self.assertEqual(self.edit({"a.hlsl": HEAD + text}).complete("x"), MEMBERS, text)

    def test_swizzles_and_methods(self):
        self.assertEqual(self.in_body("uv.$x$").complete("x"), ["x", "y", "xy", "r", "g", "rg"])
        self.assertLessEqual({"yx", "yxx", "yxy"}, set(self.in_body("uv.yx$x$").complete("x")))
        self.assertEqual(
            self.in_body("float1x2 m; m.$x$").complete("x"), ["_m00", "_11", "_m01", "_12"]
        )
        self.assertEqual(
            self.in_body("RayDesc r; r.$x$").complete("x"), ["Origin", "TMin", "Direction", "TMax"]
        )
        methods = {it["label"]: it for it in self.in_body("sky.$x$").at("x", "completion")["items"]}
        self.assertIn("given level", methods["SampleLevel"]["documentation"])
        self.assertNotIn("Store", methods)

    def test_names(self):
        names = set(self.in_body("float a = $x$").complete("x"))
        wanted = {
            "early",
            "light",
            "f",
            "sky",
            "Light",
            "tools",
            "SCALE",
            "saturate",
            "float3",
            "RWTexture2D",
            "vk",
            "if",
        }
        self.assertLessEqual(wanted, names)
        self.assertFalse(names & {"late", "later", "colour", "Blend", "SampleLevel"})
        self.assertEqual(
            self.in_body("WaveGetLa$x$").complete("x"), ["WaveGetLaneCount", "WaveGetLaneIndex"]
        )
        self.assertEqual(self.in_body("tools::$x$").complete("x"), ["Blend", "Mode"])
        self.assertEqual(self.in_body("tools::Mode::$x$").complete("x"), ["kOn"])
        self.assertIn("RawBufferLoad", self.in_body("vk::$x$").complete("x"))

    def test_where_nothing_is_wanted(self):
        for line in [
            "// light.$x$",
            "/* light.$x$ */",
            'printf("light.$x$',
            "float a = 1.$x$",
            "float $x$",
            "nobody.$x$",
        ]:
            self.assertEqual(self.in_body(line).complete("x"), [], line)
        editor = self.in_body("int a = early ? 1 :$x$")
        self.assertEqual(
            editor.complete("x", context={"triggerKind": 2, "triggerCharacter": ":"}), []
        )
        self.assertIn("early", editor.complete("x"))

    def test_semantics_attributes_and_directives(self):
        for text, label in [
            ("struct V { float4 p : $x$\n};", "SV_Position"),
            ("void main(uint3 id : SV_D$x$", "SV_DispatchThreadID"),
            ("Texture2D t : $x$", "register"),
            ("[$x$\nvoid main() {}", "numthreads"),
            ("void f() { [$x$\n for (;;) {} }", "unroll"),
            ("[[vk::$x$\nTexture2D t;", "binding"),
            ("#$x$", "include"),
            ("#define ONE 1\n#if O$x$\n#endif", "ONE"),
        ]:
            self.assertIn(label, self.edit({"a.hlsl": text}).complete("x"), text)

    def test_include_paths(self):
        files = {
            "s/a.hlsl": "",
            "s/near.hlsli": "",
            "s/x.png": "",
            "inc/far.h": "",
            "inc/sub/deep.hlsli": "",
        }
        editor = self.edit(files, commands=[command("s/a.hlsl", "-I inc")])
        editor.change("s/a.hlsl", '#include "$x$')
        self.assertEqual(editor.complete("x"), ["a.hlsl", "near.hlsli", "far.h", "sub/"])
        editor.change("s/a.hlsl", "#include <sub/de$x$p.h>")
        [item] = editor.at("x", "completion")["items"]
        self.assertEqual(editor.edited("s/a.hlsl", [item["textEdit"]]), "#include <sub/deep.hlsli>")

    def test_signature_help(self):
        for line, label, parameter in [
            ("tools::Blend($x$", "float tools::Blend(float a)", "float a"),
            (
                "tools::Blend(max(1, 2), $x$",
                "float tools::Blend(float a, int steps = 2)",
                "int steps = 2",
            ),
            ("light.Power(float2(1, $x$", "float Light::Power(float at)", "float at"),
            ("SCALE(1, $x$", "#define SCALE(value, by)", "by"),
            ("sky.SampleLevel(linear_, uv, $x$);", "float4 SampleLevel(", "float lod"),
            (
                "tools::Blend(vector<float, 1>(1), $x$",
                "float tools::Blend(float a, i",
                "int steps = 2",
            ),
            ("lerp(1, 2, $x$", "T<shape> lerp(", "T<shape>"),
        ]:
            answer = self.in_body(line).at("x", "signatureHelp")
            signature = answer["signatures"][answer["activeSignature"]]
            self.assertEqual(signature["label"][: len(label)], label)
            self.assertEqual(signature["parameters"][answer["activeParameter"]]["label"], parameter)
        self.assertIsNone(self.in_body("if (sin(1) > $x$").at("x", "signatureHelp"))


unittest.main()
