// A struct of resources takes consecutive bindings, and push constants take none.
// RUN: weft -T ps_6_0 %s | FileCheck %s

// CHECK-DAG: OpDecorate %material_layers Binding 2
// CHECK-DAG: OpDecorate %material_last Binding 4
// CHECK-DAG: OpDecorate %after Binding 5
// CHECK-DAG: OpDecorate %count SpecId 12
// CHECK-DAG: %pushed = OpVariable {{.*}} PushConstant

struct Material {
  Buffer<float> layers[2];
  Buffer<float> last;
};
struct Pushed {
  uint at;
};

Buffer<float> blocker : register(t1);
[[vk::push_constant]] Pushed pushed;
Material material;
Buffer<float> after[2];
[[vk::constant_id(12)]] const uint count = 1;

float main() : SV_Target { return material.layers[1][pushed.at] + material.last[count] + after[0][0]; }
