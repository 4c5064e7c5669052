// Each access to device memory says what follows from the pointer's alignment and its own offset.
// RUN: weft -T cs_6_0 -fspv-target-env=vulkan1.2 %s | FileCheck %s

// CHECK: OpMemoryModel PhysicalStorageBuffer64
// CHECK: OpLoad %v4float {{%.+}} Aligned 16
// CHECK: OpStore {{%.+}} {{%.+}} Aligned 4

struct Node {
  float4 position;
  uint count;
  float weight;
};

struct Constants {
  vk::BufferPointer<Node, 16> node;
};
[[vk::push_constant]] Constants Push;

[numthreads(1, 1, 1)]
void main() {
  const float4 position = Push.node.Get().position;
  Push.node.Get().weight = dot(position, position);
}
