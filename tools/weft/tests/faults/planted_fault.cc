// A pass that crashes as the shader's entry point is named, for the tests of what survives that.

#include <csignal>
#include <cstdlib>

#include "llvm/Support/ErrorHandling.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::passes {
namespace {

// The compiler can neither see that this never ends nor make it a loop.
[[clang::optnone]] int Descend(int depth) { return depth < 0 ? 0 : Descend(depth + 1) + 1; }

// The deepest frames are malloc's, so the stack ends there, while it holds its lock.
[[clang::optnone]] void* Hoard() { return std::malloc(1) == nullptr ? nullptr : Hoard(); }

[[clang::optnone]] void Poke(int* address) { *address = 1; }

Outcome Run(Unit& unit, const PassArguments&) {
  const std::string& fault = unit.options.entry;
  if (fault == "Segfault") std::raise(SIGSEGV);
  if (fault == "BadAddress") Poke(nullptr);
  if (fault == "Abort") std::abort();
  if (fault == "GiveUp") llvm::report_fatal_error("planted");
  if (fault == "Overflow") Descend(0);
  if (fault == "OverflowInMalloc") Hoard();
  return Outcome::kUnchanged;
}

}  // namespace

const Pass& PlantedFault() {
  static constexpr Pass kPass = {.name = "planted-fault", .summary = "Crashes", .run = Run};
  return kPass;
}

}  // namespace weft::passes
