#include "passes/legalize_resources/members.h"

#include <optional>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/retype_access.h"
#include "pipeline/transform/simplify.h"
#include "pipeline/transform/word_views.h"

namespace weft::legalize_resources {
namespace {

using llvm::Instruction;

bool NeedsPaths(Instruction& access) {
  if (const std::optional<MemoryOperand> memory = MemoryOperandOf(access)) {
    return PlainTypeOf(RootOf(memory->pointer->get())) != nullptr && GoesByBytes(*memory);
  }
  const auto is_known = [](llvm::Value* it) {
    return !it->getType()->isPointerTy() || PlainTypeOf(RootOf(it)) != nullptr;
  };
  auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&access);
  return fill != nullptr && llvm::all_of(fill->args(), is_known);
}

}  // namespace

Outcome LegalizeMemberChoices(Unit& unit) {
  bool changed = ViewAsWords(*unit.ir).changed;
  for (llvm::Function& function : *unit.ir) {
    std::vector<Instruction*> accesses;
    for (Instruction& access : InstructionsOf(function)) {
      if (NeedsPaths(access)) accesses.push_back(&access);
    }
    for (Instruction* access : accesses) {
      if (!RetypeAccess(*access, PlainTypeOf, Choosing::kByBranches)) {
        return unit.Error(*access, WhyUntyped(*access));
      }
    }
    if (accesses.empty()) continue;
    RemoveUnusedValues(function);
    changed = true;
  }
  return ChangedIf(changed);
}

}  // namespace weft::legalize_resources
