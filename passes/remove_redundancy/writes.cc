#include "passes/remove_redundancy/writes.h"

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/GlobalVariable.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/analysis/sharing.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/variable.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::remove_redundancy {
namespace {

// The most loops, and the most stores, that one question looks at.
constexpr unsigned kMaxSearch = 32;

// Whether two accesses to one object differ in a constant index.
bool AreDisjoint(llvm::LoadInst& load, llvm::StoreInst& store) {
  const TypedPath read = PathOf(load.getPointerOperand(), load.getType());
  const TypedPath written = PathOf(store.getPointerOperand(), store.getValueOperand()->getType());
  // Two views may lay the same type out differently.
  if (read.type == nullptr || read.type != written.type ||
      GlobalOf(read.root) != GlobalOf(written.root)) {
    return false;
  }
  return llvm::any_of(llvm::zip(read.indices, written.indices), [](const auto& pair) {
    const auto* left = llvm::dyn_cast<llvm::ConstantInt>(std::get<0>(pair));
    const auto* right = llvm::dyn_cast<llvm::ConstantInt>(std::get<1>(pair));
    return left != nullptr && right != nullptr &&
           left->getLimitedValue() != right->getLimitedValue();
  });
}

template <typename Write>
llvm::ArrayRef<Write> Between(const std::vector<Write>& writes, unsigned from, unsigned to) {
  const auto up_to = [&](unsigned number) {
    return llvm::partition_point(writes,
                                 [&](const Write& write) { return write.number < number; }) -
           writes.begin();
  };
  return llvm::ArrayRef(writes).take_front(up_to(to)).drop_front(up_to(from + 1));
}

}  // namespace

Writes::Writes(const FlowGraph& graph) {
  std::vector<unsigned> starts(graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    starts[node] = count_;
    for (llvm::Instruction& instruction : graph.Forwards(node)) Record(instruction, count_++);
    for (const Node to : graph.successors(node)) {
      if (to <= node) loops_.push_back({starts[to], count_});
    }
  }
  std::ranges::stable_sort(loops_, {}, &Loop::first);
}

Writes::Object Writes::ObjectOf(llvm::Value* pointer) {
  llvm::Value* root = RootOf(pointer);
  const auto [entry, is_new] = objects_.try_emplace(root);
  if (!is_new) return entry->second;
  Object& object = entry->second;
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(root)) {
    object = {local, DescribeVariable(*local).escapes ? Sharing::kShared : Sharing::kLocal};
  } else if (IsReadOnly(root)) {
    object = {root, Sharing::kReadOnly};
  } else if (llvm::GlobalVariable* global = GlobalOf(root)) {
    const std::optional<int64_t> group = AliasGroupOf(*global);
    object = {group ? first_views_.try_emplace(*group, global).first->second : global,
              weft::IsCoherent(*global) ? Sharing::kCoherent : Sharing::kShared};
  }
  return object;
}

bool Writes::IsCoherent(const llvm::CallInst& call) {
  return llvm::any_of(call.args(), [&](llvm::Value* argument) {
    const std::optional<DirectHandle> handle = AsDirectHandle(argument);
    return handle && weft::IsCoherent(*handle->resource);
  });
}

void Writes::Record(llvm::Instruction& instruction, unsigned number) {
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store && store->isSimple()) {
    RecordWrite(store->getPointerOperand(), {number, store});
    return;
  }
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const bool joins_lanes = call != nullptr && call->hasOperandBundles();
  if (instruction.mayWriteToMemory()) {
    to_anything_.push_back({number, nullptr});
    for (llvm::Value* operand : call != nullptr ? call->args() : instruction.operands()) {
      if (operand->getType()->isPointerTy()) RecordWrite(operand, {number, nullptr});
    }
  } else if (joins_lanes) {
    lane_joins_.push_back({number, nullptr});
  }
}

void Writes::RecordWrite(llvm::Value* pointer, Write write) {
  const Object object = ObjectOf(pointer);
  if (object.sharing == Sharing::kUnknown) {
    to_anything_.push_back(write);
    return;
  }
  by_object_[object.identity].push_back(write);
  if (object.sharing != Sharing::kLocal) to_shared_.push_back(write);
}

bool Writes::MayChange(llvm::Instruction& reader, unsigned from, unsigned to) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(&reader);
  const Object object = load != nullptr ? ObjectOf(load->getPointerOperand()) : Object();
  unsigned end = to;
  unsigned searched = 0;
  for (auto loop = llvm::partition_point(loops_, [&](Loop next) { return next.first <= from; });
       loop != loops_.end() && loop->first <= end; ++loop) {
    if (++searched > kMaxSearch) return true;
    end = std::max(end, loop->last);
  }
  if (object.sharing != Sharing::kLocal) {
    // A loop may be waiting for another lane's store.
    if (end != to || !Between(to_anything_, from, end).empty()) return true;
    if (reader.mayReadFromMemory() && !Between(lane_joins_, from, end).empty()) {
      return true;
    }
  }
  if (object.sharing == Sharing::kUnknown) {
    return reader.mayReadFromMemory() && !Between(to_shared_, from, end).empty();
  }
  const llvm::ArrayRef<Write> writes = Between(by_object_[object.identity], from, end);
  return writes.size() > kMaxSearch || llvm::any_of(writes, [&](const Write& write) {
           return write.store == nullptr || !AreDisjoint(*load, *write.store);
         });
}

}  // namespace weft::remove_redundancy
