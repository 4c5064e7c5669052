// The arguments of a [[vk::ext_type_def]] are its type's operands.
// RUN: weft -T cs_6_0 -O0 %s | FileCheck %s
// RUN: not weft -T cs_6_0 -E Early %s 2>&1 | grep "'DefineByte' is never called to give it its operands"

// CHECK: [[HALF:%[a-z_0-9]+]] = OpTypeFloat 16
// CHECK: [[PAIR:%[a-z_0-9]+]] = OpTypeArray [[HALF]] %uint_2
// CHECK: OpCopyObject [[PAIR]]
// CHECK: OpFConvert [[HALF]]

[[vk::ext_capability(/* Float16 */ 9), vk::ext_type_def(1, /* OpTypeFloat */ 22)]]
void DefineFloat([[vk::ext_literal]] uint width);

template <typename T>
[[vk::ext_type_def(2, /* OpTypeArray */ 28)]]
void DefineArray([[vk::ext_reference]] T element, uint length);

template <typename T>
[[vk::ext_instruction(/* OpCopyObject */ 83)]] T Copy(T value);

// It may be named before the call.
[[vk::ext_instruction(/* OpFConvert */ 115)]] vk::ext_type<1> Narrow(float value);

[numthreads(1, 1, 1)]
void main() {
  DefineFloat(16);
  vk::ext_type<1> element;
  DefineArray(element, 2);
  vk::ext_type<2> pair;
  Copy(pair);
  Narrow(1.0);
}

[[vk::ext_type_def(3, /* OpTypeInt */ 21)]]
void DefineByte([[vk::ext_literal]] uint width, [[vk::ext_literal]] uint is_signed);

[numthreads(1, 1, 1)]
void Early() { vk::ext_type<3> byte; }
