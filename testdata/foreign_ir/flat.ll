; An index that runs flat over the members of a struct, against `lli`.
; RUN: python3 -B -m testdata.foreign_ir.compare %s

%Halves = type { [4 x i32], [4 x i32] }
%Tagged = type { float, [2 x i32], i32 }

define internal void @count_up(ptr %words, i32 %first) alwaysinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %p = getelementptr i32, ptr %words, i32 %i
  %value = add i32 %first, %i
  store i32 %value, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 8
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @into_the_next_array(i32 %a, i32 %b) {
  %memory = alloca %Halves
  call void @count_up(ptr %memory, i32 %b)
  %i = and i32 %a, 3
  %p = getelementptr %Halves, ptr %memory, i32 0, i32 1, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @backwards(i32 %a, i32 %b) {
  %memory = alloca [2 x %Tagged]
  call void @count_up(ptr %memory, i32 %b)
  %last = getelementptr i32, ptr %memory, i32 7
  %i = or i32 %a, -8
  %j = add i32 %i, 1
  %p = getelementptr i32, ptr %last, i32 %j
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @rows_of_structs(i32 %a, i32 %b) {
  %memory = alloca [2 x [2 x { i32, [1 x i32] }]]
  call void @count_up(ptr %memory, i32 %b)
  %i = and i32 %a, 3
  %element = getelementptr i64, ptr %memory, i32 %i
  %p = getelementptr i8, ptr %element, i32 4
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @cleared_in_part(i32 %a, i32 %b) {
  %memory = alloca %Halves
  call void @count_up(ptr %memory, i32 %b)
  %length = and i32 %a, 28
  call void @llvm.memset(ptr align 4 %memory, i8 0, i32 %length, i1 false)
  %p = getelementptr %Halves, ptr %memory, i32 0, i32 1, i32 1
  %r = load i32, ptr %p
  ret i32 %r
}

; The type of a step is not that of the memory, whose data lies in its padding too.
define i32 @copied_with_padding(i32 %a, i32 %b) {
  %memory = alloca %Halves
  call void @count_up(ptr %memory, i32 %b)
  %i = and i32 %a, 1
  %from = getelementptr { i8, i32 }, ptr %memory, i32 %i
  %to = getelementptr { i8, i32 }, ptr %memory, i32 2
  call void @llvm.memcpy(ptr align 4 %to, ptr align 4 %from, i32 8, i1 false)
  %p = getelementptr %Halves, ptr %memory, i32 0, i32 1, i32 0
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @back_from_the_end(i32 %a, i32 %b) {
  %memory = alloca { [6 x i32], [2 x i32] }
  call void @count_up(ptr %memory, i32 %b)
  %bit = and i32 %a, 1
  %count = add i32 %bit, 1
  %end = getelementptr { [6 x i32], [2 x i32] }, ptr %memory, i32 0, i32 1, i32 %count
  %p = getelementptr i32, ptr %end, i32 -1
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @index_that_wraps(i32 %a, i32 %b) {
  %memory = alloca [4 x { i32, i32 }]
  call void @count_up(ptr %memory, i32 %b)
  %ends = and i32 %a, u0x80000003
  %i = shl i32 %ends, 1
  %p = getelementptr i32, ptr %memory, i32 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; A union has the type of one member, and the others have data in its padding.
%Union = type [2 x { i32, <2 x i32> }]

define internal i32 @second_word(ptr %words) {
  %p = getelementptr i32, ptr %words, i32 1
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @copies_of_a_union(i32 %a) {
  %first = alloca %Union
  %second = alloca %Union
  %third = alloca %Union
  call void @count_up(ptr %first, i32 %a)
  call void @llvm.memcpy(ptr align 4 %second, ptr align 4 %first, i32 32, i1 false)
  call void @llvm.memcpy(ptr align 4 %third, ptr align 4 %second, i32 32, i1 false)
  %r = call i32 @second_word(ptr %third)
  ret i32 %r
}

define internal i32 @write_then_read(ptr %to, ptr %from) noinline {
  store i32 5, ptr %to
  %r = load i32, ptr %from
  ret i32 %r
}

define internal void @clear_two(ptr %first) noinline {
  call void @llvm.memset(ptr align 4 %first, i8 0, i32 8, i1 false)
  ret void
}

define i32 @parts_passed_to_calls(i32 %a, i32 %b) {
  %memory = alloca [8 x i32]
  call void @count_up(ptr %memory, i32 %b)
  %i = and i32 %a, 3
  %one = getelementptr [8 x i32], ptr %memory, i32 0, i32 1
  %any = getelementptr [8 x i32], ptr %memory, i32 0, i32 %i
  call void @clear_two(ptr %one)
  %r = call i32 @write_then_read(ptr %one, ptr %any)
  ret i32 %r
}
