// One struct under each rule, as a constant buffer and as the element of a structured buffer.
// RUN: offsets() { weft -T ps_6_0 "$@" %s | grep -o "MemberDecorate %%\(type_Con.*\)\?Mixed . Offset.*" \
// RUN:   | sort | awk '{ printf "%%s ", $NF }'; echo; }
// RUN: for flag in -spirv -fvk-use-gl-layout -fvk-use-dx-layout -fvk-use-scalar-layout; do \
// RUN:   offsets $flag -DCONSTANT; offsets $flag; done | FileCheck %s --match-full-lines

// CHECK:      0 4 16 32 48 96 128 144 160
// CHECK-NEXT: 0 4 16 24 32 56 64 80 96
// CHECK-NEXT: 0 16 32 48 64 112 144 160 176
// CHECK-NEXT: 0 16 32 40 48 72 80 96 112
// CHECK-NEXT: 0 4 16 24 32 80 112 132 144
// CHECK-NEXT: 0 4 16 24 28 52 60 68 80
// CHECK-NEXT: 0 4 16 24 28 52 60 68 80
// CHECK-NEXT: 0 4 16 24 28 52 60 68 80

struct Inner {
  float2 pair;
};
struct Mixed {
  bool flag;
  float3 direction;
  Inner inner;
  uint low : 3, high : 9;
  float2x3 columns;
  float list[2];
  row_major float2x1 tall;
  float3 color;
  double wide;
};

#ifdef CONSTANT
ConstantBuffer<Mixed> data;
float main() : SV_Target { return data.color.x; }
#else
StructuredBuffer<Mixed> data;
float main() : SV_Target { return data[0].color.x; }
#endif
