; The intrinsics that take several instructions compute what LLVM's reference says, in four lanes.
; RUN: weft --target=spirv-unknown-unknown %s -Fo %t.spv

; RUN: weft sim %t.spv --wave=4 --function=leading_zeros --set arg0=0,1,4294967296,-1 --expects=64,63,31,0
define i64 @leading_zeros(i64 %a) {
  %r = call i64 @llvm.ctlz.i64(i64 %a, i1 false)
  ret i64 %r
}

; RUN: weft sim %t.spv --wave=4 --function=trailing_zeros --set arg0=0,1,256,32768 --expects=16,0,8,15
define i16 @trailing_zeros(i16 %a) {
  %r = call i16 @llvm.cttz.i16(i16 %a, i1 false)
  ret i16 %r
}

; RUN: weft sim %t.spv --wave=4 --function=population --set arg0=0,7,0x300000001,-1 --expects=0,3,3,64
define i64 @population(i64 %a) {
  %r = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %r
}

; RUN: weft sim %t.spv --wave=4 --function=swap_bytes --set arg0=0,1,0x11223344,0xff000000 --expects=0,0x01000000,0x44332211,0xff
define i32 @swap_bytes(i32 %a) {
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=funnel_left --set arg0=0,1,4,33 --expects=1,3,24,3
define i32 @funnel_left(i32 %a) {
  %r = call i32 @llvm.fshl.i32(i32 1, i32 -2147483648, i32 %a)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=funnel_right --set arg0=0,1,31,32 --expects=4,0x80000002,2,4
define i32 @funnel_right(i32 %a) {
  %r = call i32 @llvm.fshr.i32(i32 1, i32 4, i32 %a)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=add_saturating --set arg0=1,-1,0x40000000,0x90000000 --expects=2,-2,0x7fffffff,0x80000000
define i32 @add_saturating(i32 %a) {
  %r = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %a)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=subtract_saturating --set arg0=0,5,6,-1 --expects=0,0,1,-6
define i32 @subtract_saturating(i32 %a) {
  %r = call i32 @llvm.usub.sat.i32(i32 %a, i32 5)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=compare --set arg0=-7,2,3,4 --expects=-1,-1,0,1
define i32 @compare(i32 %a) {
  %r = call i32 @llvm.scmp.i32.i32(i32 %a, i32 3)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=convert_saturating --set arg0=-2.5,1e20,-1e20,nan --expects=-2,0x7fffffff,0x80000000,0
define i32 @convert_saturating(float %a) {
  %r = call i32 @llvm.fptosi.sat.i32.f32(float %a)
  ret i32 %r
}

; RUN: weft sim %t.spv --wave=4 --function=round_away --set arg0=0.5,2.5,-2.5,0.4999 --expects=1,3,-3,0
define float @round_away(float %a) {
  %r = call float @llvm.round.f32(float %a)
  ret float %r
}

; RUN: weft sim %t.spv --wave=4 --function=integer_power --set arg0=0,2,3,-1 --expects=1,4,-8,-0.5
define float @integer_power(i32 %a) {
  %r = call float @llvm.powi.f32.i32(float -2.0, i32 %a)
  ret float %r
}

; RUN: weft sim %t.spv --wave=4 --function=copy_sign --set arg0=1,-1,0,0x80000000 --expects=3,-3,3,-3
define float @copy_sign(float %a) {
  %r = call float @llvm.copysign.f32(float -3.0, float %a)
  ret float %r
}

; RUN: weft sim %t.spv --wave=4 --function=minimum --set arg0=0,2,nan,-inf --expects=0,1,nan,-inf
define float @minimum(float %a) {
  %r = call float @llvm.minimum.f32(float %a, float 1.0)
  ret float %r
}

; RUN: weft sim %t.spv --wave=4 --function=negative_or_nan --set arg0=-1,1,nan,0x80000000 --expects=true,false,true,false
define i1 @negative_or_nan(float %a) {
  %r = call i1 @llvm.is.fpclass.f32(float %a, i32 31)
  ret i1 %r
}

; RUN: weft sim %t.spv --wave=4 --function=product_overflows --set arg0=2,46340,46341,-46341 --expects=false,false,true,true
define i1 @product_overflows(i32 %a) {
  %pair = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %a, i32 %a)
  %r = extractvalue { i32, i1 } %pair, 1
  ret i1 %r
}

; RUN: weft sim %t.spv --function=reduce --set arg0=3,-9,4 --expects=2
define i32 @reduce(<3 x i32> %v) {
  %sum = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %v)
  %most = call i32 @llvm.vector.reduce.smax.v3i32(<3 x i32> %v)
  %r = add i32 %sum, %most
  ret i32 %r
}
