// Saving the unit before every pass would cost more than the passes do. But compilation is
// deterministic, so after a fault the same steps run again from the input, up to the faulty one.

#include "pipeline/debug/faults.h"

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/support/files.h"

namespace weft {
namespace {

bool InstallHandlers() {
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    llvm::errs() << "weft: LLVM gave up: " << reason << "\n";
    std::abort();
  });
#ifdef LLVM_ON_UNIX
  struct sigaction action = {};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
#endif
  return true;
}

// While one lives, this thread can handle the overflow of its stack.
class SignalStack {
#ifdef LLVM_ON_UNIX
 public:
  SignalStack() {
    const stack_t stack = {.ss_sp = memory_->data(), .ss_flags = 0, .ss_size = memory_->size()};
    sigaltstack(&stack, &previous_);
  }
  ~SignalStack() { sigaltstack(&previous_, nullptr); }

 private:
  using Memory = std::array<char, 1 << 16>;
  std::unique_ptr<Memory> memory_ = std::make_unique_for_overwrite<Memory>();
  stack_t previous_ = {};
#endif
};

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
  CatchCrash([&] {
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

void WriteReproducer(Unit& unit, llvm::StringRef text, const RunOptions& options) {
  llvm::SmallString<128> path(llvm::sys::Process::GetEnv("WEFT_REPRODUCERS").value_or(""));
  if (path.empty()) llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
  const auto hash = static_cast<uint32_t>(llvm::xxh3_64bits(text));
  llvm::sys::path::append(path, "weft-fault-" + llvm::utohexstr(hash, true, 8) + ".weft");
  if (llvm::Error error = WriteFile(path, text)) {
    return unit.Note({}, "there is no reproducer: " + llvm::toString(std::move(error)));
  }
  std::string command;
  llvm::raw_string_ostream out(command);
  out << "weft " << (options.verify_each ? "--verify-each " : "");
  if (!options.pipeline.empty()) {
    llvm::sys::printArg(out, "--pipeline=" + options.pipeline, /*Quote=*/false);
    out << " ";
  }
  llvm::sys::printArg(out, path, /*Quote=*/false);
  unit.Note({}, "this is a fault in weft; to replay it: " + command);
}

std::string NameOfCrash(int status) {
#ifdef LLVM_ON_UNIX
  if (status > 128) return strsignal(status - 128);
#endif
  return "status " + llvm::itostr(status);
}

}  // namespace

std::optional<std::string> CatchCrash(llvm::function_ref<void()> work) {
  [[maybe_unused]] static const bool installed = InstallHandlers();
  [[maybe_unused]] const SignalStack signal_stack;
  llvm::CrashRecoveryContext recovery;
  if (recovery.RunSafely(work)) return std::nullopt;
  return NameOfCrash(recovery.RetCode);
}

ExitStatus RunCatchingFaults(Unit& unit, const Steps& steps, PassList known,
                             const RunOptions& options, Observers observers) {
  Unit input = CloneUnit(unit);
  Progress progress;
  std::vector<RunObserver*> all = {&progress};
  llvm::append_range(all, observers);

  ExitStatus status = ExitStatus::kFault;
  const std::optional<std::string> crash =
      CatchCrash([&] { status = RunSteps(unit, steps, known, options, all); });
  if (status != ExitStatus::kFault) return status;

  const std::string text = Reproducer(input, steps, known, options, progress);
  input.diagnostics = std::move(unit.diagnostics);
  // The module may be half changed, and then not even safe to destroy.
  llvm::BuryPointer(std::move(unit.ir));
  llvm::BuryPointer(std::move(unit.context));
  unit = std::move(input);
  if (crash) {
    unit.Error({.file = unit.files.empty() ? "" : unit.files.front().path},
               "`" + progress.title + "` crashed: " + *crash);
  }
  WriteReproducer(unit, text, options);
  return ExitStatus::kFault;
}

}  // namespace weft
