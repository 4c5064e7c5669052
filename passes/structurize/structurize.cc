// SPIR-V wants control flow as a nest of constructs, each of which names the block where its lanes
// meet again. This pass builds that nest for any reducible graph, and declares it with merge
// markers (pipeline/analysis/merge_markers.h):
//
//        a                 a: selection.merge(d)
//       / \                  b: selection.merge(m)
//      b   |                   c
//     / \  |       =>        m
//    c   | |               d
//     \  | |
//       d
//
// Afterwards each block runs once for each iteration of its convergence regions, with all the lanes
// that reach it, and the blocks are in an order that SPIR-V accepts. nest.h plans where each block
// goes, constructs.cc lays them out, and router.h carries the values.

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ValueMapper.h"
#include "passes/structurize/constructs.h"
#include "passes/structurize/nest.h"
#include "pipeline/analysis/merge_markers.h"
#include "pipeline/analysis/tokens.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/transform/control_flow.h"

namespace weft::structurize {
namespace {

// Gives the edge its own copy of a block that returns.
void CopyReturn(llvm::BasicBlock& from, llvm::BasicBlock& to) {
  llvm::ValueToValueMapTy copies;
  auto* copy = llvm::BasicBlock::Create(to.getContext(), to.getName(), to.getParent());
  for (llvm::Instruction& instruction : to) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      copies[phi] = phi->getIncomingValueForBlock(&from);
      phi->removeIncomingValueIf([&](unsigned i) { return phi->getIncomingBlock(i) == &from; },
                                 /*DeletePHIIfEmpty=*/false);
      continue;
    }
    llvm::Instruction* clone = instruction.clone();
    clone->insertInto(copy, copy->end());
    llvm::RemapInstruction(clone, copies,
                           llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals);
    copies[&instruction] = clone;
  }
  from.getTerminator()->replaceSuccessorWith(&to, copy);
  if (llvm::pred_empty(&to)) to.eraseFromParent();
}

// SPIRV-Tools takes all that follows a loop of one block to be nested in it, so a thousand in a row
// would pass its limit on depth. All but the first few get a latch of their own.
void SplitLoopsOfOneBlock(llvm::Function& function) {
  constexpr unsigned kFew = 8;
  unsigned count = 0;
  for (llvm::BasicBlock& block : function) {
    if (llvm::is_contained(llvm::successors(&block), &block) && ++count > kFew) {
      block.splitBasicBlock(block.getTerminator());
    }
  }
}

std::optional<Location> StructurizeFunction(llvm::Function& function) {
  RemoveMergeMarkers(function);
  RemoveUnreachableBlocks(function);
  SplitLoopsOfOneBlock(function);
  SplitAtRegionExits(function);
  std::optional<Nest> nest(std::in_place, function);
  if (RetireLoopTokens(nest->graph())) nest.emplace(function);
  if (!nest->far_returns().empty()) {
    for (const auto [from, to] : nest->far_returns()) {
      CopyReturn(*nest->graph().block(from), *nest->graph().block(to));
    }
    nest.emplace(function);
  }
  return BuildConstructs(*nest);
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  if (unit.properties.Has(Property::kStructured)) return Outcome::kUnchanged;
  bool changed = false;
  for (llvm::Function& function : *unit.ir) {
    if (function.isDeclaration() || &function.front() == &function.back()) continue;
    if (const std::optional<Location> too_deep = StructurizeFunction(function)) {
      return unit.Error(*too_deep, "control flow in '" + function.getName() +
                                       "' nests deeper than SPIR-V's limit of " +
                                       llvm::Twine(kMaxConstructDepth) + " constructs");
    }
    changed = true;
  }
  return ChangedIf(changed);
}

}  // namespace
}  // namespace weft::structurize

namespace weft::passes {

const Pass& Structurize() {
  static constexpr Pass kPass = {
      .name = "structurize",
      .summary = "Give every loop and branch its merge block and continue target",
      .needs = {Property::kReducible},
      .provides = {Property::kStructured},
      .run = structurize::Run};
  return kPass;
}

}  // namespace weft::passes
