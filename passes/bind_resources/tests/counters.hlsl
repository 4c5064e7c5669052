// RUN: weft -T cs_6_6 -fspv-reflect %s | FileCheck %s
// RUN: weft -T cs_6_6 --stop-after=bind-resources %s | FileCheck %s --check-prefix=IR

// IR: [[HANDLE:%.+]] = call {{.*}} @hlsl.handle.{{.*}}(ptr @counter.var.second, i32 0)
// IR-NEXT: @hlsl.buffer.{{.*}} [[HANDLE]])

RWStructuredBuffer<int> first;
AppendStructuredBuffer<int> appended;
RWStructuredBuffer<int> second;
[[vk::binding(0, 3), vk::counter_binding(9)]] ConsumeStructuredBuffer<int> consumed;

// An append buffer's counter follows it. The others come in the order of their first use, which
// counts a function after its caller, and the heaps come last.
// CHECK-DAG: OpDecorate %counter_var_appended Binding 2
// CHECK-DAG: OpDecorate %second Binding 3
// CHECK-DAG: OpDecorate %counter_var_first Binding 4
// CHECK-DAG: OpDecorate %counter_var_second Binding 5
// CHECK-DAG: OpDecorate %counter_var_consumed DescriptorSet 3
// CHECK-DAG: OpDecorate %counter_var_consumed Binding 9
// CHECK-DAG: OpDecorate %ResourceDescriptorHeap Binding 6
// CHECK-DAG: OpDecorate %counter_var_ResourceDescriptorHeap Binding 7
// CHECK-DAG: OpDecorateId %second CounterBuffer %counter_var_second
// CHECK-DAG: %second UserTypeGOOGLE "rwstructuredbuffer:<int>"

int Next() { return second[second.IncrementCounter()]; }

[numthreads(1, 1, 1)]
void main() {
  RWStructuredBuffer<int> heap = ResourceDescriptorHeap[3];
  appended.Append(Next() + first.DecrementCounter() + consumed.Consume() +
                  heap[heap.IncrementCounter()]);
}
