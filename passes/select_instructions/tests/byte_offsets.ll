; Accesses that ignore the memory's type reach the same bytes as they would on a CPU.
; RUN: weft opt --target=spirv-unknown-unknown -p select-instructions,drop-unused,declare-capabilities,emit,validate %s -Fo %t.spv
; RUN: weft sim %t.spv --wave=1 --function=member --expects=1073741824
; RUN: weft sim %t.spv --wave=1 --function=flat_index --expects=6
; RUN: weft sim %t.spv --wave=1 --function=array_in_struct --expects=31
; RUN: weft sim %t.spv --wave=1 --function=straddle --expects=1719109785
; RUN: weft sim %t.spv --wave=1 --function=one_byte --expects=305463160
; RUN: weft sim %t.spv --wave=1 --function=copy --expects=16843014

%Item = type { i32, [3 x i32] }

@grid = internal global [2 x [3 x i32]] [[3 x i32] [i32 1, i32 2, i32 3], [3 x i32] [i32 4, i32 5, i32 6]]
@items = internal global [2 x %Item] [%Item zeroinitializer, %Item { i32 29, [3 x i32] [i32 30, i32 31, i32 32] }]
@one = internal global i32 1

define i32 @member() {
  %pair = alloca { i32, float }
  store { i32, float } { i32 1, float 2.0 }, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  %bits = load i32, ptr %second
  ret i32 %bits
}

define i32 @flat_index() {
  %one = load i32, ptr @one
  %five = add i32 %one, 4
  %p = getelementptr i32, ptr @grid, i32 %five
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @array_in_struct() {
  %one = load i32, ptr @one
  %bytes = shl i32 %one, 4
  %item = getelementptr i8, ptr @items, i32 %bytes
  %array = getelementptr i8, ptr %item, i32 4
  %p = getelementptr i32, ptr %array, i32 %one
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @straddle() {
  %words = alloca [2 x i32]
  store <2 x i32> <i32 u0x8899AABB, i32 u0x44556677>, ptr %words
  %middle = getelementptr i8, ptr %words, i32 2
  %x = load i32, ptr %middle, align 1
  ret i32 %x
}

define i32 @one_byte() {
  %word = alloca i32
  store i32 u0x12345678, ptr %word
  %one = load i32, ptr @one
  %byte = getelementptr i8, ptr %word, i32 %one
  store i8 -1, ptr %byte
  %x = load i32, ptr %word
  ret i32 %x
}

define i32 @copy() {
  %item = alloca %Item
  call void @llvm.memset.p0.i32(ptr %item, i8 1, i32 16, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %item, ptr getelementptr (i8, ptr @grid, i32 8), i32 12, i1 false)
  %copied = getelementptr %Item, ptr %item, i32 0, i32 1, i32 1
  %filled = getelementptr %Item, ptr %item, i32 0, i32 1, i32 2
  %a = load i32, ptr %copied
  %b = load i32, ptr %filled
  %sum = add i32 %a, %b
  ret i32 %sum
}
