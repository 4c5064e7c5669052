; Integers of widths that SPIR-V lacks, in memory, in a `switch` and as floats, against `lli`.
; RUN: python3 -B -m testdata.foreign_ir.compare %s

%Mixed = type { i24, float, [2 x i3], i128 }

@odd = internal constant [3 x i24] [i24 -1, i24 70000, i24 5]
@mixed = internal constant %Mixed { i24 -2, float 1.5, [2 x i3] [i3 1, i3 -2], i128 -79228162514264337593543950336 }

define i32 @from_table(i32 %a) {
  %i = urem i32 %a, 3
  %p = getelementptr [3 x i24], ptr @odd, i32 0, i32 %i
  %x = load i24, ptr %p
  %last = load i24, ptr getelementptr ([3 x i24], ptr @odd, i32 0, i32 2)
  %sum = add i24 %x, %last
  %r = sext i24 %sum to i32
  ret i32 %r
}

define i128 @stored_whole(i24 %a, i32 %b) {
  %memory = alloca [2 x %Mixed]
  %i = and i32 %b, 1
  %p = getelementptr [2 x %Mixed], ptr %memory, i32 0, i32 %i
  %first = load %Mixed, ptr @mixed
  %changed = insertvalue %Mixed %first, i24 %a, 0
  store %Mixed %changed, ptr %p
  %q = getelementptr %Mixed, ptr %p, i32 0, i32 2, i32 %i
  %small = load i3, ptr %q
  %whole = load %Mixed, ptr %p
  %odd = extractvalue %Mixed %whole, 0
  %wide = extractvalue %Mixed %whole, 3
  %x = sext i3 %small to i128
  %y = zext i24 %odd to i128
  %product = mul i128 %x, %y
  %r = add i128 %product, %wide
  ret i128 %r
}

define i32 @wide_switch(i96 %a) {
entry:
  switch i96 %a, label %other [ i96 0, label %done
                                i96 -1, label %all
                                i96 3, label %all ]
all:
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ 2, %all ], [ 3, %other ]
  ret i32 %r
}

define float @signed_to_float(i128 %a) {
  %r = sitofp i128 %a to float
  ret float %r
}

define double @unsigned_to_double(i128 %a) {
  %r = uitofp i128 %a to double
  ret double %r
}

; Only a bit far below the others breaks the tie.
define float @rounded_up(i1 %a) {
  %last = zext i1 %a to i100
  %x = or i100 %last, u0x10000010000000000000000
  %r = uitofp i100 %x to float
  ret float %r
}

define i128 @there_and_back(i128 %a) {
  %half = ashr i128 %a, 1
  %x = sitofp i128 %half to double
  %r = fptosi double %x to i128
  ret i128 %r
}

define i96 @rotated(i96 %a, i96 %b) {
  %r = call i96 @llvm.fshl(i96 %a, i96 %a, i96 %b)
  ret i96 %r
}

define i32 @one_of_two_pointers(i32 %a) {
  %memory = alloca [2 x i32]
  store [2 x i32] [i32 5, i32 6], ptr %memory
  %i = and i32 %a, 1
  %indices = insertelement <2 x i32> zeroinitializer, i32 %i, i32 1
  %pointers = getelementptr i32, ptr %memory, <2 x i32> %indices
  %p = extractelement <2 x ptr> %pointers, i32 1
  %r = load i32, ptr %p
  ret i32 %r
}

@bits = internal constant { i24, <32 x i1> } { i24 1, <32 x i1> splat (i1 true) }

define i32 @packed_bits(i32 %a) {
  %r = load i32, ptr getelementptr ({ i24, <32 x i1> }, ptr @bits, i32 0, i32 1)
  ret i32 %r
}
