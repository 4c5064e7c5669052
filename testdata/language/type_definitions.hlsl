// The arguments of a [[vk::ext_type_def]] are its type's operands.
// RUN: weft -T cs_6_0 -O0 %s | FileCheck %s

// CHECK: [[HALF:%[a-z_0-9]+]] = OpTypeFloat 16
// CHECK: [[PAIR:%[a-z_0-9]+]] = OpTypeArray [[HALF]] %uint_2
// CHECK: OpCopyObject [[PAIR]]

[[vk::ext_capability(/* Float16 */ 9), vk::ext_type_def(1, /* OpTypeFloat */ 22)]]
void DefineFloat([[vk::ext_literal]] uint width);

template <typename T>
[[vk::ext_type_def(2, /* OpTypeArray */ 28)]]
void DefineArray([[vk::ext_reference]] T element, uint length);

template <typename T>
[[vk::ext_instruction(/* OpCopyObject */ 83)]] T Copy(T value);

[numthreads(1, 1, 1)]
void main() {
  DefineFloat(16);
  vk::ext_type<1> element;
  DefineArray(element, 2);
  vk::ext_type<2> pair;
  Copy(pair);
}
