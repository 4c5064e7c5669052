// Clang leaves OpenCL C's built-in functions as calls to mangled names, which no driver resolves.
// This spells the ones in targets/opencl as `spirv.*` operations and plain IR. Any
// other built-in is an error, and the user's own declarations stay and become imports.
//
//   %i = call i64 @_Z13get_global_idj(i32 0)   =>   %v = spirv.BuiltIn.GlobalInvocationId()
//                                                   %i = extractelement <3 x i64> %v, i32 0

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "passes/expand_opencl_functions/handles.h"
#include "passes/expand_opencl_functions/variables.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "targets/opencl/functions.h"
#include "targets/rewrite.h"

namespace weft::passes {
namespace {

// Clang calls a block's function directly, and keeps its address only for `enqueue_kernel`.
bool ForgetAddressesOfBlocks(llvm::Module& module) {
  bool changed = false;
  for (llvm::Function& function : module) {
    if (!function.hasLocalLinkage() || !function.getName().contains("_block_invoke") ||
        !function.hasAddressTaken())
      continue;
    function.replaceUsesWithIf(llvm::ConstantPointerNull::get(function.getType()),
                               [](llvm::Use& use) {
                                 const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
                                 return call == nullptr || !call->isCallee(&use);
                               });
    changed = true;
  }
  return changed;
}

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) {
  const bool has_handles = expand_opencl_functions::TypeHandles(*unit.ir);
  const Outcome calls = RewriteCalls(unit, [](const llvm::Function& callee) {
    return Rewrite{.spelling = FindOpenClFunction(callee)};
  });
  if (calls == Outcome::kFailed) return calls;
  const bool has_variables = expand_opencl_functions::ExpandBuiltInVariables(unit);
  const bool has_blocks = ForgetAddressesOfBlocks(*unit.ir);
  return ChangedIf(has_blocks || has_handles || has_variables || calls == Outcome::kChanged);
}

Flaw Verify(const Unit& unit) {
  return FindCall(
      unit, [](const llvm::Function& callee) { return FindOpenClFunction(callee) != nullptr; });
}

}  // namespace

const Pass& ExpandOpenclFunctions() {
  static constexpr Pass kPass = {
      .name = "expand-opencl-functions",
      .summary = "Spell OpenCL C's built-in functions as SPIR-V instructions and plain IR",
      .provides = {Property::kOpenClExpanded},
      .verify = Verify,
      .applies = [](const Unit& unit) { return unit.target().HasPhysicalPointers(); },
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
