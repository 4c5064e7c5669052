// Reads and checks LLVM IR, for `parse-ir` and saved units. Where LLVM's usual entry points abort
// or print on a broken module, these give an error.

#ifndef PIPELINE_RUN_READ_IR_H_
#define PIPELINE_RUN_READ_IR_H_

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/unit.h"

namespace weft {

// Of types, constants and metadata, which LLVM reads and checks by recursion.
inline constexpr unsigned kMaxIrNesting = 1024;

bool IsBitcode(llvm::StringRef bytes);

// Replaces the unit's module with a verified one from text or bitcode. Errors are located in
// `path`. `migrate` may change the module between LLVM's verifier and weft's.
Outcome ReadIr(Unit& unit, llvm::StringRef path, llvm::StringRef contents,
               llvm::function_ref<void(llvm::Module&)> migrate = {});

// LLVM's verifier, and the shape of each declaration.
llvm::Error VerifyIr(const llvm::Module& module);

}  // namespace weft

#endif  // PIPELINE_RUN_READ_IR_H_
