#include "pipeline/analysis/ranges.h"

#include <optional>

#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

namespace weft {
namespace {

namespace pm = llvm::PatternMatch;
using llvm::ConstantRange;

constexpr unsigned kMaxDepth = 4;

// Of `phi [start, phi + step]`, where the edge back is taken only until the count reaches an end.
std::optional<ConstantRange> RangeOfCounter(const llvm::PHINode& phi) {
  llvm::BinaryOperator* next = nullptr;
  llvm::Value* from = nullptr;
  llvm::Value* by = nullptr;
  const llvm::APInt* start = nullptr;
  const llvm::APInt* step = nullptr;
  if (!llvm::matchSimpleRecurrence(&phi, next, from, by) ||
      next->getOpcode() != llvm::Instruction::Add || !pm::match(from, pm::m_APInt(start)) ||
      !pm::match(by, pm::m_APInt(step)) || step->isZero()) {
    return std::nullopt;
  }
  const llvm::BasicBlock* latch = phi.getIncomingBlock(phi.getIncomingValue(0) == next ? 0 : 1);
  llvm::CmpPredicate test;
  llvm::Value* tested = nullptr;
  const llvm::APInt* limit = nullptr;
  llvm::BasicBlock* if_true = nullptr;
  llvm::BasicBlock* if_false = nullptr;
  if (!pm::match(
          latch->getTerminator(),
          pm::m_Br(pm::m_ICmp(test, pm::m_Value(tested), pm::m_APInt(limit)), if_true, if_false)) ||
      if_true == if_false || (tested != next && tested != &phi)) {
    return std::nullopt;
  }
  const llvm::CmpInst::Predicate goes_on = if_true == phi.getParent()
                                               ? llvm::CmpInst::Predicate(test)
                                               : llvm::CmpInst::getInversePredicate(test);
  // The counts that the edge back refuses. The first of them on the way ends the loop, unless a
  // step can leap over them all.
  ConstantRange ends = ConstantRange::makeExactICmpRegion(goes_on, *limit).inverse();
  if (tested == &phi) ends = ends.add(*step);
  if (ends.isEmptySet() || ends.contains(*start)) return std::nullopt;
  const bool rises = step->isStrictlyPositive();
  const llvm::APInt end = rises ? ends.getLower() : ends.getUpper() - 1;
  const llvm::APInt distance = rises ? end - *start : *start - end;
  if (!distance.urem(step->abs()).isZero() &&
      (ends.getUpper() - ends.getLower()).ult(step->abs())) {
    return std::nullopt;
  }
  return rises ? ConstantRange(*start, end) : ConstantRange(end + 1, *start + 1);
}

ConstantRange RangeOf(const llvm::Value* value, const llvm::DataLayout& layout, unsigned depth) {
  ConstantRange known =
      llvm::computeConstantRangeIncludingKnownBits(value, /*ForSigned=*/true, layout);
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || depth == kMaxDepth) return known;
  const auto operand = [&](unsigned i) {
    return RangeOf(instruction->getOperand(i), layout, depth + 1);
  };
  std::optional<ConstantRange> found;
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) {
    found = RangeOfCounter(*phi);
  } else if (const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value)) {
    found = operand(0).binaryOp(operation->getOpcode(), operand(1));
  } else if (llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(value)) {
    found = operand(0).castOp(llvm::cast<llvm::CastInst>(value)->getOpcode(), known.getBitWidth());
  }
  return found ? known.intersectWith(*found, ConstantRange::Signed) : known;
}

}  // namespace

ConstantRange RangeOf(const llvm::Value* value, const llvm::DataLayout& layout) {
  return RangeOf(value, layout, 0);
}

}  // namespace weft
