#include "passes/import_resources/pointer_steps.h"

#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "passes/import_resources/handles.h"
#include "passes/import_resources/pointer_choices.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/byte_address.h"
#include "pipeline/transform/simplify.h"

namespace weft::import_resources {
namespace {

using llvm::Instruction;
using llvm::Value;

ByteAddress AddressOf(Value* pointer, const Instruction& user) {
  ByteAddress address = ByteAddressOf(pointer, user.getDataLayout());
  Unscale(address.offset);
  return address;
}

// The most bytes that `unit` and every part of the offset are multiples of.
int64_t CommonUnit(int64_t unit, const ByteOffset& offset) {
  for (const ByteOffset::Term term : offset.terms) unit = std::gcd(unit, term.scale);
  return std::gcd(unit, offset.constant);
}

bool Continues(const ByteAddress& address, const Instruction& choice) {
  return IsChoice(address.root) && address.root->getType() == choice.getType();
}

// Choices that feed each other, directly or by steps. Each becomes a choice of where the walk
// began, and a choice of how many bytes it has come.
class Walk {
 public:
  explicit Walk(std::vector<Instruction*> choices) : choices_(std::move(choices)) {
    llvm::SmallPtrSet<Value*, 2> roots;
    for (Instruction* choice : choices_) {
      for (Value* pointer : Alternatives(*choice)) {
        const ByteAddress address = AddressOf(pointer, *choice);
        if (Continues(address, *choice)) {
          steps_ |= !address.offset.IsZero();
        } else if (!llvm::isa<llvm::UndefValue>(pointer)) {
          roots.insert(address.root);
        }
      }
    }
    if (roots.size() == 1 && IsVariable(*roots.begin())) variable_ = *roots.begin();
  }

  bool Count() {
    if (!steps_) return false;
    for (Instruction* choice : choices_) {
      Instruction* count = choice->clone();
      count->mutateType(llvm::Type::getInt32Ty(choice->getContext()));
      count->insertBefore(choice->getIterator());
      Instruction* start = choice->clone();
      start->insertBefore(choice->getIterator());
      copies_[choice] = {start, count};
    }
    for (Instruction* choice : choices_) FillIn(*choice);
    for (Instruction* choice : choices_) {
      const auto [start, count] = copies_[choice];
      llvm::IRBuilder<> builder(choice->getParent(), *choice->getInsertionPointAfterDef());
      choice->replaceAllUsesWith(builder.CreatePtrAdd(variable_ ? variable_ : start, count));
    }
    for (Instruction* choice : choices_) {
      auto* start = llvm::dyn_cast<llvm::PHINode>(copies_[choice].start);
      if (Value* only = start != nullptr ? start->hasConstantValue() : nullptr) {
        start->replaceAllUsesWith(only);
      }
    }
    return true;
  }

 private:
  // One that is in reach of every choice.
  bool IsVariable(const Value* root) const {
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(root);
    return root->getType() == choices_[0]->getType() &&
           (local != nullptr ? local->isStaticAlloca() : llvm::isa<llvm::GlobalVariable>(root));
  }

  void FillIn(Instruction& choice) {
    const auto [start, count] = copies_[&choice];
    auto* phi = llvm::dyn_cast<llvm::PHINode>(&choice);
    llvm::SmallDenseMap<const Instruction*, Value*> sums;  // a block may come twice in a phi
    for (const llvm::Use& use : Alternatives(choice)) {
      Instruction* place = phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : count;
      llvm::IRBuilder<> builder(place);
      const ByteAddress address = AddressOf(use, choice);
      const bool continues = Continues(address, choice);
      Value* sum = CountUnits(builder, continues || variable_ ? address.offset : ByteOffset(), 1);
      if (continues) {
        const Copies from = copies_[address.root];
        start->setOperand(use.getOperandNo(), from.start);
        sum = builder.CreateAdd(from.count, sum);
      }
      if (phi != nullptr) sum = sums.try_emplace(place, sum).first->second;
      count->setOperand(use.getOperandNo(), sum);
    }
  }

  struct Copies {
    Instruction* start;
    Instruction* count;
  };

