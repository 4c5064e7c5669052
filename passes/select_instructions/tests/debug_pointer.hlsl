// Showing a buffer pointer to a debugger asks no more of the device.
//
// RUN: weft -T ps_6_0 -fspv-debug=vulkan %s | FileCheck %s --implicit-check-not=Int64

struct Tint { float4 color; };
struct Links { vk::BufferPointer<Tint> tint; };
[[vk::push_constant]] Links Push;

// CHECK: [[POINTER:%.+]] = OpLoad %_ptr_PhysicalStorageBuffer_Tint
// CHECK: DebugValue {{%.+}} [[POINTER]]
float4 main() : SV_Target {
  vk::BufferPointer<Tint> tint = Push.tint;
  return tint.Get().color;
}
