// LLVM's instructions on the parts of vectors and aggregates. A chain of insertions is selected as
// a whole, at its last link.

#include <algorithm>

#include "llvm/IR/Constants.h"
#include "passes/select_instructions/composites.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/selector.h"

namespace weft::selection {
namespace {

bool HasFixedPlace(const llvm::Value* value) {
  if (const auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(value)) {
    return llvm::isa<llvm::ConstantInt>(insert->getOperand(2));
  }
  return llvm::isa<llvm::InsertValueInst>(value);
}

// Whether `value` is an insertion that only the next one in its block sees.
bool IsInnerLink(const llvm::Value* value) {
  if (!HasFixedPlace(value) || !value->hasOneUse()) return false;
  const auto* link = llvm::cast<llvm::Instruction>(value);
  const auto* next = llvm::cast<llvm::Instruction>(link->user_back());
  return HasFixedPlace(next) && next->getOperand(0) == link &&
         next->getParent() == link->getParent() && link->comesBefore(next);
}

// The chain that ends at `last`, from its first link on.
template <typename Link>
llvm::SmallVector<Link*, 8> ChainTo(Link& last) {
  llvm::SmallVector<Link*, 8> chain = {&last};
  while (IsInnerLink(chain.back()->getOperand(0))) {
    chain.push_back(llvm::cast<Link>(chain.back()->getOperand(0)));
  }
  std::ranges::reverse(chain);
  return chain;
}

uint32_t IndexOf(const llvm::Value* index) {
  return llvm::cast<llvm::ConstantInt>(index)->getLimitedValue(UINT32_MAX);
}

}  // namespace

Id SelectExtractElement(Selector& s, llvm::ExtractElementInst& extract) {
  const Id vector = s.Get(extract.getVectorOperand());
  const Type* type = s.TypeOf(vector);
  llvm::Value* index = extract.getIndexOperand();
  if (!type->Is(Op::OpTypeVector)) return vector;
  if (llvm::isa<llvm::ConstantInt>(index)) return Extract(s, vector, IndexOf(index));
  return s.Pure(Op::OpVectorExtractDynamic, type->element, {vector, s.Get(index)});
}

Id SelectInsertElement(Selector& s, llvm::InsertElementInst& insert) {
  if (IsInnerLink(&insert)) return 0;
  const Type* type = s.PlainOf(&insert);
  if (!type->Is(Op::OpTypeVector)) return s.Get(insert.getOperand(1));
  if (!HasFixedPlace(&insert)) {
    return s.Pure(Op::OpVectorInsertDynamic, type,
                  {s.Get(insert.getOperand(0), type), s.Get(insert.getOperand(1), type->element),
                   s.Get(insert.getOperand(2))});
  }
  const auto chain = ChainTo(insert);
  llvm::SmallVector<Lane, 4> lanes(type->count);
  if (!llvm::isa<llvm::UndefValue>(chain[0]->getOperand(0))) {
    const Id base = s.Get(chain[0]->getOperand(0));
    for (uint32_t i = 0; i < type->count; ++i) lanes[i] = LaneOfVector(s, base, i);
  }
  for (llvm::InsertElementInst* link : chain) {
    const uint32_t index = IndexOf(link->getOperand(2));
    if (index < type->count) lanes[index] = LaneOfScalar(s, s.Get(link->getOperand(1)));
  }
  return BuildVector(s, type, lanes);
}

Id SelectShuffle(Selector& s, llvm::ShuffleVectorInst& shuffle) {
  const Type* type = s.PlainOf(&shuffle);
  const int size = static_cast<int>(s.PlainOf(shuffle.getOperand(0))->Lanes());
  if (s.builder.failed()) return 0;
  llvm::SmallVector<Lane, 4> lanes;
  for (const int pick : shuffle.getShuffleMask()) {
    llvm::Value* source = shuffle.getOperand(pick < size ? 0 : 1);
    const bool undefined = pick < 0 || llvm::isa<llvm::UndefValue>(source);
    lanes.push_back(undefined ? Lane() : LaneOfVector(s, s.Get(source), pick % size));
  }
  return BuildVector(s, type, lanes);
}

Id SelectExtractValue(Selector& s, llvm::ExtractValueInst& extract) {
  const Id aggregate = s.Get(extract.getAggregateOperand());
  if (s.builder.failed()) return 0;
  return AsValue(s, Extract(s, aggregate, extract.getIndices()), extract.getType());
}

Id SelectInsertValue(Selector& s, llvm::InsertValueInst& insert) {
  if (IsInnerLink(&insert)) return 0;
  const auto chain = ChainTo(insert);
  const Id base = s.Get(chain[0]->getAggregateOperand());
  llvm::SmallVector<Insertion, 8> insertions;
  for (llvm::InsertValueInst* link : chain) {
    insertions.push_back({link->getIndices(), s.Get(link->getInsertedValueOperand())});
  }
  return s.builder.failed() ? 0 : Insert(s, base, insertions);
}

}  // namespace weft::selection
