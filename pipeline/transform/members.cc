#include "pipeline/transform/members.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

// A walk over more `insertvalue`s than this is remembered, which keeps long chains linear.
constexpr unsigned kShortWalk = 16;

// How far Find() looks back.
constexpr unsigned kLongWalk = 1024;

// Matrices and handles are loaded whole.
bool LoadsByMember(const llvm::Type* type) { return !IsMatrixType(type) && !IsHandleType(type); }

bool CanNarrow(const llvm::Value* value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  return load != nullptr && load->isSimple() && LoadsByMember(load->getType());
}

bool AreDisjoint(Members::Path left, Members::Path right) {
  const size_t shared = std::min(left.size(), right.size());
  return left.take_front(shared) != right.take_front(shared);
}

// The aggregate that every edge into `phi` takes the member from, or null. Most joins leave most
// members alone, and this spares them a phi.
llvm::Value* CommonSource(llvm::PHINode& phi, Members::Path path) {
  llvm::Value* common = nullptr;
  for (llvm::Value* value : phi.incoming_values()) {
    for (unsigned step = 0; step < kShortWalk; ++step) {
      auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(value);
      if (insert == nullptr || !AreDisjoint(insert->getIndices(), path)) break;
      value = insert->getAggregateOperand();
    }
    if (value == &phi) continue;
    if (common != nullptr && value != common) return nullptr;
    common = value;
  }
  return common;
}

// An earlier value that has the same member, at what `path` then is, or null.
llvm::Value* StepBack(llvm::Value* value, Members::Path& path) {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) return CommonSource(*phi, path);
  auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(value);
  if (insert == nullptr) return nullptr;
  if (AreDisjoint(insert->getIndices(), path)) return insert->getAggregateOperand();
  if (insert->getNumIndices() > path.size()) return nullptr;
  path = path.drop_front(insert->getNumIndices());
  return insert->getInsertedValueOperand();
}

llvm::BasicBlock::iterator PointAfter(llvm::Value* value) {
  if (auto* argument = llvm::dyn_cast<llvm::Argument>(value)) {
    return argument->getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  }
  return *llvm::cast<llvm::Instruction>(value)->getInsertionPointAfterDef();
}

}  // namespace

bool Members::CanTrace(const llvm::Value* aggregate) {
  return llvm::isa<llvm::InsertValueInst, llvm::ExtractValueInst, llvm::PHINode, llvm::SelectInst>(
             aggregate) ||
         CanNarrow(aggregate);
}

llvm::Value* Members::Get(llvm::Value* aggregate, Path path,
                          llvm::SmallVectorImpl<llvm::Instruction*>& created) {
  created_ = &created;
  llvm::Value* member = Trace(aggregate, path);
  while (!pending_.empty()) {
    const Pending next = pending_.pop_back_val();
    next.user->setOperand(next.operand, Trace(next.aggregate, next.path));
  }
  return member;
}

llvm::Value* Members::Trace(llvm::Value* aggregate, Path whole_path) {
  llvm::Value* value = aggregate;
  Path path = whole_path;
  unsigned steps = 0;
  std::pair<llvm::Value*, size_t> landmark;
  for (; !path.empty(); ++steps) {
    // Only a loop that has just become unreachable can lead round in a circle.
    if (landmark == std::pair(value, path.size())) {
      return llvm::UndefValue::get(llvm::ExtractValueInst::getIndexedType(value->getType(), path));
    }
    if (llvm::isPowerOf2_32(steps)) landmark = {value, path.size()};
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
      value = llvm::ConstantFoldExtractValueInstruction(constant, path);
      break;
    }
    if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(value)) {
      llvm::SmallVector<unsigned, 8> longer(extract->indices());
      llvm::append_range(longer, path);
      path = Path(longer).copy(paths_);
      value = extract->getAggregateOperand();
      continue;
    }
    if (steps > kShortWalk) {
      if (llvm::Value* known = Known(value, path)) {
        value = known;
        break;
      }
    }
    if (llvm::Value* earlier = StepBack(value, path)) {
      value = earlier;
      continue;
    }
    llvm::Value* member = Known(value, path);
    if (member == nullptr) {
      path = path.copy(paths_);
      member = Split(value, path);
      known_[{value, path}] = member;
    }
    value = member;
    break;
  }
  if (steps > kShortWalk) known_[{aggregate, whole_path.copy(paths_)}] = value;
  return value;
}

