// Structured source keeps its nest of constructs, and needs no flag.
// RUN: weft -T cs_6_0 %s -Fo %t.spv && spirv-dis %t.spv \
// RUN:   | FileCheck %s --implicit-check-not='OpPhi %%bool' --implicit-check-not=Merge

RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main() {
  // CHECK: OpLoopMerge {{.*}} DontUnroll
  [loop] for (uint i = 0; i < Data[0]; ++i) {
    // CHECK: OpSelectionMerge {{.*}} DontFlatten
    [branch] if (Data[1] > i) {
      if (Data[2] > i) continue;
      Data[3] = i;
    }
    // CHECK: OpSelectionMerge
    // CHECK-NEXT: OpSwitch
    switch (Data[4]) {
      case 0:
        Data[5] = i;
      default:
        Data[6] = i;
      case 1:
        Data[7] = i;
        break;
      case 2:
        continue;
      case 3:
        return;
    }
    // CHECK: OpSelectionMerge
    if (Data[8] > i) {
      Data[9] = i;
      break;
    }
    Data[10] = i;
  }
  // CHECK: OpLoopMerge {{.*}} Unroll
  [unroll] do {
    ++Data[11];
  } while (Data[12] > Data[11]);
}
