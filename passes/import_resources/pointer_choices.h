// LLVM's optimizer merges accesses to buffers, and leaves a phi or select of their pointers. This
// chooses among the handles and indices instead:
//
//   select %c, getpointer(%h, 1), getpointer(%h, 3)   =>   getpointer(%h, (select %c, 1, 3))
//
// Where the pointers differ in more, as in a struct's member, each access becomes a branch.

#ifndef PASSES_IMPORT_RESOURCES_POINTER_CHOICES_H_
#define PASSES_IMPORT_RESOURCES_POINTER_CHOICES_H_

#include "llvm/IR/Function.h"

namespace weft::import_resources {

// Whether this is a phi or select of pointers, and what it chooses from.
bool IsChoice(const llvm::Value* value);
llvm::User::op_range Alternatives(llvm::Instruction& choice);

// Returns whether it changed anything. A choice that it cannot follow stays.
bool RemovePointerChoices(llvm::Function& function);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_POINTER_CHOICES_H_
