// RUN: for flag in -O0 -fvk-invert-y; do weft sim -T vs_6_0 $flag %s --set P=1,2,3,1 \
// RUN:   --set Planes=0,1,0,0,1,0,1,-10 --expect SV_ClipDistance=2,-6,4 || exit; done
// RUN: not weft -T vs_6_0 -E Both %s 2>&1 | FileCheck %s

struct Portal {
  float4 sides[1];
};
cbuffer Planes {
  float4 Floor;
  Portal Door;
};

[clipplanes(Floor, Door.sides[0], float4(0, 0, 0, 4))]
float4 main(float4 position : P) : SV_Position {
  return position;
}

// CHECK: :[[@LINE+1]]:{{.*}} error: vertex shader 'Both' needs an SV_Position and no SV_ClipDistance
[clipplanes(Floor)] float4 Both(out float distance : SV_ClipDistance1) : SV_Position {
  return distance = 1;
}
