#include "pipeline/run/llvm_passes.h"

#include <optional>
#include <string>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/support/files.h"

namespace weft {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kCompanion = "weft-llvm";

struct Hazard {
  llvm::StringLiteral pass;
  llvm::StringLiteral effect;
};

constexpr llvm::StringLiteral kBypassesJoins = "may bypass the join before a wave operation";
constexpr llvm::StringLiteral kCopiesLoops = "may leave a loop's convergence token stale";
constexpr Hazard kHazards[] = {
    {"default", kBypassesJoins},
    {"dfa-jump-threading", kBypassesJoins},
    {"jump-threading", kBypassesJoins},
    {"loop-unroll", kCopiesLoops},
    {"loop-unroll-full", kCopiesLoops},
    {"lto", kBypassesJoins},
    {"simplifycfg", kBypassesJoins},
    {"structurizecfg", "orders blocks without regard to convergence tokens"},
    {"thinlto", kBypassesJoins},
};

llvm::Expected<std::string> FindCompanion() {
  if (std::optional<std::string> path = llvm::sys::Process::GetEnv("WEFT_LLVM")) return *path;
  const std::string self = llvm::sys::fs::getMainExecutable("", nullptr);
  if (auto path = llvm::sys::findProgramByName(kCompanion, {llvm::sys::path::parent_path(self)})) {
    return *path;
  }
  if (auto path = llvm::sys::findProgramByName(kCompanion)) return *path;
  return llvm::createStringError("LLVM's passes need the program " + kCompanion +
                                 ", which is not beside this one, on PATH or in WEFT_LLVM");
}

struct TemporaryFile {
  llvm::Error Create() {
    const std::error_code error = llvm::sys::fs::createTemporaryFile(kCompanion, "ll", path);
    if (error) return llvm::createStringError("cannot make a temporary file: " + error.message());
    remover.setFile(path);
    return llvm::Error::success();
  }

  llvm::SmallString<128> path;
  llvm::FileRemover remover;
};

// Gives the module after the passes.
llvm::Expected<std::string> RunCompanion(StringRef passes, StringRef module) {
  llvm::Expected<std::string> program = FindCompanion();
  if (!program) return program.takeError();
  TemporaryFile files[3];
  for (TemporaryFile& file : files) {
    if (llvm::Error error = file.Create()) return error;
  }
  const auto& [input, output, log] = files;
  if (llvm::Error error = WriteFile(input.path, module)) return error;
  std::string failure;
  const int status = llvm::sys::ExecuteAndWait(
      *program, {*program, passes}, std::nullopt,
      {input.path.str(), output.path.str(), log.path.str()}, 0, 0, &failure);
  if (status == 0) return ReadFile(output.path);
  const std::string said = llvm::expectedToOptional(ReadFile(log.path)).value_or("");
  return llvm::createStringError("LLVM could not run '" + passes + "': " +
                                 (said.empty() ? StringRef(failure) : StringRef(said).trim()));
}

bool HasConvergentCalls(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return function.isDeclaration() && function.isConvergent() && !function.use_empty() &&
           !function.getName().starts_with("llvm.experimental.convergence.");
  });
}

void WarnOfHazards(Unit& unit, StringRef passes) {
  if (!HasConvergentCalls(*unit.ir)) return;
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(passes, names, "(),<> ");
  for (const Hazard& hazard : kHazards) {
    if (!llvm::is_contained(names, hazard.pass)) continue;
    unit.Warning({}, "reconvergence",
                 "LLVM's `" + hazard.pass + "` can break reconvergence: it " + hazard.effect);
  }
}

Outcome Run(Unit& unit, StringRef passes) {
  WarnOfHazards(unit, passes);
  const std::string before = UnitBody(unit);
  llvm::Expected<std::string> after = RunCompanion(passes, before);
  if (!after) return unit.Error(Location(), llvm::toString(after.takeError()));
  if (StringRef(*after).ltrim() == StringRef(before).ltrim()) return Outcome::kUnchanged;
  return ReadIr(unit, ("<the output of " + passes + ">").str(), *after);
}

}  // namespace

bool IsLlvmPass(StringRef text) { return !llvm::errorToBool(RunCompanion(text, "").takeError()); }

llvm::Expected<Step> LlvmStep(StringRef name, StringRef text) {
  if (name != text) {
    if (llvm::Error error = RunCompanion(text, "").takeError()) return error;
  }
  return Step{.name = name.str(),
              .text = name == "llvm" ? ("llvm(" + text + ")").str() : text.str(),
              .invalidates = {Property::kReducible, Property::kStructured},
              .foreign = true,
              .run = [passes = text.str()](Unit& unit) { return Run(unit, passes); }};
}

}  // namespace weft
