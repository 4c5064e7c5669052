// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.1 %s | FileCheck %s

// CHECK: OpCapability ShaderClockKHR
// CHECK: OpExtension "SPV_KHR_shader_clock"
// CHECK: OpDecorate %Out Restrict
// CHECK: OpReadClockKHR %v2uint %uint_3
// CHECK: [[LOADED:%.+]] = OpLoad %int {{%.+}} Volatile
// CHECK: OpExtInst %int {{%.+}} SAbs [[LOADED]]

[[vk::ext_capability(5055), vk::ext_extension("SPV_KHR_shader_clock"), vk::ext_instruction(5056)]]
uint2 ReadClock(uint scope);

[[vk::ext_instruction(61)]]
int Load([[vk::ext_reference]] int place, [[vk::ext_literal]] uint access);

[[vk::ext_instruction(5, "GLSL.std.450")]]
int Magnitude(int x);

[[vk::ext_decorate(19)]]
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = ReadClock(3).x;
  Out[1] = Magnitude(Load(Out[2], 1));
}
