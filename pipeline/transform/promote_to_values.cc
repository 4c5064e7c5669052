// Replaces variables by SSA values. A store to a member is an insertion into the variable's one
// value; see members.h for the other half.

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/debug_values.h"
#include "pipeline/transform/ssa.h"
#include "pipeline/transform/variable.h"

namespace weft {
namespace {

// The indices of an access, as `extractvalue` and `extractelement` take them.
struct MemberPath {
  llvm::SmallVector<unsigned, 4> members;
  llvm::Value* component = nullptr;
};

// The last index as it is now: one that was loaded from a promoted variable has been replaced.
llvm::Value* LastIndex(llvm::Value* address) {
  auto* step = llvm::cast<llvm::GetElementPtrInst>(address);
  while (step->getNumIndices() == 1)
    step = llvm::cast<llvm::GetElementPtrInst>(step->getOperand(0));
  return step->getOperand(step->getNumIndices());
}

unsigned AddVariable(const Variable& variable, const FlowGraph& graph, SsaBuilder& ssa) {
  const auto node_of = [&](const Access& access) {
    return graph.node(access.instruction()->getParent());
  };
  const Access* first = std::ranges::min_element(variable.accesses, [&](auto& a, auto& b) {
    if (node_of(a) != node_of(b)) return node_of(a) < node_of(b);
    return a.instruction()->comesBefore(b.instruction());
  });
  llvm::SmallVector<Node, 8> writers;
  llvm::SmallVector<Node, 8> readers;
  for (const Access& access : variable.accesses) {
    const Node node = node_of(access);
    if (llvm::isa<llvm::StoreInst>(access.instruction())) writers.push_back(node);
    if (!access.SetsWhole() && !(first->SetsWhole() && node == node_of(*first))) {
      readers.push_back(node);
    }
  }
  return ssa.AddVariable(llvm::UndefValue::get(variable.type()), writers, readers);
}

class Promoter {
 public:
  Promoter(llvm::ArrayRef<Variable> variables, const FlowGraph& graph)
      : variables_(variables), graph_(graph), ssa_(graph), builder_(graph.block(0)->getContext()) {}

  void Run() {
    for (const Variable& variable : variables_) {
      assert(!variable.escapes && !variable.addressed && !variable.indexed);
      const unsigned number = AddVariable(variable, graph_, ssa_);
      if (Residents residents = ResidentsOf(variable); !residents.empty()) {
        residents_[number] = std::move(residents);
      }
      for (const Access& access : variable.accesses) {
        accesses_[access.instruction()] = {number, &access};
      }
    }
    const llvm::ArrayRef<Node> preorder = graph_.dominated(0);
    for (Node i = 0; i < graph_.size(); ++i) {
      PrefetchAhead(i, 1, graph_.size(), [&](int at) { return graph_.block(preorder[at]); });
      RewriteBlock(preorder[i]);
    }
    ssa_.FillPhis();
    for (llvm::Instruction* access : finished_) access->eraseFromParent();
    for (const Variable& variable : variables_) EraseVariable(variable);
  }

 private:
  void RewriteBlock(Node node) {
    for (llvm::Instruction& instruction : *graph_.block(node)) {
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) continue;
      const auto found = accesses_.find(&instruction);
      if (found != accesses_.end()) Rewrite(node, found->second.first, *found->second.second);
    }
  }

  void Rewrite(Node node, unsigned variable, const Access& access) {
    llvm::Instruction* instruction = access.instruction();
    const MemberPath path = PathTo(variables_[variable].type(), access);
    if (!access.indices.empty()) builder_.SetInsertPoint(instruction);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
      llvm::Value* value = store->getValueOperand();
      if (!access.indices.empty()) value = Insert(ssa_.Read(variable, node), path, value);
      ssa_.Write(variable, node, value);
      Describe(variable, path, value, *store);
    } else if (!instruction->use_empty() || instruction->isUsedByMetadata()) {
      instruction->replaceAllUsesWith(Extract(ssa_.Read(variable, node), path));
    }
    finished_.push_back(instruction);
  }

  static MemberPath PathTo(llvm::Type* type, const Access& access) {
    MemberPath path;
    for (llvm::Value* index : access.indices) {
      if (type->isVectorTy()) {
        path.component = llvm::isa<llvm::Constant>(index) ? index : LastIndex(*access.address);
        break;
      }
      path.members.push_back(*ConstantIndex(index, type));
      type = PartType(type, path.members.back());
    }
    return path;
  }

  llvm::Value* Extract(llvm::Value* whole, const MemberPath& path) {
    if (!path.members.empty()) whole = builder_.CreateExtractValue(whole, path.members);
    if (path.component == nullptr) return whole;
    return builder_.Insert(llvm::ExtractElementInst::Create(whole, path.component));
  }

  // Nothing folds here, since each insertion into a constant would copy it.
  llvm::Value* Insert(llvm::Value* whole, const MemberPath& path, llvm::Value* value) {
    if (path.component != nullptr) {
      llvm::Value* vector = Extract(whole, {path.members});
      value = builder_.Insert(llvm::InsertElementInst::Create(vector, value, path.component));
    }
    if (path.members.empty()) return value;
    return builder_.Insert(llvm::InsertValueInst::Create(whole, value, path.members));
  }

  // Names only the member that was set, since the whole may never be needed as one value.
  void Describe(unsigned variable, const MemberPath& path, llvm::Value* whole,
                llvm::StoreInst& store) {
    const auto found = residents_.find(variable);
    if (found == residents_.end()) return;
    DescribeStore(found->second, store, path.members,
                  path.members.empty()
                      ? whole
                      : llvm::cast<llvm::InsertValueInst>(whole)->getInsertedValueOperand());
  }

  llvm::ArrayRef<Variable> variables_;
  const FlowGraph& graph_;
  SsaBuilder ssa_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<llvm::Instruction*, std::pair<unsigned, const Access*>> accesses_;
  llvm::DenseMap<unsigned, Residents> residents_;  // by variable
  std::vector<llvm::Instruction*> finished_;
};

}  // namespace

void PromoteToValues(llvm::ArrayRef<Variable> variables, const FlowGraph& graph) {
  if (!variables.empty()) Promoter(variables, graph).Run();
}

}  // namespace weft
