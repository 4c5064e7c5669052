// Checks a module against the tables of operations and attributes, which LLVM's verifier cannot:
// to it, operations are variadic functions and declarations are metadata.

#ifndef PIPELINE_IR_VERIFY_H_
#define PIPELINE_IR_VERIFY_H_

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "pipeline/ir/attributes.h"

namespace weft {

// As with LLVM's verifier, a message about an instruction quotes it on its second line.
llvm::Error VerifyAgainstTables(const llvm::Module& module);

// Whether that check accepts this attribute at `place`.
bool FitsTable(Attribute attribute, AttributeRow::Places place);

}  // namespace weft

#endif  // PIPELINE_IR_VERIFY_H_
