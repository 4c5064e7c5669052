// LLVM has many ways for a function or variable to be seen from outside, or to be run. SPIR-V has
// entry points, exports and imports.

#ifndef PASSES_PARSE_IR_LINKAGE_H_
#define PASSES_PARSE_IR_LINKAGE_H_

#include "llvm/ADT/DenseSet.h"
#include "pipeline/core/unit.h"

namespace weft::parse_ir {

// Afterwards there is no alias and nothing hidden, and an entry point is marked as its target's
// are. A module that shows nothing to the outside has its functions in `llvm.compiler.used`. One
// that says it `is_library` exports its functions even beside an entry point. May report errors.
void SettleLinkage(Unit& unit, bool is_library);

// These globals, and those that they lead to.
llvm::DenseSet<const llvm::Value*> FindReached(llvm::ArrayRef<const llvm::GlobalValue*> roots);
// The same, from the entry points and exports.
llvm::DenseSet<const llvm::Value*> FindKept(const Unit& unit);

}  // namespace weft::parse_ir

#endif  // PASSES_PARSE_IR_LINKAGE_H_
