; A wave operation in a callee belongs to the iteration that calls it.
; RUN: weft opt -p inline --verify-each %s | FileCheck %s

target triple = "spirv-unknown-vulkan1.3-compute"

declare i32 @wave(i32) convergent

define internal i32 @sum(i32 %x) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %s = call i32 @wave(i32 %x) [ "convergencectrl"(token %entry) ]
  ret i32 %s
}

; CHECK-LABEL: define i32 @f(
; CHECK: [[ENTRY:%.*]] = call token @llvm.experimental.convergence.entry()
; CHECK: call i32 @wave({{.*}}(token [[ENTRY]])
; CHECK: [[LOOP:%.*]] = call token @llvm.experimental.convergence.loop()
; CHECK-NOT: convergence.entry
; CHECK: call i32 @wave({{.*}}(token [[LOOP]])
define i32 @f(i32 %x, i1 %again) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  %first = call i32 @sum(i32 %x) [ "convergencectrl"(token %entry) ]
  br label %loop
loop:
  %iteration = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry) ]
  br i1 %again, label %loop, label %break
break:
  %last = call i32 @sum(i32 %first) [ "convergencectrl"(token %iteration) ]
  ret i32 %last
}