llvm::Value* Members::Find(llvm::Value* value, Path path) const {
  llvm::SmallVector<unsigned, 8> longer;
  for (unsigned steps = 0; !path.empty(); ++steps) {
    if (steps > kLongWalk) return nullptr;
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) {
      return llvm::ConstantFoldExtractValueInstruction(constant, path);
    }
    if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(value)) {
      longer = llvm::to_vector<8>(llvm::concat<const unsigned>(extract->getIndices(), path));
      path = longer;
      value = extract->getAggregateOperand();
    } else if (llvm::Value* earlier = StepBack(value, path)) {
      value = earlier;
    } else {
      size_t depth = path.size();
      while (depth > 0 && Known(value, path.take_front(depth)) == nullptr) --depth;
      if (depth == 0) return nullptr;
      llvm::Value* member = Known(value, path.take_front(depth));
      if (depth < path.size() && llvm::isa<llvm::ExtractValueInst>(member)) return nullptr;
      value = member;
      path = path.drop_front(depth);
    }
  }
  return value;
}

llvm::Value* Members::Known(llvm::Value* aggregate, Path path) const {
  const auto known = known_.find({aggregate, path});
  return known != known_.end() ? static_cast<llvm::Value*>(known->second) : nullptr;
}

// Makes the instruction that is to a member what `aggregate` is to the whole.
llvm::Value* Members::Split(llvm::Value* aggregate, Path path) {
  if (CanNarrow(aggregate)) return Narrow(*llvm::cast<llvm::LoadInst>(aggregate), path);

  llvm::Type* type = llvm::ExtractValueInst::getIndexedType(aggregate->getType(), path);
  llvm::Value* later = llvm::PoisonValue::get(type);
  llvm::Instruction* member = nullptr;
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(aggregate)) {
    auto* part = llvm::PHINode::Create(type, phi->getNumIncomingValues(), "", phi->getIterator());
    for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i) {
      part->addIncoming(later, phi->getIncomingBlock(i));
      pending_.push_back({part, i, phi->getIncomingValue(i), path});
    }
    member = part;
  } else if (auto* select = llvm::dyn_cast<llvm::SelectInst>(aggregate)) {
    member =
        llvm::SelectInst::Create(select->getCondition(), later, later, "", select->getIterator());
    for (const unsigned i : {1U, 2U}) pending_.push_back({member, i, select->getOperand(i), path});
  } else if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(aggregate)) {
    member = llvm::InsertValueInst::Create(later, insert->getInsertedValueOperand(),
                                           insert->getIndices().drop_front(path.size()), "",
                                           insert->getIterator());
    pending_.push_back({member, 0, insert->getAggregateOperand(), path});
  } else {
    member = llvm::ExtractValueInst::Create(aggregate, path, "", PointAfter(aggregate));
  }
  if (auto* whole = llvm::dyn_cast<llvm::Instruction>(aggregate)) {
    member->setDebugLoc(whole->getDebugLoc());
  }
  created_->push_back(member);
  return member;
}

llvm::Value* Members::Narrow(llvm::LoadInst& load, Path path) {
  llvm::IRBuilder<> builder(&load);
  llvm::SmallVector<llvm::Value*, 8> indices = {builder.getInt32(0)};
  llvm::Type* type = load.getType();
  size_t depth = 0;
  for (; depth < path.size() && LoadsByMember(type); ++depth) {
    indices.push_back(builder.getInt32(path[depth]));
    type = PartType(type, path[depth]);
  }
  if (depth < path.size()) {
    return Trace(Trace(&load, path.take_front(depth)), path.drop_front(depth));
  }
  llvm::Value* address = PartAddress(builder, load.getType(), load.getPointerOperand(),
                                     llvm::ArrayRef(indices).drop_front());
  const int64_t offset = load.getDataLayout().getIndexedOffsetInType(load.getType(), indices);
  llvm::LoadInst* member =
      builder.CreateAlignedLoad(type, address, llvm::commonAlignment(load.getAlign(), offset));
  if (load.hasMetadataOtherThanDebugLoc()) member->copyMetadata(load);
  created_->push_back(member);
  return member;
}

}  // namespace weft
