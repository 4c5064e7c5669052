// The HLSL front end. Clang preprocesses; the rest is ours, in layers that each use only those
// above:
//
//   lex/       tokens, and the places that errors name
//   types/     HLSL's types, and IR for converting between them
//   builtins/  intrinsics and objects, as rows of tables
//   syntax/    the typed tree and the symbols
//   generate/  the tree to IR, and constant evaluation
//   check/     conversions, operators and overload resolution
//   parse/     the grammar, declarations and templates
//
// When it is done, the unit holds a module in the conventions of docs/ir.md.

#include <memory>
#include <utility>

#include "passes/parse_hlsl/entry_points.h"
#include "passes/parse_hlsl/generate/generator.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments&) {
  hlsl::Program program(unit);
  std::vector<hlsl::Token> tokens = program.sources.Tokenize(program.names);
  if (unit.HasErrors()) return Outcome::kFailed;

  if (unit.context == nullptr) unit.context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>(unit.files.front().path, *unit.context);
  module->setTargetTriple(unit.triple);
  {
    hlsl::Generator generator(program, *module);
    hlsl::Parser(program, generator, std::move(tokens), unit.memo).ParseProgram();
    if (!unit.HasErrors()) hlsl::FindEntryPoints(program, unit);
    if (!unit.HasErrors()) generator.GenerateModule();
  }
  if (unit.HasErrors()) return Outcome::kFailed;
  unit.ir = std::move(module);
  return Outcome::kChanged;
}

}  // namespace

const Pass& ParseHlsl() {
  static constexpr Pass kPass = {
      .name = "parse-hlsl",
      .summary = "Turns HLSL into LLVM IR with target-neutral operations",
      .takes = Form::kSource,
      .gives = Form::kIr,
      .run = Run};
  return kPass;
}

}  // namespace weft::passes
