// Any source gives an error, or IR that LLVM's verifier accepts.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"
#include "passes/registry.h"
#include "pipeline/run/load.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  weft::Options options;
  options.stage = weft::Stage::kCompute;
  options.shader_model_minor = 6;
  options.hlsl_version = size % 4 == 0 ? 2018 : 2021;
  options.enable_16bit_types = size % 3 == 0;
  weft::Unit unit = weft::CreateUnit(
      "fuzz.hlsl", std::string(reinterpret_cast<const char*>(data), size), options);
  if (unit.HasErrors() || unit.form != weft::Form::kSource) return 0;
  unit.read_file = [](llvm::StringRef) { return std::optional<std::string>(); };
  for (const weft::Pass* pass : weft::StockPasses()) {
    if (pass->name != "parse-hlsl") continue;
    const bool failed = pass->run(unit, {}) == weft::Outcome::kFailed;
    if (failed ? !unit.HasErrors() : llvm::verifyModule(*unit.ir, &llvm::errs())) std::abort();
  }
  return 0;
}
