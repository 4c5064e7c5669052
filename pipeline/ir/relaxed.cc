#include "pipeline/ir/relaxed.h"

#include "pipeline/ir/attributes.h"

namespace weft {

bool IsRelaxed(DeclaredType type) {
  type = type.Innermost();
  if (type.Is(DeclaredType::Kind::kVector) || type.Is(DeclaredType::Kind::kMatrix)) {
    type = type.element();
  }
  return type.attributes().Has(Attr::kRelaxed);
}

void MarkRelaxed(llvm::Instruction& instruction, std::optional<bool> is_signed) {
  llvm::LLVMContext& context = instruction.getContext();
  llvm::SmallVector<llvm::Metadata*, 1> sign;
  if (is_signed) sign.push_back(llvm::MDString::get(context, *is_signed ? "signed" : "unsigned"));
  instruction.setMetadata(kRelaxedMetadata, llvm::MDNode::get(context, sign));
}

std::optional<bool> RelaxedSign(const llvm::MDNode* mark) {
  if (mark == nullptr || mark->getNumOperands() != 1) return std::nullopt;
  return mark->getOperand(0).equalsStr("signed");
}

}  // namespace weft
