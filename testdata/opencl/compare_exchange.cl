// A success leaves the expected value alone, unless that is the function's own.
// RUN: clang --target=spirv64 -cl-std=CL2.0 -O1 -S -emit-llvm %s -o %t.ll
// RUN: weft %t.ll | FileCheck %s

// CHECK-LABEL: %shared = OpFunction
// CHECK:      [[FOUND:%.*]] = OpAtomicCompareExchange %uint {{%.*}} %uint_1 %uint_784 %uint_784
// CHECK-NEXT: OpIEqual
// CHECK:      OpBranchConditional {{%.*}} {{%.*}} [[FAILED:%.*]]
// CHECK:      [[FAILED]] = OpLabel
// CHECK:      OpStore {{%.*}} [[FOUND]]
bool shared(atomic_int* head, int* link) { return atomic_compare_exchange_strong(head, link, 1); }

// CHECK-LABEL: %own = OpFunction
// CHECK-NOT: OpBranch
int own(atomic_int* head, int expected) {
  atomic_compare_exchange_strong(head, &expected, 1);
  return expected;
}
