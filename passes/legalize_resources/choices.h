// What the two halves of `legalize-resources` share: run-time choices among things that SPIR-V
// cannot hold in a value.

#ifndef PASSES_LEGALIZE_RESOURCES_CHOICES_H_
#define PASSES_LEGALIZE_RESOURCES_CHOICES_H_

#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::legalize_resources {

// The phis and selects that `value` is chosen by, and what they choose from, in a fixed order.
struct Choice {
  std::vector<llvm::Instruction*> nodes;
  std::vector<llvm::Value*> leaves;
};
Choice ChoiceOf(llvm::Value* value);

// Replaces `access` by a switch on `selector` with a copy of it for each of `keys`, the last as the
// default. `adapt` gets each copy with the position of its key, and may insert code before it.
// Returns the copies.
using Adapter = llvm::function_ref<void(llvm::Instruction& copy, size_t position)>;
std::vector<llvm::Instruction*> BranchAround(llvm::Instruction& access, llvm::Value* selector,
                                             llvm::ArrayRef<unsigned> keys, Adapter adapt);

// The same without a branch, for an address, or an access that has no effect but needs all lanes,
// as a sample with an implicit level does: every copy runs, and one result is selected.
std::vector<llvm::Instruction*> RunAllAndSelect(llvm::Instruction& access, llvm::Value* selector,
                                                llvm::ArrayRef<unsigned> keys, Adapter adapt);

inline bool IsPointerChoice(const llvm::Instruction& value) {
  return llvm::isa<llvm::PHINode, llvm::SelectInst>(value) && value.getType()->isPointerTy();
}

// Removes phis and selects of pointers.
Outcome LegalizePointerChoices(Unit& unit, llvm::Function& function);

// Gives every type that holds a handle two plain integers instead, except in direct handles.
void RetypeHandleData(llvm::Module& module);

}  // namespace weft::legalize_resources

#endif  // PASSES_LEGALIZE_RESOURCES_CHOICES_H_