  std::vector<Instruction*> choices_;
  bool steps_ = false;
  Value* variable_ = nullptr;  // if all is within one, the walk begins at its start
  llvm::DenseMap<const Value*, Copies> copies_;
};

// From the start of a buffer, whose handle is then the root.
ByteAddress WholeAddressOf(Value* pointer, const Instruction& user) {
  ByteAddress address = AddressOf(pointer, user);
  if (!IsGetPointer(address.root)) return address;
  const auto& call = *llvm::cast<llvm::CallInst>(address.root);
  llvm::Type* contents = call.getArgOperand(0)->getType()->getContainedType(0);
  if (!contents->isArrayTy() || !contents->isSized()) return address;
  const uint64_t stride = user.getDataLayout().getTypeAllocSize(contents->getArrayElementType());
  address.offset.terms.push_back({call.getArgOperand(1), static_cast<int64_t>(stride)});
  address.root = call.getArgOperand(0);
  return address;
}

struct Distance {
  Value* units;
  int64_t unit;
};

// Of `to` from `from`, if they point into the same thing.
std::optional<Distance> DistanceOf(Value* to, Value* from, Instruction& user) {
  const ByteAddress end = WholeAddressOf(to, user);
  const ByteAddress start = WholeAddressOf(from, user);
  if (end.root != start.root) return std::nullopt;
  const int64_t unit = std::max<int64_t>(CommonUnit(CommonUnit(0, end.offset), start.offset), 1);
  llvm::IRBuilder<> builder(&user);
  Value* units = CountUnits(builder, end.offset, unit);
  return Distance{builder.CreateSub(units, CountUnits(builder, start.offset, unit)), unit};
}

Value* ByOffset(Instruction& instruction) {
  namespace pm = llvm::PatternMatch;
  if (!instruction.getType()->isIntegerTy()) return nullptr;
  llvm::IRBuilder<> builder(&instruction);
  Value* left = nullptr;
  Value* right = nullptr;
  if (pm::match(&instruction,
                pm::m_Sub(pm::m_PtrToInt(pm::m_Value(left)), pm::m_PtrToInt(pm::m_Value(right))))) {
    const std::optional<Distance> distance = DistanceOf(left, right, instruction);
    if (!distance) return nullptr;
    Value* bytes = builder.CreateMul(distance->units, builder.getInt32(distance->unit));
    return builder.CreateSExtOrTrunc(bytes, instruction.getType());
  }
  auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
  if (compare == nullptr || !compare->getOperand(0)->getType()->isPointerTy()) return nullptr;
  const auto distance = DistanceOf(compare->getOperand(0), compare->getOperand(1), instruction);
  if (!distance) return nullptr;
  return builder.CreateICmp(compare->getSignedPredicate(), distance->units, builder.getInt32(0));
}

}  // namespace

bool CountPointerSteps(llvm::Function& function) {
  llvm::EquivalenceClasses<Instruction*> walks;
  for (Instruction& choice : InstructionsOf(function)) {
    if (!IsChoice(&choice)) continue;
    for (Value* pointer : Alternatives(choice)) {
      const ByteAddress address = ByteAddressOf(pointer, function.getDataLayout());
      if (Continues(address, choice)) {
        walks.unionSets(&choice, llvm::cast<Instruction>(address.root));
      }
    }
  }
  bool changed = false;
  for (const auto* member : walks) {
    if (!member->isLeader()) continue;
    changed |= Walk({walks.member_begin(*member), walks.member_end()}).Count();
  }
  if (changed) RemoveUnusedValues(function);
  return changed;
}

bool ComparePointersByOffset(llvm::Function& function) {
  bool changed = false;
  for (Instruction& instruction : InstructionsOf(function)) {
    if (!llvm::isa<llvm::ICmpInst, llvm::BinaryOperator>(instruction)) continue;
    if (Value* value = ByOffset(instruction)) {
      instruction.replaceAllUsesWith(value);
      changed = true;
    }
  }
  if (changed) RemoveUnusedValues(function);
  return changed;
}

}  // namespace weft::import_resources
