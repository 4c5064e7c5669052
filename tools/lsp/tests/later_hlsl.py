# RUN: PYTHONPATH=%S/Inputs python3 -B %s
"""Long vectors, packs, `constexpr` and operators that are functions."""

import unittest

from client import EditorTest

FLAGS = "-T lib_6_9 -HV 202y"
SHADER = """
constexpr uint $Log2$Log2(uint n) { return n <= 1 ? 0 : 1 + Log2(n / 2); }
constexpr uint $levels$kLevels = $call$Log2(256);
template <typename... $Ts$Ts> float Sum($Ts_use$Ts... $values$values) {
  if constexpr (sizeof...($Ts_size$Ts) == 0) return 0;
  return ($values_use$values + ... + 0.0) / sizeof...($values_size$values);
}
template <typename... Us> void Unused(Us... $unused$us) { Sum($unused_use$us...); }
struct Complex { float re; };
Complex operator*(float scale, Complex z) { z.$re$re *= scale; return z; }
export float f(Complex z) {
  vector<float, 8> $long$eight = 1;
  return $Sum$Sum(1.5, 2u) + (2 * z).$re_use$re + eight[kLevels - 1];
}
"""


class LaterHlsl(EditorTest):
    def test_hover(self):
        editor = self.shader(SHADER, FLAGS)
        self.assertEqual(editor.problems("a.hlsl"), [])
        for mark, text in {
            "levels": "static const uint kLevels = 8",
            "call": "constexpr uint Log2(uint n)",
            "Sum": "float Sum<float, uint>(float values[0], uint values[1])",
            "Ts_size": "Ts... (float, uint)",
            "values_use": "values... (float, uint)",
            "long": "vector<float, 8> eight",
            "re_use": "float Complex::re",
        }.items():
            self.assertEqual(editor.hover(mark).split("\n")[0], text)

    def test_references(self):
        editor = self.shader(SHADER, FLAGS)
        for found in ["Ts Ts_size Ts_use", "values values_size values_use", "unused unused_use"]:
            places = editor.at(found.split()[1], "references", context={"includeDeclaration": True})
            self.assertEqual(editor.marks_of(places), found.split())

    def test_completion(self):
        head = "constexpr int Two() { return 2; }\nvoid f() { "
        for line, labels in [
            ("vector<float, Two()> v; v.$x$", ["x", "y", "xy", "r", "g", "rg"]),
            ("vector<float, 8> v; v.$x$", []),
        ]:
            self.assertEqual(self.shader(head + line + "\n}", FLAGS).complete("x"), labels)


unittest.main()
