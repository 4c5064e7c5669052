// RUN: for target in spirv32 spirv64; do \
// RUN:   clang --target=$target -cl-std=CL2.0 -O1 -cl-kernel-arg-info -S -emit-llvm %s -o %t.ll && \
// RUN:   { not weft sim %t.ll --function=before --set data=1,2 --set i=-1 && \
// RUN:     not weft sim %t.ll --function=apart --groups=4 --wave=4 && \
// RUN:     not weft sim %t.ll --function=unwritten && \
// RUN:     not weft sim %t.ll --function=early --groups=2 -Werror=data-race; } 2>&1 | FileCheck %s || exit 1; done

// CHECK: thread 0 reads outside data
kernel void before(global int* data, int i) { data[0] = data[i]; }

// CHECK: thread 1 calls a function of the sub-group that only 2 of its 4 threads reach together
kernel void apart(global int* out) {
  if (get_local_id(0) % 2) out[get_local_id(0)] = sub_group_reduce_add(1);
}

// CHECK: thread 0 stores an undefined value
kernel void unwritten(local int* scratch, global int* out) { *out = *scratch; }

// CHECK: no barrier lies between them
kernel void early(local int* tile, global int* data) {
  event_t event = async_work_group_copy(tile, data + 2, 2, 0);
  data[get_local_id(0)] = tile[get_local_id(0)];
  wait_group_events(1, &event);
}
