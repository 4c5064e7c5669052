#include "tools/reduce/bisect.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "lua/host/compile.h"
#include "pipeline/debug/diff.h"
#include "pipeline/run/load.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/support/files.h"
#include "tools/driver/compile.h"
#include "tools/driver/outputs.h"

namespace weft {
namespace {

using llvm::StringRef;

constexpr size_t kShownDiffLines = 40;

struct Snapshot {
  std::string title;
  std::string label;
  Location origin;
  Form form;
  std::string saved;
};

// Keeps the unit after each pass that changes it, and the order of all the passes.
struct History : RunObserver {
  bool After(const Unit& unit, const PassRun& run) override {
    if (!llvm::is_contained(labels, run.label)) labels.push_back(run.label.str());
    if (run.outcome == Outcome::kFailed) failed = run.Title();
    if (run.outcome != Outcome::kChanged || !keeps_units) return true;
    snapshots.push_back({run.Title(), run.label.str(), run.step.origin, unit.form,
                         SaveUnit(unit, Sources::kAlways)});
    return true;
  }

  std::vector<StringRef> Names() const {
    std::vector<StringRef> names;
    for (const StringRef label : labels) names.push_back(label.split(':').first);
    return names;
  }

  bool keeps_units = false;
  std::vector<std::string> labels;
  std::vector<Snapshot> snapshots;
  std::string failed;
};

std::string Rendered(const Unit& unit) {
  return RenderDiagnostics(unit.diagnostics, unit.files, {.color = false});
}

class Bisection {
 public:
  Bisection(const CommandLine& command_line, const Test& test, Workshop& workshop)
      : command_line_(command_line), test_(test), workshop_(workshop) {}

  llvm::Error Run() {
    Unit unit = LoadUnit(command_line_.inputs.front(), command_line_.options);
    Unit reference = CloneUnit(unit);
    history_.keeps_units = true;
    const driver::Compilation compilation = driver::RunPipeline(unit, command_line_, {&history_});
    if (llvm::Error error = driver::WriteWithReport({}, compilation, command_line_)) return error;
    const bool compiled = compilation.status == ExitStatus::kDone;
    if (history_.snapshots.empty()) {
      return llvm::createStringError("no pass changed the unit\n" + Rendered(unit));
    }
    if (test_.kind == Test::Kind::kNone || test_.Mentions("{spv}")) {
      if (llvm::Error error = TryReference(reference)) return error;
    }
    llvm::Expected<size_t> first_bad = Search();
    if (!first_bad) return first_bad.takeError();
    if (*first_bad < history_.snapshots.size()) return Blame(*first_bad);
    if (compiled) return llvm::createStringError("the test passes after every pass");
    llvm::outs() << "first bad pass: " << history_.failed << "\n" << Rendered(unit);
    return llvm::Error::success();
  }

 private:
  // Also learns where the reference takes over from each pass, and what the simulator should give.
  llvm::Error TryReference(Unit& unit) {
    History reference;
    unit.options.optimization_level = 0;
    if (Compile(unit, {}, {&reference}) != ExitStatus::kDone) {
      return llvm::createStringError("even the stock pipeline at -O0 fails:\n" + Rendered(unit));
    }
    size_t ours = 0;
    std::string point;
    for (const auto [mark, index] : DiffLines(history_.Names(), reference.Names())) {
      if (mark == ' ') point = reference.labels[index];
      if (mark != '+') resume_points_[history_.labels[ours++]] = point;
    }
    llvm::Expected<Ending> ending = RunTest(SaveUnit(unit), unit);
    if (!ending) return ending.takeError();
    if (test_.kind == Test::Kind::kSimulation) expected_output_ = ending->output;
    if (ending->status == 0) return llvm::Error::success();
    return llvm::createStringError(
        "the test fails even with the stock pipeline at -O0, so the fault is in the shader, the "
        "test, or a pass that -O0 needs:\n" +
        StringRef(ending->output + ending->errors).rtrim());
  }

  llvm::Expected<Ending> RunTest(StringRef saved, const Unit& finished) const {
    if (test_.kind == Test::Kind::kNone) return Ending();
    const std::string file = workshop_.Path("unit.weft");
    const std::string binary = workshop_.Path("unit.spv");
    const std::string words(reinterpret_cast<const char*>(finished.binary.data()),
                            finished.binary.size() * sizeof(uint32_t));
    if (llvm::Error error = WriteFiles({{file, saved.str()}, {binary, words}})) return error;
    return workshop_.Run(test_.Command(file, binary));
  }

  llvm::Expected<bool> IsGood(const Snapshot& snapshot) {
    Unit unit;
    Ending ending;
    if (!resume_points_.empty()) {
      unit = RestoreUnit(snapshot.title, snapshot.saved, {});
      unit.options.optimization_level = 0;
      unit.last_pass = resume_points_.lookup(snapshot.label);
      ending = {static_cast<int>(Compile(unit, {.catch_faults = true})), "", Rendered(unit)};
    }
    if (ending.status == 0) {
      if (llvm::Error error = RunTest(snapshot.saved, unit).moveInto(ending)) return error;
    }
    const bool good =
        ending.status == 0 && expected_output_.value_or(ending.output) == ending.output;
    llvm::errs() << (good ? "good" : "bad ") << " after " << snapshot.title << "\n";
    if (good) return true;
    evidence_ = ending.status == 0
                    ? "with -O0: " + *expected_output_ + "from here: " + ending.output
                    : ending.output + ending.errors;
    return false;
  }

  // The first bad snapshot, or their number. What a test of the text looks for may come and go, so
  // that is tried on each in turn.
  llvm::Expected<size_t> Search() {
    size_t low = 0;
    size_t high = history_.snapshots.size();
    while (low < high) {
      const size_t middle = resume_points_.empty() ? low : (low + high) / 2;
      llvm::Expected<bool> good = IsGood(history_.snapshots[middle]);
      if (!good) return good.takeError();
      if (*good) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  llvm::Error Blame(size_t index) const {
    const Snapshot& guilty = history_.snapshots[index];
    llvm::raw_ostream& out = llvm::outs();
    out << "first bad pass: " << guilty.title;
    if (guilty.origin.line != 0)
      out << " (" << guilty.origin.file << ":" << guilty.origin.line << ")";
    out << "\n" << evidence_;
    if (index == 0) return llvm::Error::success();
    const Snapshot& before = history_.snapshots[index - 1];
    if (before.form != guilty.form) return llvm::Error::success();
    const std::string diff = UnifiedDiff(UnitBody(RestoreUnit("", before.saved, {})),
                                         UnitBody(RestoreUnit("", guilty.saved, {})));
    const std::vector<StringRef> lines = SplitLines(diff);
    out << "what it changed:\n";
    for (const StringRef line : llvm::ArrayRef(lines).take_front(kShownDiffLines))
      out << line << "\n";
    if (lines.size() > kShownDiffLines) out << "... and more; --print-changed shows it all\n";
    return llvm::Error::success();
  }

  const CommandLine& command_line_;
  const Test& test_;
  Workshop& workshop_;
  History history_;
  llvm::StringMap<std::string> resume_points_;  // from our labels to the reference's
  std::optional<std::string> expected_output_;
  std::string evidence_;  // of the earliest bad snapshot so far
};

}  // namespace

llvm::Error Bisect(const CommandLine& command_line, const Test& test, Workshop& workshop) {
  return Bisection(command_line, test, workshop).Run();
}

}  // namespace weft
