// Saving the unit before every pass would cost more than the passes do. But compilation is
// deterministic, so after a fault the same steps run again from the input, up to the faulty one.

#include "pipeline/debug/faults.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"
#include "pipeline/system/crashes.h"

namespace weft {
namespace {

// Counts the passes that start, and ends the run before the one numbered `limit`.
struct Progress : RunObserver {
  bool Before(const Unit&, const PassRun& run) override {
    step = &run.step;
    title = run.Title();
    return ++count != limit;
  }

  size_t limit = 0;
  size_t count = 0;
  const Step* step = nullptr;
  std::string title = "the runner";
};

// `first` and what follows it. A loop around it finishes its round, and then runs again.
std::optional<Steps> StepsFrom(const Steps& steps, const Step* first) {
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    std::optional<Steps> rest = &*step == first ? Steps() : StepsFrom(step->body, first);
    if (!rest) continue;
    rest->insert(rest->end(), step, steps.end());
    return rest;
  }
  return std::nullopt;
}

// If the second run goes wrong too, the input with all the steps is still a reproducer.
std::string Reproducer(Unit& input, const Steps& steps, PassList known, const RunOptions& options,
                       const Progress& fault) {
  std::string text;
  system::CatchCrash([&] {
    Unit unit = CloneUnit(input);
    Progress progress;
    progress.limit = fault.count;
    RunSteps(unit, steps, known, options, {&progress});
    if (progress.count != fault.count || progress.step != fault.step) return;
    unit.remaining_passes = StepsText(StepsFrom(steps, fault.step).value_or(steps));
    text = SaveUnit(unit, Sources::kAlways);
  });
  return text.empty() ? SaveUnit(input, Sources::kAlways) : text;
}

// Empty if no reproducer is wanted.
llvm::SmallString<128> ReproducersFolder(const RunOptions& options) {
  if (options.reproducers) return llvm::StringRef(*options.reproducers);
  llvm::SmallString<128> folder(llvm::sys::Process::GetEnv("WEFT_REPRODUCERS").value_or(""));
  if (folder.empty()) llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  return folder;
}

// As the system's shell reads it. Windows' takes a backslash as it is.
void PrintArgument(llvm::raw_ostream& out, llvm::StringRef argument) {
  if (!kHasWindowsPaths) return llvm::sys::printArg(out, argument, /*Quote=*/false);
  const char* const quote = argument.find_first_of(" &()^") == llvm::StringRef::npos ? "" : "\"";
  out << quote << argument << quote;
}

void WriteReproducer(Unit& unit, llvm::StringRef text, const RunOptions& options) {
  llvm::SmallString<128> path = ReproducersFolder(options);
  const auto hash = static_cast<uint32_t>(llvm::xxh3_64bits(text));
  llvm::sys::path::append(path, "weft-fault-" + llvm::utohexstr(hash, true, 8) + ".weft");
  if (llvm::Error error = WriteFile(path, text)) {
    return unit.Note({}, "there is no reproducer: " + llvm::toString(std::move(error)));
  }
  std::string command;
  llvm::raw_string_ostream out(command);
  out << "weft " << (options.verify_each ? "--verify-each " : "");
  if (!options.pipeline.empty()) {
    PrintArgument(out, "--pipeline=" + options.pipeline);
    out << " ";
  }
  PrintArgument(out, path);
  unit.Note({}, "this is a fault in weft; to replay it: " + command);
}

}  // namespace

ExitStatus RunCatchingFaults(Unit& unit, const Steps& steps, PassList known,
                             const RunOptions& options, Observers observers) {
  Unit input = CloneUnit(unit);
  Progress progress;
  std::vector<RunObserver*> all = {&progress};
  llvm::append_range(all, observers);

  ExitStatus status = ExitStatus::kFault;
  const std::optional<std::string> crash =
      system::CatchCrash([&] { status = RunSteps(unit, steps, known, options, all); });
  if (status != ExitStatus::kFault) return status;

  const bool reproduces = !ReproducersFolder(options).empty();
  const std::string text = reproduces ? Reproducer(input, steps, known, options, progress) : "";
  input.diagnostics = std::move(unit.diagnostics);
  // The module may be half changed, and then not even safe to destroy.
  llvm::BuryPointer(std::move(unit.ir));
  llvm::BuryPointer(std::move(unit.context));
  unit = std::move(input);
  if (crash) {
    unit.Error({.file = unit.files.empty() ? "" : unit.files.front().path},
               "`" + progress.title + "` crashed: " + *crash);
  }
  if (reproduces) {
    WriteReproducer(unit, text, options);
  } else {
    unit.Note({}, "this is a fault in weft; for a reproducer, set WEFT_REPRODUCERS to a folder");
  }
  return ExitStatus::kFault;
}

}  // namespace weft
