#include "pipeline/analysis/hints.h"

#include <limits>

#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"

namespace weft {
namespace {

// The number in `!{!"name", i32 number}`, or 0.
unsigned NumberIn(const llvm::MDNode* node) {
  if (node == nullptr || node->getNumOperands() < 2) return 0;
  const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(1));
  return number == nullptr ? 0 : number->getLimitedValue(std::numeric_limits<unsigned>::max());
}

void ReadLoopProperty(const llvm::Metadata* property, LoopHint& hint) {
  const auto* node = llvm::dyn_cast_or_null<llvm::MDTuple>(property);
  if (node == nullptr || node->getNumOperands() == 0) return;
  const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0));
  llvm::StringRef name = text == nullptr ? "" : text->getString();
  if (!name.consume_front("llvm.loop.unroll.")) return;
  hint.keep |= name == "disable";
  hint.unroll |= name == "enable" || name == "full" || name == "count";
  if (name == "count") hint.count = NumberIn(node);
}

}  // namespace

BranchHint BranchHintOf(const llvm::Instruction& terminator) {
  if (!terminator.hasMetadataOtherThanDebugLoc()) return BranchHint::kNone;
  const unsigned number = NumberIn(terminator.getMetadata(kBranchHintMetadata));
  return number <= 2 ? static_cast<BranchHint>(number) : BranchHint::kNone;
}

LoopHint LoopHintOf(const FlowGraph& graph, Node header) {
  LoopHint hint;
  for (const Node latch : graph.predecessors(header)) {
    if (latch < header) continue;
    const llvm::MDNode* loop =
        graph.block(latch)->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
    if (loop == nullptr) continue;
    for (const llvm::Metadata* property : loop->operands()) ReadLoopProperty(property, hint);
  }
  return hint;
}

}  // namespace weft
