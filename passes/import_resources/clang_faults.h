// What Clang 22 gets wrong or leaves out in its IR for HLSL, as far as the IR shows it.

#ifndef PASSES_IMPORT_RESOURCES_CLANG_FAULTS_H_
#define PASSES_IMPORT_RESOURCES_CLANG_FAULTS_H_

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/GlobalVariable.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::import_resources {

// GetDimensions stores LLVM's size of an element, and as 64 bits into a `uint`. This gives it the
// stride that the buffer will have.
Outcome MendStrides(Unit& unit);

// Reports an error if a member that is used is, or follows, a matrix whose shape the IR does not
// tell. Warns of one that Clang has moved by aligning a vector. `members` has the global for each
// member, or null.
bool CheckConstantBuffer(Unit& unit, llvm::StringRef name, llvm::StructType& record,
                         llvm::ArrayRef<llvm::GlobalVariable*> members);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_CLANG_FAULTS_H_
