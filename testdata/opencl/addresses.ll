; Addresses are exchanged atomically as numbers, and the device's and the host's parts of global
; memory are global memory.
; RUN: weft sim %s --set arg0=0,0,0,0 --set arg1=5,6 --expect arg1=11,1

target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %slot, ptr addrspace(5) %numbers) {
  %first = addrspacecast ptr addrspace(5) %numbers to ptr addrspace(1)
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  store atomic ptr addrspace(1) %first, ptr addrspace(1) %slot seq_cst, align 8
  %old = atomicrmw xchg ptr addrspace(1) %slot, ptr addrspace(1) %second seq_cst
  %pair = cmpxchg ptr addrspace(1) %slot, ptr addrspace(1) %second, ptr addrspace(1) %old seq_cst seq_cst
  %seen = extractvalue { ptr addrspace(1), i1 } %pair, 0
  %swapped = extractvalue { ptr addrspace(1), i1 } %pair, 1
  %now = load atomic ptr addrspace(1), ptr addrspace(1) %slot seq_cst, align 8
  %x = load i32, ptr addrspace(1) %now
  %y = load i32, ptr addrspace(1) %seen
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(5) %numbers
  %flag = zext i1 %swapped to i32
  store i32 %flag, ptr addrspace(1) %second
  ret void
}
