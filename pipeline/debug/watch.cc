#include "pipeline/debug/watch.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "pipeline/debug/diff.h"
#include "pipeline/debug/faults.h"
#include "pipeline/debug/listing.h"
#include "pipeline/debug/report.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/support/files.h"

namespace weft {
namespace {

// Headings are comments in the language of what follows, so that a part of the log can be a file.
class Printer : public RunObserver {
 public:
  Printer(const RunOptions& options, llvm::raw_ostream& log) : options_(options), log_(log) {}

  llvm::Error Select(const Steps& steps) {
    const std::vector<Occurrence> all = Occurrences(steps);
    if (llvm::Error error = SelectSteps(all, options_.print_before, before_)) return error;
    if (llvm::Error error = SelectSteps(all, options_.print_after, after_)) return error;
    return SelectSteps(all, options_.print_cfg, graphs_);
  }

  bool Before(const Unit& unit, const PassRun& run) override {
    if (before_.contains(&run.step)) Print("before", run, UnitBody(unit));
    if (options_.print_changed && text_.empty()) text_ = UnitBody(unit);
    form_ = unit.form;
    return true;
  }

  bool After(const Unit& unit, const PassRun& run) override {
    if (run.outcome == Outcome::kFailed) return true;
    if (after_.contains(&run.step)) Print("after", run, UnitBody(unit));
    if (graphs_.contains(&run.step))
      log_ << ToDot(MakeListing(unit).graphs, "after " + run.Title());
    if (options_.print_changed) PrintChanges(unit, run);
    return true;
  }

 private:
  void Print(llvm::StringRef when, const PassRun& run, llvm::StringRef text) {
    log_ << "; *** " << when << " " << run.Title() << " ***\n" << text;
  }

  // The texts decide, so that this also shows a pass that wrongly claims to have changed nothing.
  void PrintChanges(const Unit& unit, const PassRun& run) {
    std::string text = UnitBody(unit);
    if (text == text_) return;
    if (unit.form != form_ && form_ < Form::kSpirv) {
      Print("after", run, text);
    } else {
      Print("changed by", run, UnifiedDiff(text_, text));
    }
    text_ = std::move(text);
  }

  const RunOptions& options_;
  llvm::raw_ostream& log_;
  StepSet before_;
  StepSet after_;
  StepSet graphs_;
  std::string text_;
  Form form_ = Form::kSource;
};

class Timer : public RunObserver {
 public:
  bool After(const Unit&, const PassRun& run) override {
    Row& row = rows_[&run.step];
    row.label = run.label;
    row.seconds += run.seconds;
    ++row.runs;
    row.changes += run.outcome == Outcome::kChanged ? 1 : 0;
    total_ += run.seconds;
    return true;
  }

  void Print(llvm::raw_ostream& log) const {
    log << "        ms      %  runs  changed  pass\n";
    for (const auto& [step, row] : rows_) {
      log << llvm::format("%10.3f %6.1f %5u %8u  ", row.seconds * 1e3,
                          total_ > 0 ? row.seconds / total_ * 100 : 0, row.runs, row.changes)
          << row.label << "\n";
    }
    log << llvm::format("%10.3f  100.0                 total\n", total_ * 1e3);
  }

 private:
  struct Row {
    std::string label;
    double seconds = 0;
    unsigned runs = 0;
    unsigned changes = 0;
  };

  llvm::MapVector<const Step*, Row> rows_;
  double total_ = 0;
};

// Chrome's trace format, as Clang and DXC write it.
class Tracer : public RunObserver {
 public:
  bool After(const Unit&, const PassRun& run) override {
    events_.push_back({run.Title(), total_, run.seconds});
    total_ += run.seconds;
    return true;
  }

  std::string Json(unsigned granularity) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    llvm::json::OStream json(out);
    const auto write = [&](const Event& event) {
      json.value(llvm::json::Object{{"pid", 1},
                                    {"tid", 0},
                                    {"ph", "X"},
                                    {"ts", event.start * 1e6},
                                    {"dur", event.seconds * 1e6},
                                    {"name", llvm::json::fixUTF8(event.name)}});
    };
    json.object([&] {
      json.attributeArray("traceEvents", [&] {
        write({"Compile", 0, total_});
        for (const Event& event : events_) {
          if (event.seconds * 1e6 >= granularity) write(event);
        }
      });
    });
    return text + "\n";
  }

 private:
  struct Event {
    std::string name;
    double start;
    double seconds;
  };

  std::vector<Event> events_;
  double total_ = 0;
};

bool HasForeignPass(const Steps& steps) {
  return llvm::any_of(steps,
                      [](const Step& step) { return step.foreign || HasForeignPass(step.body); });
}

}  // namespace

ExitStatus RunAndWatch(Unit& unit, const Steps& steps, PassList known, const RunOptions& options,
                       Observers observers) {
  if (unit.HasErrors()) return ExitStatus::kBadInput;
  llvm::raw_null_ostream nowhere;
  llvm::raw_ostream& log = options.log != nullptr ? *options.log : nowhere;
  Printer printer(options, log);
  if (llvm::Error error = printer.Select(steps)) {
    unit.Error(Location(), llvm::toString(std::move(error)));
    return ExitStatus::kBadUsage;
  }
  unit.options.debug.calls |= HasForeignPass(steps);
  if (!options.report.empty()) Report::Prepare(unit);
  Timer timer;
  Tracer tracer;
  Report report;
  std::vector<RunObserver*> all = {&printer};
  if (options.time_passes) all.push_back(&timer);
  if (!options.time_trace.empty()) all.push_back(&tracer);
  if (!options.report.empty()) all.push_back(&report);
  llvm::append_range(all, observers);

  ExitStatus status = options.catch_faults ? RunCatchingFaults(unit, steps, known, options, all)
                                           : RunSteps(unit, steps, known, options, all);
  if (options.time_passes) timer.Print(log);
  if (status == ExitStatus::kBadUsage) return status;
  const auto write = [&](const std::string& path, const std::string& text) {
    if (llvm::Error error = WriteFile(path, text)) {
      unit.Error(Location(), llvm::toString(std::move(error)));
      status = std::max(status, ExitStatus::kBadInput);
    }
  };
  if (options.time_trace == "-") {
    log << tracer.Json(options.time_trace_granularity);
  } else if (!options.time_trace.empty()) {
    write(options.time_trace, tracer.Json(options.time_trace_granularity));
  }
  if (!options.report.empty()) write(options.report, report.Html(unit));
  return status;
}

}  // namespace weft
