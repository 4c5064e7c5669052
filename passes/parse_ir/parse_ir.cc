// The front end for LLVM IR, as text or bitcode. When it is done the module passes LLVM's verifier,
// its declarations are well formed, and its triple is the unit's, in today's spelling:
//
//   target triple = "spirv-vulkan-unknown"  =>  target triple = "spirv-unknown-vulkan1.2-library"

#include "llvm/IR/DataLayout.h"
#include "passes/parse_ir/audit.h"
#include "passes/parse_ir/code_decorations.h"
#include "passes/parse_ir/linkage.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/run/read_ir.h"

namespace weft::passes {
namespace {

// With physical addressing, sizes and offsets come from the data layout, so it must be the
// target's.
void FitDataLayout(llvm::Module& module, const llvm::Triple& triple) {
  const Target& target = TargetOf(triple);
  if (!target.HasPhysicalPointers()) return;
  const llvm::DataLayout& layout = module.getDataLayout();
  if (layout.isDefault() || layout.getPointerSizeInBits() != target.pointer_bits) {
    module.setDataLayout(triple.computeDataLayout());
  }
}

Outcome Run(Unit& unit, const PassArguments&) {
  const SourceFile& input = unit.files.front();
  if (llvm::StringRef(input.text).trim().empty()) {
    return unit.Error({input.path, 1, 1}, "the file is empty");
  }
  if (ReadIr(unit, input.path, input.text) == Outcome::kFailed) return Outcome::kFailed;
  const bool is_library = unit.ir->getTargetTriple().getEnvironment() == llvm::Triple::Library;
  unit.ir->setTargetTriple(unit.triple);
  FitDataLayout(*unit.ir, unit.triple);
  if (unit.target().IsSpirv()) {
    parse_ir::SettleLinkage(unit, is_library);
    parse_ir::Audit(unit);
  }
  return !unit.HasErrors() && parse_ir::ReadCodeDecorations(unit) ? Outcome::kChanged
                                                                  : Outcome::kFailed;
}

}  // namespace

const Pass& ParseIr() {
  static constexpr Pass kPass = {
      .name = "parse-ir",
      .summary = "Read and verify LLVM IR, as text or bitcode",
      .takes = Form::kSource,
      .gives = Form::kIr,
      .applies = [](const Unit& unit) { return unit.language == Language::kIr; },
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
