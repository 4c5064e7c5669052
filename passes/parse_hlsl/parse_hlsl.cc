// The HLSL front end; docs/front-end.md describes its layers. When it is done, the unit holds a
// module in the conventions of docs/ir.md.

#include <memory>
#include <utility>

#include "passes/parse_hlsl/diagnose/diagnose.h"
#include "passes/parse_hlsl/generate/module.h"
#include "passes/parse_hlsl/parse/parse.h"
#include "passes/parse_hlsl/sema/entry_points.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments&) {
  const std::unique_ptr<hlsl::Program> program = hlsl::ParseAndCheck(unit);
  if (!unit.HasErrors()) hlsl::FindEntryPoints(*program, unit);
  if (!unit.HasErrors()) hlsl::DiagnoseEntryPoints(*program);
  if (unit.HasErrors()) return Outcome::kFailed;

  auto module = std::make_unique<llvm::Module>(unit.files.front().path, *unit.context);
  module->setTargetTriple(unit.triple);
  hlsl::GenerateModule(*program, *module);
  if (unit.HasErrors()) return Outcome::kFailed;
  unit.ir = std::move(module);
  return Outcome::kChanged;
}

}  // namespace

const Pass& ParseHlsl() {
  static constexpr Pass kPass = {
      .name = "parse-hlsl",
      .summary = "Turn HLSL into LLVM IR with target-neutral operations",
      .takes = Form::kSource,
      .gives = Form::kIr,
      .applies = [](const Unit& unit) { return unit.language == Language::kHlsl; },
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
