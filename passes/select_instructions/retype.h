// IR from other compilers treats memory as bytes: it steps by byte offsets, reads a float as an
// integer and copies structs with memcpy. Logical SPIR-V can only name members and elements. This
// rewrites such an access, in LLVM IR, into typed accesses to the scalars that it touches:
//
//   %p = getelementptr i8, ptr %pair, i64 4      %p = getelementptr {i32, float}, ptr %pair, 0, 1
//   %x = load i32, ptr %p                   =>   %f = load float, ptr %p
//                                                %x = bitcast float %f to i32

#ifndef PASSES_SELECT_INSTRUCTIONS_RETYPE_H_
#define PASSES_SELECT_INSTRUCTIONS_RETYPE_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instruction.h"

namespace weft::selection {

// The type of the memory at a pointer that no getelementptr made, or null.
using RootType = llvm::function_ref<llvm::Type*(llvm::Value* root)>;

// Puts typed accesses before a load, store, atomic, memcpy, memmove or memset, and gives them its
// uses. Returns whether it could; the caller erases `access`.
bool RetypeAccess(llvm::Instruction& access, RootType root_type);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_RETYPE_H_
