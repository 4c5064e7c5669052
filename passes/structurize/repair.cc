#include "passes/structurize/repair.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "pipeline/analysis/flow_graph.h"
#include "pipeline/transform/spills.h"

namespace weft::structurize {
namespace {

constexpr unsigned kMaxFlagDepth = 8;

bool CanNarrow(const llvm::Value* selector, unsigned depth) {
  if (llvm::isa<llvm::Constant>(selector)) return true;
  const auto* phi = llvm::cast<llvm::PHINode>(selector);
  return depth < kMaxFlagDepth && phi->hasOneUse() &&
         llvm::all_of(
             phi->incoming_values(),
             [&](const llvm::Value* value) { return CanNarrow(value, depth + 1); });
}

// Takes over from the selector, which has lost its one use.
llvm::Value* Narrow(llvm::Value* selector, const llvm::Value* wanted) {
  llvm::LLVMContext& context = selector->getContext();
  auto* phi = llvm::dyn_cast<llvm::PHINode>(selector);
  if (phi == nullptr) return llvm::ConstantInt::getBool(context, selector == wanted);
  llvm::PHINode* flag = llvm::PHINode::Create(
      llvm::Type::getInt1Ty(context), phi->getNumIncomingValues(), "flag", phi->getIterator());
  flag->setDebugLoc(phi->getDebugLoc());
  for (llvm::Use& use : phi->incoming_values()) {
    llvm::Value* value = use.get();
    use.set(nullptr);
    flag->addIncoming(Narrow(value, wanted), phi->getIncomingBlock(use));
  }
  phi->eraseFromParent();
  return flag;
}

// The one value of a phi other than poison, if it is there on every path anyway.
llvm::Value* OnlyValue(const FlowGraph& graph, const llvm::PHINode& phi) {
  llvm::Value* only = nullptr;
  for (llvm::Value* value : phi.incoming_values()) {
    if (llvm::isa<llvm::PoisonValue>(value) || value == only) continue;
    if (only != nullptr) return nullptr;
    only = value;
  }
  const auto* definition = llvm::dyn_cast_or_null<llvm::Instruction>(only);
  if (definition == nullptr) return only;
  const Node from = graph.node(definition->getParent());
  const Node to = graph.node(phi.getParent());
  return from != to && graph.Dominates(from, to) ? only : nullptr;
}

void CarryToStrayUses(const FlowGraph& graph, Node node, llvm::Instruction& definition,
                      Spills& spills) {
  llvm::SmallVector<llvm::Use*, 4> stray;
  Node above_all = node;
  for (llvm::Use& use : definition.uses()) {
    const Node user = graph.node(BlockOfUse(use));
    if (graph.Dominates(node, user)) continue;
    stray.push_back(&use);
    above_all = graph.CommonDominator(above_all, user);
  }
  if (!stray.empty()) spills.Carry(definition, stray, graph.block(above_all));
}

}  // namespace

void NarrowToFlag(llvm::ICmpInst& test) {
  llvm::Value* selector = test.getOperand(0);
  if (!CanNarrow(selector, 0)) return;
  test.setOperand(0, nullptr);
  test.replaceAllUsesWith(Narrow(selector, test.getOperand(1)));
  test.eraseFromParent();
}

void RepairDominance(llvm::Function& function) {
  const FlowGraph graph(function);
  for (Node node = 0; node < graph.size(); ++node) {
    for (llvm::PHINode& phi : llvm::make_early_inc_range(graph.Forwards(node).phis())) {
      llvm::Value* value = OnlyValue(graph, phi);
      if (value == nullptr) continue;
      phi.replaceAllUsesWith(value);
      phi.eraseFromParent();
    }
  }
  Spills spills;
  for (Node node = graph.size() - 1; node > 0; --node) {
    for (llvm::Instruction& instruction : llvm::reverse(graph.Backwards(node))) {
      CarryToStrayUses(graph, node, instruction, spills);
    }
  }
  spills.MakePhis(graph);
}

}  // namespace weft::structurize
