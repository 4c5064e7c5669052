#include "passes/legalize_resources/tables.h"

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"
#include "pipeline/transform/variable.h"

namespace weft::legalize_resources {
namespace {

// How many tables and aggregates deep a handle is followed.
constexpr unsigned kMaxDepth = 16;

}  // namespace

// What is uniform in each iteration of a loop is not, once lanes have left in different ones.
bool Tables::MayRepeat(const llvm::Instruction& instruction) {
  if (!graph_) {
    graph_.emplace(function_);
    // Only an edge that closes a cycle leads to a lower number.
    for (first_loop_ = 1; first_loop_ < graph_->size(); ++first_loop_) {
      if (graph_->predecessors(first_loop_).back() >= first_loop_) break;
    }
  }
  return graph_->node(instruction.getParent()) >= first_loop_;
}

bool Tables::IsUniform(llvm::Value* value, unsigned depth) {
  if (depth > kMaxDepth) return false;
  while (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(value)) {
    if (!IsUniform(insert->getInsertedValueOperand(), depth + 1)) return false;
    value = insert->getAggregateOperand();
  }
  if (llvm::isa<llvm::Constant>(value) || !ContainsHandle(value->getType())) return true;
  if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(value)) {
    return IsUniform(extract->getAggregateOperand(), depth + 1);
  }
  if (const std::optional<DirectHandle> handle = AsDirectHandle(value)) {
    return llvm::isa<llvm::Constant>(handle->index) ||
           !MayRepeat(*llvm::cast<llvm::Instruction>(value));
  }
  auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  if (load == nullptr) return false;
  const TypedPath path = PathOf(load->getPointerOperand(), load->getType());
  auto* table = llvm::dyn_cast<llvm::AllocaInst>(path.root);
  const bool is_copied = depth > 0 && !llvm::all_of(path.indices, llvm::IsaPred<llvm::Constant>);
  return table != nullptr && !(is_copied && MayRepeat(*load)) && IsUniformTable(*table, depth);
}

// Lanes that have run the one block that fills the table have the same, and others have nothing.
bool Tables::IsUniformTable(llvm::AllocaInst& table, unsigned depth) {
  if (const auto [known, is_new] = known_.try_emplace(&table, false); !is_new) return known->second;
  const Variable variable = DescribeVariable(table);
  const llvm::BasicBlock* filler = nullptr;
  const auto keeps_uniform = [&](const Access& access) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(access.instruction());
    if (store == nullptr || !ContainsHandle(store->getValueOperand()->getType())) return true;
    if (filler == nullptr) filler = store->getParent();
    return store->getParent() == filler &&
           llvm::all_of(access.indices, llvm::IsaPred<llvm::Constant>) &&
           IsUniform(store->getValueOperand(), depth + 1);
  };
  const bool is_uniform =
      !variable.escapes && !variable.addressed && llvm::all_of(variable.accesses, keeps_uniform);
  return known_[&table] = is_uniform;
}

}  // namespace weft::legalize_resources
