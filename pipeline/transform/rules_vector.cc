// Swizzles of swizzles and chains of insertions become one shuffle where two vectors hold all the
// components, and a component is taken from where it was made.

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/transform/lanes.h"
#include "pipeline/transform/rules.h"

namespace weft {
namespace {

// Bounds the search for a component, which keeps long chains linear.
constexpr unsigned kMaxSteps = 48;

bool IsConstant(const Lane& lane) { return llvm::isa_and_nonnull<llvm::Constant>(lane.scalar); }

llvm::Value* SimplifyExtraction(llvm::ExtractElementInst& extract) {
  llvm::Value* vector = extract.getVectorOperand();
  const std::optional<unsigned> index = ConstantIndex(extract.getIndexOperand(), vector->getType());
  if (!index) return nullptr;
  const Lane lane = LaneOf(vector, *index);
  if (lane.scalar != nullptr) return lane.scalar;
  if (lane.vector == vector) return nullptr;
  extract.setOperand(0, lane.vector);
  extract.setOperand(1, llvm::ConstantInt::get(extract.getIndexOperand()->getType(), lane.index));
  return &extract;
}

// A shuffle that gives `lanes`: from two vectors of one type, or one and a constant.
struct Shuffle {
  std::array<llvm::Value*, 2> sources = {};
  llvm::SmallVector<int, 4> mask;
};

std::optional<Shuffle> AsShuffle(llvm::ArrayRef<Lane> lanes) {
  Shuffle shuffle;
  auto& [first, second] = shuffle.sources;
  for (const Lane& lane : lanes) {
    if (lane.vector == nullptr && !IsConstant(lane)) return std::nullopt;
    if (lane.vector == nullptr || lane.vector == first || lane.vector == second) continue;
    if (second != nullptr || (first != nullptr && first->getType() != lane.vector->getType())) {
      return std::nullopt;
    }
    (first == nullptr ? first : second) = lane.vector;
  }
  if (first == nullptr) return std::nullopt;
  const unsigned width = PartCount(first->getType());
  llvm::SmallVector<llvm::Constant*, 4> constants;
  for (const Lane& lane : lanes) {
    if (lane.vector != nullptr) {
      shuffle.mask.push_back(lane.index + (lane.vector == first ? 0 : width));
    } else if (lane.IsUndefined()) {
      shuffle.mask.push_back(llvm::PoisonMaskElem);
    } else {
      auto* constant = llvm::cast<llvm::Constant>(lane.scalar);
      if (!llvm::is_contained(constants, constant)) constants.push_back(constant);
      shuffle.mask.push_back(width + (llvm::find(constants, constant) - constants.begin()));
    }
  }
  if (!constants.empty()) {
    if (second != nullptr || constants.size() > width) return std::nullopt;
    constants.resize(width, constants.back());
    second = llvm::ConstantVector::get(constants);
  }
  if (second == nullptr) second = llvm::PoisonValue::get(first->getType());
  return shuffle;
}

bool IsIdentity(const Shuffle& shuffle) {
  if (shuffle.mask.size() != PartCount(shuffle.sources[0]->getType())) return false;
  return llvm::all_of(llvm::enumerate(shuffle.mask), [](const auto& entry) {
    return entry.value() < 0 || static_cast<size_t>(entry.value()) == entry.index();
  });
}

llvm::Value* SimplifyBuilt(llvm::Instruction& built, llvm::IRBuilderBase& builder) {
  const Lanes lanes = LanesOf(&built);
  if (llvm::all_of(lanes, IsConstant)) {
    return llvm::ConstantVector::get(llvm::map_to_vector(
        lanes, [](const Lane& lane) { return llvm::cast<llvm::Constant>(lane.scalar); }));
  }
  const std::optional<Shuffle> shuffle = AsShuffle(lanes);
  if (!shuffle || llvm::is_contained(shuffle->sources, &built)) return nullptr;
  if (IsIdentity(*shuffle)) return shuffle->sources[0];
  // An undefined component would become poison.
  if (llvm::any_of(lanes, [](const Lane& lane) {
        return lane.IsUndefined() && !llvm::isa<llvm::PoisonValue>(lane.scalar);
      })) {
    return nullptr;
  }
  auto* old = llvm::dyn_cast<llvm::ShuffleVectorInst>(&built);
  if (old != nullptr && old->getOperand(0) == shuffle->sources[0] &&
      old->getOperand(1) == shuffle->sources[1]) {
    return nullptr;
  }
  return builder.CreateShuffleVector(shuffle->sources[0], shuffle->sources[1], shuffle->mask);
}

llvm::Value* SimplifyInsertElement(llvm::InsertElementInst& insert, llvm::IRBuilderBase& builder) {
  if (!ConstantIndex(insert.getOperand(2), insert.getType())) return nullptr;
  auto* earlier = llvm::dyn_cast<llvm::InsertElementInst>(insert.getOperand(0));
  if (earlier != nullptr && earlier->getOperand(2) == insert.getOperand(2)) {
    insert.setOperand(0, earlier->getOperand(0));
    return &insert;
  }
  // A chain is looked at once, from its end.
  if (insert.hasOneUse() && llvm::isa<llvm::InsertElementInst>(insert.user_back())) return nullptr;
  return SimplifyBuilt(insert, builder);
}

}  // namespace

bool Lane::IsUndefined() const { return llvm::isa_and_nonnull<llvm::UndefValue>(scalar); }

Lane LaneOf(llvm::Value* vector, unsigned index) {
  llvm::Value* scalar = nullptr;
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(vector)) {
      if (llvm::Constant* component = constant->getAggregateElement(index)) return {component};
      break;
    }
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(vector)) {
      const int chosen = shuffle->getMaskValue(index);
      if (chosen < 0) return {llvm::PoisonValue::get(vector->getType()->getScalarType())};
      const unsigned width = PartCount(shuffle->getOperand(0)->getType());
      vector = shuffle->getOperand(chosen / width);
      index = chosen % width;
      continue;
    }
    auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(vector);
    const std::optional<unsigned> written =
        insert != nullptr ? ConstantIndex(insert->getOperand(2), vector->getType()) : std::nullopt;
    if (!written) break;
    if (*written != index) {
      vector = insert->getOperand(0);
      continue;
    }
    scalar = insert->getOperand(1);
    auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(scalar);
    const std::optional<unsigned> read =
        extract != nullptr ? ConstantIndex(extract->getOperand(1), extract->getVectorOperandType())
                           : std::nullopt;
    if (!read) return {scalar};
    vector = extract->getVectorOperand();
    index = *read;
  }
  return {scalar, vector, index};
}

Lanes LanesOf(llvm::Value* vector) {
  Lanes lanes;
  for (unsigned i = 0; i < PartCount(vector->getType()); ++i) lanes.push_back(LaneOf(vector, i));
  return lanes;
}

llvm::Value* SimplifyVector(llvm::Instruction& instruction, llvm::IRBuilderBase& builder) {
  if (!llvm::isa<llvm::FixedVectorType>(instruction.getOperand(0)->getType())) return nullptr;
  if (auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(&instruction)) {
    return SimplifyExtraction(*extract);
  }
  if (auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(&instruction)) {
    return SimplifyInsertElement(*insert, builder);
  }
  return SimplifyBuilt(instruction, builder);
}

}  // namespace weft
