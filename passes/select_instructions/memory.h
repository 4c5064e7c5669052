// Pointers, loads and stores. A logical pointer is a variable or one OpAccessChain from it, however
// many steps LLVM took to get there. A kernel's pointer is a value that is cast as needed.

#ifndef PASSES_SELECT_INSTRUCTIONS_MEMORY_H_
#define PASSES_SELECT_INSTRUCTIONS_MEMORY_H_

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "passes/select_instructions/selector.h"

namespace weft::selection {

Id AccessChain(Code& code, Id base, llvm::ArrayRef<Id> indices);

// The pointer to the value of `type` at `pointer`, which may be a first member. 0 if the memory
// there has another type, or the pointer has no typed path.
Id TryPointerTo(Selector& s, llvm::Value* pointer, llvm::Type* type);
// The same, where that is an error.
Id PointerTo(Selector& s, llvm::Value* pointer, llvm::Type* type);

Id Load(Code& code, Id pointer);
void Store(Code& code, Id pointer, Id value);

// 0 if the path is not a typed one.
Id SelectElementPointer(Selector& s, llvm::GEPOperator& path);
Id SelectVariable(Selector& s, llvm::AllocaInst& variable);
// `pointer` is what TryPointerTo gave.
Id SelectLoad(Selector& s, llvm::LoadInst& load, Id pointer);
void SelectStore(Selector& s, llvm::StoreInst& store, Id pointer);
// A kernel's memcpy.
void SelectCopy(Selector& s, llvm::MemCpyInst& copy);

// hlsl.handle, hlsl.buffer and hlsl.address.
Id SelectHandle(Selector& s, llvm::CallInst& call);
Id SelectBuffer(Selector& s, llvm::CallInst& call);
Id SelectAddress(Selector& s, llvm::CallInst& call);

// The image, sampler or acceleration structure that a handle stands for.
Id LoadResource(Selector& s, llvm::Value* handle);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_MEMORY_H_
