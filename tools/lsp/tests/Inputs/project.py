"""Two shaders and their header, with most kinds of name."""

from client import EditorTest, command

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


class ProjectTest(EditorTest):
    def project(self, **settings):
        commands = [command("a.hlsl", "-T ps_6_0")]
        commands += [command("b.hlsl", f"-T ps_6_0 -D RED={red}") for red in (0, 1)]
        files = {"a.hlsl": SHADER, "h.hlsli": HEADER, "b.hlsl": OTHER}
        return self.edit(files, commands=commands, **settings)
