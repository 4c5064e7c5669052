// `!weft.relaxed` marks a result of minimum precision. A device widens such an integer by the sign
// of its type, which LLVM's types lack, so the mark on one says that too.

#ifndef PIPELINE_IR_RELAXED_H_
#define PIPELINE_IR_RELAXED_H_

#include <optional>

#include "llvm/IR/Instruction.h"
#include "llvm/IR/Metadata.h"
#include "pipeline/ir/declaration.h"

namespace weft {

inline constexpr llvm::StringLiteral kRelaxedMetadata = "weft.relaxed";

// Whether the type's scalars have minimum precision.
bool IsRelaxed(DeclaredType type);

// `is_signed` is nothing for a float.
void MarkRelaxed(llvm::Instruction& instruction, std::optional<bool> is_signed);

// Whether a mark says "signed"; nothing if it is missing or has no sign.
std::optional<bool> RelaxedSign(const llvm::MDNode* mark);

}  // namespace weft

#endif  // PIPELINE_IR_RELAXED_H_
