# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Hover, semantic tokens and inactive regions."""

import json
import subprocess
import unittest

from client import EditorTest

BUFFERS = """
struct Light {
  float $power$power; float3 $colour$colour; float $weights$weights[2]; float $last$last;
};
struct Spare { float $a$a; float2 b[2]; uint low : 3; uint $high$high : 4; };
Texture2D $sky$sky : register(t3, space1);
Texture2D $unused$unused;
StructuredBuffer<Light> lights;
AppendStructuredBuffer<int> $log$log;
cbuffer $Frame$Frame : register(b2) {
  float $time$time : packoffset(c0); float4 tint : packoffset(c2);
};
struct Varyings {
  float4 $position$position : $semantic$SV_Position; float2x2 m : M; float2 $uv$uv : UV;
};
float4 $main$main(Varyings v, float $fog$fog : FOG) : SV_Target1 { return 0; }
"""


class Hover(EditorTest):
    def assert_hovers(self, editor, wanted):
        self.assertEqual({mark: editor.hover(mark) for mark in wanted}, wanted)

    def test_declarations_values_and_comments(self):
        editor = self.shader(
            """// Not this one.

// Half a turn,
// in radians.
static const float $pi$kPi = 3.14159265;
static const int2 $pair$kPair[2] = { 1, -2, 3 * 4, 5 }; // Two pairs.
enum Mode { kOff = 4, $on$kOn };
/** Squares. */
#define SQUARE(x) \\
    ((x) * (x))
typedef float3 $alias$Colour;
[[vk::constant_id(3)]] const bool $special$kFast = true;
template <typename T> T $template$Twice(T x) { return x + x; }
/// Shades.
[$attribute$noinline]
float Shade(inout Colour $c$c, float k = 2 * kPi) {
  return $macro$SQUARE($instance$Twice(k)) + $flag$LEVEL;
}
float4 main(float3 c : C) : SV_Target {
  return $call$Shade(c) + $max$max(c.$swizzle$zy, 1).x;
} $nothing$
""",
            "-T ps_6_0 -D LEVEL=3",
        )
        self.assert_hovers(
            editor,
            {
                "pi": "static const float kPi = 3.1415927\n\nHalf a turn,\nin radians.",
                "pair": "static const int2 kPair[2] = {int2(1, -2), int2(12, 5)}\n\nTwo pairs.",
                "on": "Mode Mode::kOn = 5",
                "macro": "#define SQUARE(x) ((x) * (x))\n\nSquares.",
                "flag": "#define LEVEL 3",
                "alias": "using Colour = float3",
                "special": "const bool kFast = true\n\nspecialization constant 3",
                "template": "template <typename T> T Twice(T x)",
                "instance": "float Twice<float>(float x)",
                "c": "inout float3 c",
                "call": "float Shade(inout float3 c, float k = 2 * kPi)\n\nShades.",
                "max": "float2 max(float2, float2)\n\nThe greater of two values.",
                "swizzle": "float2 zy\n\nA swizzle of float3.",
                "attribute": "[noinline]\n\nKeep the calls.",
                "nothing": None,
            },
        )

    def test_the_interface(self):
        editor = self.shader(BUFFERS, "-T ps_6_0 -fvk-t-shift 100 1")
        self.assert_hovers(
            editor,
            {
                "sky": "Texture2D<float4> sky\n\nset 1, binding 103",
                "unused": "Texture2D<float4> unused\n\nset 0, binding 0",
                "log": "AppendStructuredBuffer<int> log\n\nset 0, binding 3\n"
                "counter.var.log: set 0, binding 4",
                "Frame": "cbuffer Frame\n\nset 0, binding 2",
                "time": "float time\n\noffset 0, size 4, padding 28 in Frame\n"
                "Frame: set 0, binding 2",
                "colour": "float3 Light::colour\n\noffset 4, size 12 in lights",
                "last": "float Light::last\n\noffset 24, size 4, padding 4 in lights",
                "a": "float Spare::a\n\noffset 0, size 4, padding 12 in a constant buffer\n"
                "offset 0, size 4, padding 4 in a structured buffer",
                "high": "uint Spare::high\n\noffset 48, size 4, bits 3 to 6 in a constant buffer\n"
                "offset 24, size 4, bits 3 to 6 in a structured buffer",
                "position": "float4 Varyings::position : SV_Position\n\ninput: built-in FragCoord",
                "uv": "float2 Varyings::uv : UV\n\ninput: location 2",
                "fog": "float fog : FOG\n\ninput: location 3",
            },
        )
        self.assertIn("output: location 1", editor.hover("main"))
        self.assertIn("clip space", editor.hover("semantic"))

    def test_other_stages_and_blocks(self):
        editor = self.shader(
            """struct Push { float a; float2 $push$b[2]; };
[[vk::push_constant]] Push push;
template <typename T> struct Pair { T first; float $second$second; };
ConstantBuffer<Pair<float2> > narrow;
ConstantBuffer<Pair<float3> > wide;
struct Bundle { Texture2D t; SamplerState s; } $bundle$bundle;
float3 $loose$loose;
struct V { float4 p : SV_Position; float $u$u : U; };
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) {
  v[0].u = narrow.$narrow$second + wide.$wide$second + push.a;
  v[0].u += bundle.t.SampleLevel(bundle.s, 0, 0).x;
  s.Append(v[0]);
}""",
            "-T gs_6_0",
        )
        self.assert_hovers(
            editor,
            {
                "push": "float2 Push::b[2]\n\noffset 8, size 16, stride 8 in push",
                "narrow": "float Pair<float2>::second\n\noffset 8, size 4 in narrow",
                "wide": "float Pair<float3>::second\n\noffset 12, size 4 in wide",
                "bundle": "Bundle bundle\n\nbundle.t: set 0, binding 2\nbundle.s: set 0, binding 3",
                "loose": "float3 loose\n\noffset 0, size 12 in $Globals\n"
                "$Globals: set 0, binding 4",
                "u": "float V::u : U\n\ninput: location 0\noutput: location 0",
            },
        )

    def test_whose_binding(self):
        text = """namespace n { Texture2D $a$a : register(t4); cbuffer C { float $x$x; } }
#define TWO Texture2D $ab$ab : register(t5); Texture2D abc : register(t6);
TWO
struct Unused { float2 $uv$uv : UV; };"""
        self.assert_hovers(
            self.shader(text, "-T lib_6_3"),
            {
                "a": "Texture2D<float4> n::a\n\nset 0, binding 4",
                "x": "float n::x\n\noffset 0, size 4 in C\nC: set 0, binding 0",
                "ab": "Texture2D<float4> ab\n\nset 0, binding 5",
                "uv": "float2 Unused::uv : UV",
            },
        )

    def test_offsets_are_the_modules(self):
        for flag in ["-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"]:
            editor = self.shader(BUFFERS, "-T ps_6_0 " + flag)
            build = ["weft", "-T", "ps_6_0", flag, "-fspv-preserve-bindings", "a.hlsl", "-Fre", "-"]
            structs = json.loads(subprocess.check_output(build, cwd=editor.root))["structs"]
            [light] = [it for it in structs if it["name"] == "Light"]
            for member in light["members"]:
                self.assertIn(f"offset {member['offset']},", editor.hover(member["name"]))

    def test_a_comment_stays_text(self):
        can = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
        editor = self.shader(
            "// # <b>a*b</b> [x](y) max_size\n// 1. a\nstatic int $x$x;", capabilities=can
        )
        self.assertEqual(
            editor.hover("x"),
            "```hlsl\nstatic int x\n```\n\n\\# \\<b>a\\*b\\</b> \\[x\\](y) max_size  \n1\\. a",
        )

    def tokens(self, editor, method="semanticTokens/full", **params):
        legend = editor.capabilities["semanticTokensProvider"]["legend"]
        numbers = iter(editor.about("a.hlsl", method, **params)["data"])
        found, line, column = [], 0, 0
        for down, across, length, kind, bits in zip(*[numbers] * 5, strict=True):
            line, column = line + down, across + (0 if down else column)
            start, end = ({"line": line, "character": column + it} for it in (0, length))
            modifiers = [it for i, it in enumerate(legend["tokenModifiers"]) if bits >> i & 1]
            text = editor.text_of("a.hlsl", {"start": start, "end": end})
            found.append(" ".join([text, legend["tokenTypes"][kind], *modifiers]))
        return found

    def test_semantic_tokens(self):
        editor = self.shader(
            "#define N 2\nstruct S { int m; };\n/*😀*/ void f(const S s) { abs(s.m * N); }"
        )
        last_line = [
            "void type defaultLibrary",
            "f function declaration",
            "S struct",
            "s parameter declaration readonly",
            "abs function defaultLibrary",
            "s parameter readonly",
            "m property",
            "N macro",
        ]
        first = [
            "N macro declaration",
            "S struct declaration",
            "int type defaultLibrary",
            "m property declaration",
        ]
        self.assertEqual(self.tokens(editor), first + last_line)
        span = {"start": {"line": 2, "character": 0}, "end": {"line": 3, "character": 0}}
        self.assertEqual(self.tokens(editor, "semanticTokens/range", range=span), last_line)

    def test_inactive_regions(self):
        text = "#if 0\none\ntwo\n#elif 1\n;\n#else\nthree\n#endif\n#if 0\n#endif\n"
        self.assertEqual(
            self.tokens(self.shader(text)), ["one comment", "two comment", "three comment"]
        )
        can = {"textDocument": {"inactiveRegionsCapabilities": {"inactiveRegions": True}}}
        editor = self.shader(text, capabilities=can)
        regions = editor.hear("textDocument/inactiveRegions")["regions"]
        self.assertEqual([editor.text_of("a.hlsl", it) for it in regions], ["one\ntwo", "three"])


unittest.main()
