#include "passes/import_resources/packed_fields.h"

#include <cstdint>

#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "pipeline/ir/walk.h"

namespace weft::import_resources {
namespace {

// The most values that the search for one field looks at.
constexpr int kMaxSteps = 64;

// A value that holds the bits of `whole` from `first` on, as many as `type` has; or null.
llvm::Value* FieldAt(llvm::Value* whole, uint64_t first, llvm::IntegerType* type, int& steps) {
  namespace pm = llvm::PatternMatch;
  const uint64_t width = whole->getType()->getIntegerBitWidth();
  const uint64_t end = first + type->getBitWidth();
  if (first >= width) return llvm::ConstantInt::get(type, 0);
  if (end > width || ++steps > kMaxSteps) return nullptr;
  if (whole->getType() == type) return whole;

  llvm::Value* a = nullptr;
  llvm::Value* b = nullptr;
  uint64_t shift = 0;
  if (pm::match(whole, pm::m_ZExt(pm::m_Value(a)))) return FieldAt(a, first, type, steps);
  if (pm::match(whole, pm::m_LShr(pm::m_Value(a), pm::m_ConstantInt(shift))) && shift < width) {
    return FieldAt(a, first + shift, type, steps);
  }
  if (pm::match(whole, pm::m_Shl(pm::m_Value(a), pm::m_ConstantInt(shift)))) {
    if (end <= shift) return llvm::ConstantInt::get(type, 0);
    return first >= shift ? FieldAt(a, first - shift, type, steps) : nullptr;
  }
  if (!pm::match(whole, pm::m_Or(pm::m_Value(a), pm::m_Value(b)))) return nullptr;
  a = FieldAt(a, first, type, steps);
  b = FieldAt(b, first, type, steps);
  if (a == nullptr || b == nullptr) return nullptr;
  if (pm::match(a, pm::m_Zero())) return b;
  return pm::match(b, pm::m_Zero()) ? a : nullptr;
}

}  // namespace

void UnpackFields(llvm::Function& function) {
  llvm::SmallVector<llvm::WeakTrackingVH, 16> replaced;
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    auto* type = llvm::dyn_cast<llvm::IntegerType>(instruction.getType());
    if (type == nullptr || !llvm::isa<llvm::TruncInst>(instruction)) continue;
    int steps = 0;
    llvm::Value* field = FieldAt(instruction.getOperand(0), 0, type, steps);
    if (field == nullptr || field == &instruction) continue;
    instruction.replaceAllUsesWith(field);
    replaced.emplace_back(&instruction);
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

}  // namespace weft::import_resources
