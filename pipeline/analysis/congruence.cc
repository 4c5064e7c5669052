#include "pipeline/analysis/congruence.h"

#include <numeric>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/MathExtras.h"

namespace weft {
namespace {

namespace pm = llvm::PatternMatch;

// The most values that one question looks at.
constexpr size_t kMaxValues = 64;

// Numbers stay small enough to be multiplied.
Congruence Make(int64_t modulus, int64_t remainder) {
  if (!llvm::isInt<31>(modulus) || !llvm::isInt<31>(remainder)) return {};
  if (modulus == 0) return {0, remainder};
  modulus = llvm::AbsoluteValue(modulus);
  return {modulus, llvm::mod(remainder, modulus)};
}

Congruence Either(Congruence a, Congruence b) {
  return Make(std::gcd(std::gcd(a.modulus, b.modulus), a.remainder - b.remainder), a.remainder);
}

// Starts from knowing of no value at all, so that a loop adds only what it can.
class Solver {
 public:
  Congruence Solve(const llvm::Value* root) {
    values_.insert(root);
    for (bool changed = true; changed;) {
      const size_t count = values_.size();
      changed = false;
      for (size_t i = 0; i < values_.size(); ++i) changed |= Update(values_[i]);
      changed |= values_.size() != count;
    }
    return known_.lookup(root);
  }

 private:
  bool Update(const llvm::Value* value) {
    const std::optional<Congruence> found = Compute(value);
    if (!found) return false;
    const auto [known, is_new] = known_.try_emplace(value, *found);
    const int64_t before = known->second.modulus;
    known->second = Either(known->second, *found);
    return is_new || known->second.modulus != before;
  }

  std::optional<Congruence> Of(const llvm::Value* value) {
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value)) {
      return Make(0, number->getValue().trySExtValue().value_or(INT64_MAX));
    }
    if (const auto known = known_.find(value); known != known_.end()) return known->second;
    if (!values_.contains(value) && values_.size() == kMaxValues) return Congruence();
    values_.insert(value);
    return std::nullopt;
  }

  std::optional<Congruence> Compute(const llvm::Value* value) {
    if (llvm::isa<llvm::ConstantInt>(value)) return Of(value);
    if (value->getType()->getScalarSizeInBits() < 32) return Congruence();
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr) return Congruence();
    if (llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(value)) {
      return Of(instruction->getOperand(0));
    }
    if (instruction->isBinaryOp()) return Operate(*instruction);
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(value)) return Congruence();
    std::optional<Congruence> any;
    for (const llvm::Value* operand : instruction->operand_values()) {
      if (operand->getType() != value->getType() || llvm::isa<llvm::UndefValue>(operand)) continue;
      if (const auto one = Of(operand)) any = any ? Either(*any, *one) : *one;
    }
    return any;
  }

  std::optional<Congruence> Operate(const llvm::Instruction& operation) {
    const llvm::APInt* number = nullptr;
    if (pm::match(&operation, pm::m_And(pm::m_Value(), pm::m_APInt(number)))) {
      return Make(int64_t{1} << std::min(number->countr_zero(), 16U), 0);
    }
    const std::optional<Congruence> a = Of(operation.getOperand(0));
    std::optional<Congruence> b = Of(operation.getOperand(1));
    if (!a || !b) return std::nullopt;
    if (pm::match(&operation, pm::m_AddLike(pm::m_Value(), pm::m_Value()))) {
      return Make(std::gcd(a->modulus, b->modulus), a->remainder + b->remainder);
    }
    if (operation.getOpcode() == llvm::Instruction::Sub) {
      return Make(std::gcd(a->modulus, b->modulus), a->remainder - b->remainder);
    }
    if (pm::match(&operation, pm::m_Shl(pm::m_Value(), pm::m_APInt(number))) && number->ult(30)) {
      b = Make(0, int64_t{1} << number->getZExtValue());
    } else if (operation.getOpcode() != llvm::Instruction::Mul) {
      return Congruence();
    }
    const int64_t mixed = std::gcd(a->modulus * b->remainder, b->modulus * a->remainder);
    return Make(std::gcd(a->modulus * b->modulus, mixed), a->remainder * b->remainder);
  }

  llvm::SmallSetVector<const llvm::Value*, 16> values_;
  llvm::SmallDenseMap<const llvm::Value*, Congruence, 16> known_;
};

}  // namespace

Congruence CongruenceOf(const llvm::Value* value) { return Solver().Solve(value); }

}  // namespace weft
