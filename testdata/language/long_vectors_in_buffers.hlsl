// A long vector lies in a buffer as an array of its scalars does, however it is compiled.
// RUN: weft sim -T cs_6_9 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -O0 %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -fspv-extension=SPV_EXT_long_vector %s --set Failed=-1 --expect Failed=0
// RUN: weft sim -T cs_6_9 -fspv-extension=SPV_EXT_long_vector -fvk-use-scalar-layout %s --set Failed=-1 --expect Failed=0
// RUN: weft run -T cs_6_9 %s --set Failed=-1 --expect Failed=0
// RUN: weft -T cs_6_9 %s | FileCheck %s --check-prefixes=CHECK,SPLIT --implicit-check-not LongVector
// RUN: weft -T cs_6_9 -fspv-extension=SPV_EXT_long_vector %s | FileCheck %s --check-prefixes=CHECK,NATIVE
// RUN: weft -T cs_6_9 -fspv-extension=SPV_EXT_long_vector -fvk-use-dx-layout %s -Fo %t.spv -Fre - | grep -F 'vector<float, 5>'

// NATIVE:    OpCapability LongVectorEXT
// NATIVE:    OpExtension "SPV_EXT_long_vector"
// CHECK-DAG: OpMemberDecorate %Record 1 Offset 4
// CHECK-DAG: OpMemberDecorate %Record 2 Offset 24
// CHECK-DAG: OpMemberDecorate %Record 3 Offset 48
// SPLIT:     OpFMul %float
// NATIVE:    OpTypeVector %float 5

#include "../intrinsics/expect.hlsli"

using Five = vector<float, 5>;

struct Record {
  float before;
  Five values;
  vector<bool, 6> flags;
  int2x3 transposed;
};

RWStructuredBuffer<Record> Records;
RWStructuredBuffer<Five> Plain;
RWByteAddressBuffer Bytes;

[numthreads(1, 1, 1)]
void main() {
  const Five five = In(Five(1, 2, 3, 4, 5));
  const Record record = {9, five, true, false, false, true, false, true, 1, 2, 3, 4, 5, 6};
  Records[1] = record;
  Records[0] = Records[In(1)];
  Records[0].values *= five;
  Records[0].values[In(3)] = -1;
  EXPECT(Records[0].values, Five(1, 4, 9, -1, 25));
  EXPECT(Records[0].flags, (vector<bool, 6>(1, 0, 0, 1, 0, 1)));
  EXPECT(Records[0].transposed[1], int3(4, 5, 6));

  Plain[2] = five;
  uint count, stride;
  Plain.GetDimensions(count, stride);
  EXPECT(stride, 20);
  EXPECT(Plain.Load(2)[4], 5);

  Bytes.Store(4, five);
  EXPECT(Bytes.Load<float>(20), 5);
  Bytes.Store<Record>(32, record);
  EXPECT(Bytes.Load<Five>(36), five);
  FINISH;
}
