; Masked accesses, matrices, permutations and bitcasts, against `lli`.
; RUN: python3 -B -m testdata.foreign_ir.compare %s

define <4 x i32> @masked(<4 x i32> %a, <4 x i32> %b, <4 x i1> %stores, <4 x i1> %loads) {
  %memory = alloca [4 x i32]
  store <4 x i32> %a, ptr %memory, align 4
  call void @llvm.masked.store(<4 x i32> %b, ptr align 4 %memory, <4 x i1> %stores)
  %r = call <4 x i32> @llvm.masked.load(ptr align 4 %memory, <4 x i1> %loads, <4 x i32> splat (i32 7))
  ret <4 x i32> %r
}

define <4 x i32> @gathered(<4 x i32> %a, <4 x i32> %b, <4 x i2> %where, <4 x i1> %mask) {
  %memory = alloca [4 x i32]
  store <4 x i32> %a, ptr %memory, align 4
  %indices = zext <4 x i2> %where to <4 x i32>
  %pointers = getelementptr i32, ptr %memory, <4 x i32> %indices
  call void @llvm.masked.scatter(<4 x i32> %b, <4 x ptr> align 4 %pointers, <4 x i1> %mask)
  %r = call <4 x i32> @llvm.masked.gather(<4 x ptr> align 4 %pointers, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %r
}

define <4 x i32> @permuted(<4 x i32> %a, <2 x i32> %b) {
  %inserted = call <4 x i32> @llvm.vector.insert(<4 x i32> %a, <2 x i32> %b, i64 2)
  %halves = call { <2 x i32>, <2 x i32> } @llvm.vector.deinterleave2(<4 x i32> %inserted)
  %odd = extractvalue { <2 x i32>, <2 x i32> } %halves, 1
  %upper = call <2 x i32> @llvm.vector.extract(<4 x i32> %a, i64 2)
  %r = call <4 x i32> @llvm.vector.interleave2(<2 x i32> %odd, <2 x i32> %upper)
  ret <4 x i32> %r
}

define <4 x i1> @active_lanes(i32 %first, i32 %count) {
  %r = call <4 x i1> @llvm.get.active.lane.mask(i32 %first, i32 %count)
  ret <4 x i1> %r
}

define i1 @one_bit(<4 x i32> %a) {
  %memory = alloca <4 x i32>
  store <4 x i32> %a, ptr %memory
  %bits = load <128 x i1>, ptr %memory
  %r = extractelement <128 x i1> %bits, i64 97
  ret i1 %r
}

define <4 x double> @regrouped(<8 x i32> %a) {
  %finite = lshr <8 x i32> %a, splat (i32 2)
  %r = bitcast <8 x i32> %finite to <4 x double>
  ret <4 x double> %r
}

define i56 @odd_memory(i56 %a, i24 %b) {
  %memory = alloca [8 x i8]
  store i56 %a, ptr %memory, align 1
  %within = getelementptr i8, ptr %memory, i32 2
  store i24 %b, ptr %within, align 1
  %r = load i56, ptr %memory, align 1
  ret i56 %r
}

define i80 @wide_loop(i80 %a, i3 %n) {
entry:
  br label %loop
loop:
  %x = phi i80 [ %a, %entry ], [ %y, %loop ]
  %i = phi i3 [ %n, %entry ], [ %next, %loop ]
  %y = mul i80 %x, 123456789012345678901
  %next = add i3 %i, 1
  %done = icmp eq i3 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i80 %y
}

define i32 @over_padding(i64 %a, i1 %which) {
  %memory = alloca { [3 x i8], [1 x i32] }
  store i64 %a, ptr %memory, align 4
  %i = zext i1 %which to i32
  %p = getelementptr { [3 x i8], [1 x i32] }, ptr %memory, i32 0, i32 0, i32 %i
  %byte = load i8, ptr %p
  %r = zext i8 %byte to i32
  ret i32 %r
}

define internal void @spoil(ptr byval({ i32, i32 }) %pair) noinline {
  store i32 1, ptr %pair
  ret void
}

define i32 @by_value(i32 %a) {
  %pair = alloca { i32, i32 }
  store i32 %a, ptr %pair
  call void @spoil(ptr byval({ i32, i32 }) %pair)
  %r = load i32, ptr %pair
  ret i32 %r
}

define <4 x i32> @matrices(<4 x i32> %a, <4 x i32> %b) {
  %memory = alloca [6 x i32]
  store [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6], ptr %memory
  %loaded = call <4 x i32> @llvm.matrix.column.major.load(ptr align 4 %memory, i64 3, i1 false, i32 2, i32 2)
  %inner = call <1 x i32> @llvm.matrix.multiply(<4 x i32> %a, <4 x i32> %b, i32 1, i32 4, i32 1)
  %each = shufflevector <1 x i32> %inner, <1 x i32> poison, <4 x i32> zeroinitializer
  %turned = call <4 x i32> @llvm.matrix.transpose(<4 x i32> %a, i32 2, i32 2)
  %product = call <4 x i32> @llvm.matrix.multiply(<4 x i32> %turned, <4 x i32> %loaded, i32 2, i32 2, i32 2)
  %r = add <4 x i32> %product, %each
  ret <4 x i32> %r
}

define i32 @padded_vectors(<8 x i32> %wide, i1 %which) {
  %tagged = alloca [2 x { i32, <8 x i32> }]
  store [2 x { i32, <8 x i32> }] zeroinitializer, ptr %tagged
  %second = getelementptr [2 x { i32, <8 x i32> }], ptr %tagged, i32 0, i32 1, i32 1
  store <8 x i32> %wide, ptr %second
  %offset = select i1 %which, i32 100, i32 36
  %p = getelementptr i8, ptr %tagged, i32 %offset
  %r = load i32, ptr %p
  ret i32 %r
}
