// LLVM IR says much beside its instructions. This refuses what would change a program's meaning and
// has no form in SPIR-V. docs/llvm-ir.md has the whole table.

#ifndef PASSES_PARSE_IR_AUDIT_H_
#define PASSES_PARSE_IR_AUDIT_H_

#include "pipeline/core/unit.h"

namespace weft::parse_ir {

// Reports an error for each such thing, by its name, unless it is in code that is left out.
void Audit(Unit& unit);

// Reports, at the global's line, that the target cannot express something that it has.
void Refuse(Unit& unit, const llvm::GlobalValue& global, const llvm::Twine& what);

// By its `!llvm.ident`.
bool IsFromClang(const llvm::Module& module);

// Warns at the global's line.
void Warn(Unit& unit, const llvm::GlobalValue& global, const llvm::Twine& message);

}  // namespace weft::parse_ir

#endif  // PASSES_PARSE_IR_AUDIT_H_
