#include "pipeline/analysis/tokens.h"

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/analysis/convergence_regions.h"
#include "pipeline/analysis/irreducible_cycles.h"
#include "pipeline/analysis/leaves.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"

namespace weft {
namespace {

using Token = llvm::ConvergenceControlInst;

void SetToken(llvm::CallBase& call, llvm::Value* token) {
  constexpr uint32_t kTag = llvm::LLVMContext::OB_convergencectrl;
  if (const auto bundle = call.getOperandBundle(kTag)) {
    call.setOperand(bundle->Inputs.front().getOperandNo(), token);
    return;
  }
  llvm::CallBase* controlled = llvm::CallBase::addOperandBundle(
      &call, kTag, llvm::OperandBundleDef("convergencectrl", token), call.getIterator());
  controlled->copyMetadata(call);
  controlled->takeName(&call);
  call.replaceAllUsesWith(controlled);
  call.eraseFromParent();
}

bool IsAnchor(const llvm::Value* value) {
  const auto* token = llvm::dyn_cast_or_null<Token>(value);
  return token != nullptr && token->isAnchor();
}

bool IsNone(const llvm::Value* token) {
  return token == nullptr || llvm::isa<llvm::ConstantTokenNone>(token);
}

bool LacksToken(const llvm::Instruction& instruction) {
  return NeedsToken(instruction) &&
         IsNone(ConvergenceToken(llvm::cast<llvm::CallBase>(instruction)));
}

struct Completion {
  Completion(const FlowGraph& graph, Anchors anchors)
      : graph(graph),
        regions(graph),
        anchors(anchors),
        tokens(graph.size()),
        tangled(graph.size()) {
    for (const IrreducibleCycle& cycle : FindIrreducibleCycles(graph)) {
      for (const Node node : cycle.blocks) tangled[node] = true;
    }
  }

  bool IsMissing(const llvm::Value* token) const {
    return IsNone(token) || (anchors == Anchors::kReplace && IsAnchor(token));
  }

  void Run() {
    for (Node node = 0; node < graph.size(); ++node) {
      if (tangled[node]) {
        CompleteCalls(node, nullptr);
        continue;
      }
      if (regions.IsHeader(node)) CompleteHeader(node);
      CompleteCalls(node, tokens[regions.region(node)]);
    }
  }

  void CompleteHeader(Node header) {
    llvm::BasicBlock& block = *graph.block(header);
    Token* parent = header == 0 ? nullptr : tokens[regions.parent(header)];
    Token* token = regions.Token(header);
    if (token == nullptr) {
      token = header == 0 ? Token::CreateEntry(block) : Token::CreateLoop(block, parent);
      changed = true;
    } else if (header != 0 && IsMissing(ConvergenceToken(*token))) {
      SetToken(*token, parent);
      token = regions.Token(header);
      changed = true;
    }
    tokens[header] = token;
  }

  // A call without a token is where the convergent call before it is: that may have left the
  // region.
  void CompleteCalls(Node node, llvm::Value* current) {
    llvm::BasicBlock& block = graph.Forwards(node);
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      if (auto* token = llvm::dyn_cast<Token>(&instruction)) {
        if (!IsMissing(token)) current = token;
        continue;
      }
      if (!NeedsToken(instruction)) continue;
      auto& call = llvm::cast<llvm::CallBase>(instruction);
      if (llvm::Value* token = ConvergenceToken(call); !IsMissing(token)) {
        current = token;
        continue;
      }
      if (current == nullptr) current = Token::CreateAnchor(block);
      SetToken(call, current);
      changed = true;
    }
  }

  const FlowGraph& graph;
  const ConvergenceRegions regions;
  const Anchors anchors;
  std::vector<Token*> tokens;  // by header
  std::vector<bool> tangled;   // whether a block is in an irreducible cycle
  bool changed = false;
};

bool EraseUnusedAnchors(llvm::Function& function) {
  bool changed = false;
  for (llvm::CallInst* anchor :
       IntrinsicCalls(function, llvm::Intrinsic::experimental_convergence_anchor)) {
    if (!anchor->use_empty()) continue;
    anchor->eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace

bool NeedsToken(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && call->isConvergent() && !llvm::isa<Token>(call);
}

bool RetireLoopTokens(llvm::Function& function,
                      llvm::function_ref<bool(const llvm::BasicBlock&)> keeps_token) {
  bool changed = false;
  for (llvm::CallInst* token :
       IntrinsicCalls(function, llvm::Intrinsic::experimental_convergence_loop)) {
    llvm::Value* parent = ConvergenceToken(*token);
    if (parent == nullptr || keeps_token(*token->getParent())) continue;
    DiscountLeaves(*token);
    token->replaceAllUsesWith(parent);
    token->eraseFromParent();
    changed = true;
  }
  return changed;
}

bool RetireLoopTokens(const FlowGraph& graph) {
  return RetireLoopTokens(*graph.block(0)->getParent(), [&](const llvm::BasicBlock& block) {
    return graph.node(&block) == kNoNode || graph.IsLoopHeader(graph.node(&block));
  });
}

bool SplitAtRegionExits(llvm::Function& function) {
  const auto is_declared = [&](llvm::Intrinsic::ID intrinsic) {
    return llvm::Intrinsic::getDeclarationIfExists(function.getParent(), intrinsic) != nullptr;
  };
  if (!is_declared(llvm::Intrinsic::experimental_convergence_loop) &&
      !is_declared(llvm::Intrinsic::experimental_convergence_anchor)) {
    return false;
  }
  llvm::SmallVector<llvm::Instruction*, 4> exits;
  const llvm::Value* current = nullptr;
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    if (instruction.isTerminator()) current = nullptr;
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) continue;
    const bool is_token = call->getType()->isTokenTy();
    const llvm::Value* token = is_token ? call : ConvergenceToken(*call);
    if (token == nullptr) continue;
    if (!is_token && current != nullptr && token != current) exits.push_back(&instruction);
    current = token;
    // LLVM's passes join a leave's block to what follows the loop.
    if (IsLeave(call) && !instruction.getNextNode()->isTerminator() &&
        !llvm::isa<llvm::UnreachableInst>(instruction.getParent()->getTerminator())) {
      exits.push_back(instruction.getNextNode());
      current = nullptr;
    }
  }
  for (llvm::Instruction* first : llvm::reverse(exits)) {
    first->getParent()->splitBasicBlock(first, "left");
  }
  return !exits.empty();
}

bool CompleteTokens(llvm::Function& function, Anchors anchors) {
  if (anchors == Anchors::kKeep && llvm::none_of(InstructionsOf(function), LacksToken))
    return false;
  bool changed = !function.isConvergent();
  function.setConvergent();

  const FlowGraph graph(function);
  changed |= RetireLoopTokens(graph);
  Completion completion(graph, anchors);
  completion.Run();
  // LLVM wants a token even on a call that never runs.
  for (llvm::BasicBlock& block : function) {
    if (graph.node(&block) != kNoNode) continue;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      if (!LacksToken(instruction)) continue;
      SetToken(llvm::cast<llvm::CallBase>(instruction), completion.tokens[0]);
      changed = true;
    }
  }
  if (anchors == Anchors::kReplace) changed |= EraseUnusedAnchors(function);
  return changed || completion.changed;
}

}  // namespace weft
