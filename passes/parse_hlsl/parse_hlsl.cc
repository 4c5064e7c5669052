#include "passes/parse_hlsl/lex/sources.h"
#include "pipeline/pass.h"
#include "pipeline/unit.h"

namespace weft::passes {
namespace {

Outcome Run(Unit& unit, const PassArguments&) {
  hlsl::NameTable names;
  hlsl::Sources(unit).Tokenize(names);
  return unit.Error({unit.files.front().path}, "HLSL is only preprocessed so far");
}

}  // namespace

const Pass& ParseHlsl() {
  static constexpr Pass kPass = {.name = "parse-hlsl",
                                 .summary = "Turns HLSL into LLVM IR",
                                 .takes = Form::kSource,
                                 .gives = Form::kIr,
                                 .run = Run};
  return kPass;
}

}  // namespace weft::passes
