// For the verifier of a pass that lowers something: where some of it is left.

#ifndef PIPELINE_CORE_LEFTOVERS_H_
#define PIPELINE_CORE_LEFTOVERS_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instruction.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft {

using InstructionTest = llvm::function_ref<bool(llvm::Instruction&)>;

// The first instruction that is `unwanted`, in words.
Flaw FindInstruction(const Unit& unit, InstructionTest unwanted);

// The first function that is `unwanted` and has a call, in words.
Flaw FindCall(const Unit& unit, llvm::function_ref<bool(const llvm::Function&)> unwanted);

// Whether a value of this type has a resource in it, be that a handle or as another front end has
// it.
bool HoldsResource(llvm::Type* type);

// A unit to try a pass on. Its IR is in the context of `unit`, which must outlive it.
Unit ScratchCopy(const Unit& unit);

// The first instruction again, but only if `run` would leave fewer of them. This is for a pass that
// removes what it can, and leaves the rest for another to refuse at the user's line. Whether it is
// missing shows only by trying it, on a copy.
Flaw FindLeftover(const Unit& unit, InstructionTest unwanted, llvm::function_ref<void(Unit&)> run);

}  // namespace weft

#endif  // PIPELINE_CORE_LEFTOVERS_H_
