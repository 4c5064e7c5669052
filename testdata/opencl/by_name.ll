; The `__spirv_` functions and variables of other front ends.
; RUN: weft %s | FileCheck %s --implicit-check-not='Import{{$}}' --implicit-check-not=Shader
; RUN: weft sim %s --function=ids --groups=2,2 --expect arg0=0,1,10,11
; RUN: weft sim %s --function=sums --groups=4 --wave=2 --set arg0=1..4 --expect arg0=3,3,7,7
; RUN: weft sim %s --function=numbers --set arg0=300.7 --expect arg1=255,300,1,1,1,42,44
; RUN: weft sim %s --function=numbers --set arg0=-0.5 --expect arg1=0,-1
; RUN: weft sim %s --function=texels --set arg0=1x1:1..4 --set arg1=nearest --expect arg2=1..4

; CHECK: OpDecorate {{%.*}} SpecId 9
; CHECK: OpSpecConstant %uint 42

target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32

define spir_kernel void @ids(ptr addrspace(1) %out) {
  %all = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4))
  %x = extractelement <3 x i64> %all, i32 0
  %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8)
  %tens = mul i64 %y, 10
  %sum = add i64 %tens, %x
  %i = call i64 @_Z29__spirv_BuiltInGlobalLinearIdv()
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %i
  store i64 %sum, ptr addrspace(1) %at
  ret void
}

; Nothing here is declared convergent.
define spir_kernel void @sums(ptr addrspace(1) %data) {
  %i = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %data, i64 %i
  %x = load i32, ptr addrspace(1) %at
  %sum = call i32 @_Z17__spirv_GroupIAddiij(i32 3, i32 0, i32 %x)
  call void @__spirv_ControlBarrier(i32 2, i32 2, i32 528)
  %old = call i32 @_Z22__spirv_AtomicExchangePU3AS1iiii(ptr addrspace(1) %at, i32 1, i32 0, i32 %sum)
  ret void
}

define spir_kernel void @numbers(float %x, ptr addrspace(1) %out) {
  %pair = alloca { i32, i32 }
  %byte = call i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float %x)
  %wide = zext i8 %byte to i32
  %floor = call i32 @_Z28__spirv_ConvertFToS_Rint_rtnf(float %x)
  %finite = call i32 @_Z16__spirv_IsFinitef(float %x)
  call void @_Z17__spirv_IAddCarryjj(ptr sret({ i32, i32 }) %pair, i32 -1, i32 2)
  %both = call <2 x i32> @_Z24__spirv_ocl_vloadn_Rint2mPKii(i64 0, ptr %pair, i32 2)
  %answer = call i32 @_Z20__spirv_SpecConstantii(i32 9, i32 42)
  %most = call i32 @_Z17__spirv_ocl_s_maxii(i32 %answer, i32 44)
  %low = extractelement <2 x i32> %both, i32 0
  %carry = extractelement <2 x i32> %both, i32 1
  %all = call [7 x i32] @_Z29__spirv_SpecConstantCompositeiiiiiii(i32 %wide, i32 %floor, i32 %finite, i32 %low, i32 %carry, i32 %answer, i32 %most)
  store [7 x i32] %all, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @texels(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, ptr addrspace(1) %out) {
  %both = call target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  %texel = call <4 x i32> @__spirv_ImageSampleExplicitLod_Ruint4(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %both, <2 x float> zeroinitializer, i32 2, float 0.0)
  store <4 x i32> %texel, ptr addrspace(1) %out
  ret void
}

declare i64 @_Z29__spirv_BuiltInGlobalLinearIdv()
declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare i32 @_Z17__spirv_GroupIAddiij(i32, i32, i32)
declare void @__spirv_ControlBarrier(i32, i32, i32)
declare i32 @_Z22__spirv_AtomicExchangePU3AS1iiii(ptr addrspace(1), i32, i32, i32)
declare i8 @_Z30__spirv_ConvertFToU_Ruchar_satf(float)
declare i32 @_Z28__spirv_ConvertFToS_Rint_rtnf(float)
declare i32 @_Z16__spirv_IsFinitef(float)
declare void @_Z17__spirv_IAddCarryjj(ptr sret({ i32, i32 }), i32, i32)
declare <2 x i32> @_Z24__spirv_ocl_vloadn_Rint2mPKii(i64, ptr, i32)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare i32 @_Z17__spirv_ocl_s_maxii(i32, i32)
declare [7 x i32] @_Z29__spirv_SpecConstantCompositeiiiiiii(i32, i32, i32, i32, i32, i32, i32)
declare target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare <4 x i32> @__spirv_ImageSampleExplicitLod_Ruint4(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0), <2 x float>, i32, float)
