#include "pipeline/transform/members.h"

#include <algorithm>

#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/access_path.h"

namespace weft {
namespace {

// A walk over more `insertvalue`s than this is remembered, which keeps long chains linear.
constexpr unsigned kShortWalk = 16;

// Matrices and handles are loaded whole.
bool LoadsByMember(const llvm::Type* type) { return !IsMatrixType(type) && !IsHandleType(type); }

bool CanNarrow(const llvm::Value* value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  return load != nullptr && load->isSimple() && LoadsByMember(load->getType());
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
  for (; !path.empty(); ++steps) {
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
    auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(value);
    if (insert == nullptr || steps > kShortWalk) {
      if (const auto known = known_.find({value, path}); known != known_.end()) {
        value = known->second;
        break;
      }
    }
    if (insert != nullptr) {
      const Path written = insert->getIndices();
      const size_t shared = std::min(written.size(), path.size());
      if (written.take_front(shared) != path.take_front(shared)) {
        value = insert->getAggregateOperand();
        continue;
      }
      if (written.size() <= path.size()) {
        value = insert->getInsertedValueOperand();
        path = path.drop_front(shared);
        continue;
      }
      if (const auto known = known_.find({value, path}); known != known_.end()) {
        value = known->second;
        break;
      }
    }
    path = path.copy(paths_);
    llvm::Value* member = Split(value, path);
    known_[{value, path}] = member;
    value = member;
    break;
  }
  if (steps > kShortWalk) known_[{aggregate, whole_path.copy(paths_)}] = value;
  return value;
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
    type = MemberType(type, path[depth]);
  }
  if (depth < path.size()) {
    return Trace(Trace(&load, path.take_front(depth)), path.drop_front(depth));
  }
  llvm::Value* address = MemberAddress(builder, load.getPointerOperand(), load.getType(),
                                       llvm::ArrayRef(indices).drop_front());
  const int64_t offset = load.getDataLayout().getIndexedOffsetInType(load.getType(), indices);
  llvm::LoadInst* member =
      builder.CreateAlignedLoad(type, address, llvm::commonAlignment(load.getAlign(), offset));
  if (load.hasMetadataOtherThanDebugLoc()) member->copyMetadata(load);
  created_->push_back(member);
  return member;
}

}  // namespace weft
