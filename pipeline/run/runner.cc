#include "pipeline/run/runner.h"

#include <chrono>
#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/spirv/validation.h"

namespace weft {
namespace {

using llvm::StringRef;

std::string Quoted(StringRef name) { return ("`" + name + "`").str(); }

// Words what is wrong with an order, and how to mend it.
class Advisor {
 public:
  explicit Advisor(PassList known) : known_(known) {}

  void NoteChange(const Step& step) {
    for (const PropertyRow& row : PropertyTable()) {
      if (step.invalidates.Has(row.property)) spoilers_[row.name] = step.name;
    }
  }

  std::string MissingProperty(const Step& step, const PropertyRow& row) const {
    std::string message = Quoted(step.name) + " needs " + row.phrase.str();
    const auto* provider =
        llvm::find_if(known_, [&](const Pass* pass) { return pass->provides.Has(row.property); });
    if (provider == known_.end()) return message;
    const StringRef spoiler = spoilers_.lookup(row.name);
    return message + ": run " + Quoted((*provider)->name) +
           (spoiler.empty() ? " first" : " after " + Quoted(spoiler));
  }

  std::string WrongForm(const Step& step, Form form) const {
    std::vector<std::string> fixes;
    for (const Pass* pass : known_) {
      const bool fits = form < step.takes ? pass->takes == form : pass->takes == step.takes;
      if (fits && pass->gives != pass->takes) fixes.push_back(Quoted(pass->name));
    }
    std::string message =
        (Quoted(step.name) + " takes " + RowOf(step.takes).phrase + ", not " + RowOf(form).phrase)
            .str();
    if (fixes.empty() || step.takes == Form::kSource) return message;
    const std::string fix = llvm::join(fixes, " or ");
    return message + (form < step.takes ? ": run " + fix + " first" : ": run it before " + fix);
  }

 private:
  PassList known_;
  llvm::SmallDenseMap<StringRef, StringRef> spoilers_;  // the last pass to invalidate a property
};

class Runner {
 public:
  Runner(Unit& unit, PassList known, const RunOptions& options, Observers observers)
      : unit_(unit), advisor_(known), options_(options), observers_(observers) {}

  ExitStatus Run(const Steps& steps) {
    occurrences_ = Occurrences(steps);
    for (const Occurrence& occurrence : occurrences_) labels_[occurrence.step] = occurrence.label;
    if (llvm::Error error = Select()) {
      unit_.Error(Location(), llvm::toString(std::move(error)));
      return ExitStatus::kBadUsage;
    }
    RunList(steps, 1);
    return end_.value_or(ExitStatus::kDone);
  }

 private:
  llvm::Error SelectFirst(StringRef selector, const Step*& step) const {
    if (selector.empty()) return llvm::Error::success();
    auto found = FindSteps(occurrences_, selector);
    if (found && !found->empty()) step = found->front();
    return found.takeError();
  }

  llvm::Error Select() {
    if (llvm::Error error = SelectFirst(options_.start_after, start_after_)) return error;
    if (llvm::Error error = SelectFirst(options_.stop_after, stop_after_)) return error;
    if (llvm::Error error = SelectSteps(occurrences_, options_.skip, skipped_)) return error;
    for (const Occurrence& occurrence : occurrences_) {
      if (start_after_ == nullptr || occurrence.step == start_after_) break;
      if (occurrence.step != stop_after_) continue;
      return llvm::createStringError("cannot stop after " + Quoted(options_.stop_after) +
                                     ", which comes before " + Quoted(options_.start_after));
    }
    return llvm::Error::success();
  }

  // These return whether anything changed.
  bool RunList(const Steps& steps, unsigned round) {
    bool changed = false;
    for (const Step& step : steps) {
      if (end_) break;
      changed |= step.run ? Reach(step, round) : RunLoop(step);
    }
    return changed;
  }

  bool RunLoop(const Step& loop) {
    unsigned round = 1;
    while (round <= loop.rounds && RunList(loop.body, round)) ++round;
    return round > 1;
  }

  bool Reach(const Step& step, unsigned round) {
    // What came before the start may have changed the unit, so a loop around it goes round again.
    const bool starts = &step == start_after_;
    // Source text has yet to be parsed, wherever the run starts.
    const bool due =
        start_after_ == nullptr || (unit_.form == Form::kSource && step.takes == Form::kSource);
    const bool changed = due && !skipped_.contains(&step) && Execute(step, round);
    if (starts) start_after_ = nullptr;
    if (end_) return changed;
    if (due || starts) unit_.last_pass = labels_[&step];
    if (&step == stop_after_ || (options_.syntax_only && unit_.form != Form::kSource)) {
      end_ = ExitStatus::kDone;
    }
    return changed || starts;
  }

  bool Execute(const Step& step, unsigned round) {
    PassRun run = {.step = step, .label = labels_[&step], .round = round};
    if (!HasWhatItNeeds(step)) end_ = ExitStatus::kBadInput;
    for (RunObserver* observer : observers_) {
      if (!end_ && !observer->Before(unit_, run)) end_ = ExitStatus::kDone;
    }
    if (end_) return false;

    const auto start = std::chrono::steady_clock::now();
    run.outcome = step.run(unit_);
    run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    if (unit_.HasErrors()) {
      end_ = ExitStatus::kBadInput;
    } else if (run.outcome == Outcome::kFailed) {
      Blame(step, "failed without saying why");
    } else {
      Record(step, run.outcome);
    }
    if (end_) run.outcome = Outcome::kFailed;
    for (RunObserver* observer : observers_) {
      if (!observer->After(unit_, run) && !end_) end_ = ExitStatus::kDone;
    }
    return run.outcome == Outcome::kChanged;
  }

  // A property that no pass has provided may hold all the same, as it does of hand-written IR.
  bool HasWhatItNeeds(const Step& step) {
    const Location input = {.file = unit_.files.empty() ? "" : unit_.files.front().path};
    if (!step.takes_any_form && unit_.form != step.takes) {
      unit_.Error(input, advisor_.WrongForm(step, unit_.form));
      return false;
    }
    for (const PropertyRow& row : PropertyTable()) {
      if (!step.needs.Has(row.property) || unit_.properties.Has(row.property)) continue;
      if (unit_.form != Form::kIr) continue;
      if (const std::optional<std::string> flaw = row.verify(*unit_.ir)) {
        unit_.Error(input, advisor_.MissingProperty(step, row));
        unit_.Note(input, *flaw);
      } else {
        unit_.properties.Add({row.property});
      }
    }
    return !unit_.HasErrors();
  }

  void Record(const Step& step, Outcome outcome) {
    if (!step.takes_any_form) unit_.form = step.gives;
    if (outcome == Outcome::kChanged) {
      advisor_.NoteChange(step);
      unit_.properties.Remove(step.foreign ? unit_.properties : step.invalidates);
    }
    unit_.properties.Add(step.provides);
    const bool suspect =
        step.foreign && (outcome == Outcome::kChanged || step.provides != Properties());
    if (!suspect && !options_.verify_each) return;
    if (unit_.form == Form::kIr) Verify(step);
    if (const std::optional<std::string> flaw = FlawInSpirv(step)) {
      Blame(step, "left invalid SPIR-V: " + *flaw);
    }
  }

  // A binary from weft's own passes is left to `validate`, which knows the target's rules.
  std::optional<std::string> FlawInSpirv(const Step& step) const {
    if (unit_.form == Form::kSpirv) return VerifyIds(unit_.spirv);
    if (unit_.form != Form::kBinary || !step.foreign || !unit_.options.validate)
      return std::nullopt;
    const std::optional<spirv::Violation> violation = spirv::Validate(unit_.binary);
    return violation ? std::optional(violation->message) : std::nullopt;
  }

  void Verify(const Step& step) {
    if (llvm::Error error = VerifyIr(*unit_.ir)) {
      return Blame(step, "left invalid IR: " + llvm::toString(std::move(error)));
    }
    for (const PropertyRow& row : PropertyTable()) {
      if (!unit_.properties.Has(row.property)) continue;
      if (const std::optional<std::string> flaw = row.verify(*unit_.ir)) {
        return Blame(step, "left IR without " + row.phrase + ", against its declaration: " + *flaw);
      }
    }
  }

  void Blame(const Step& step, const llvm::Twine& deed) {
    unit_.Error(step.origin, Quoted(labels_[&step]) + " " + deed);
    end_ = step.foreign ? ExitStatus::kBadInput : ExitStatus::kFault;
  }

  Unit& unit_;
  Advisor advisor_;
  const RunOptions& options_;
  Observers observers_;
  std::vector<Occurrence> occurrences_;
  llvm::DenseMap<const Step*, StringRef> labels_;
  StepSet skipped_;
  const Step* start_after_ = nullptr;  // until it is reached
  const Step* stop_after_ = nullptr;
  std::optional<ExitStatus> end_;
};

struct OrderChecker {
  void Check(const Steps& steps) {
    for (const Step& step : steps) {
      if (step.run) {
        CheckPass(step);
        continue;
      }
      // A second round shows what the end of a loop does to its start.
      const std::pair before(form, properties);
      Check(step.body);
      if (step.rounds > 1 && before != std::pair(form, properties)) Check(step.body);
    }
  }

  void CheckPass(const Step& step) {
    if (!step.takes_any_form) {
      if (form != step.takes) Complain(advisor.WrongForm(step, form));
      form = step.gives;
    }
    for (const PropertyRow& row : PropertyTable()) {
      if (!step.needs.Has(row.property) || properties.Has(row.property)) continue;
      Complain(advisor.MissingProperty(step, row));
    }
    advisor.NoteChange(step);
    properties.Remove(step.invalidates);
    properties.Add(step.provides);
  }

  void Complain(std::string message) {
    if (!llvm::is_contained(complaints, message)) complaints.push_back(std::move(message));
  }

  Advisor advisor;
  Form form;
  Properties properties;
  std::vector<std::string> complaints;
};

}  // namespace

std::string PassRun::Title() const {
  return round == 1 ? label.str() : (label + " (round " + llvm::Twine(round) + ")").str();
}

ExitStatus RunSteps(Unit& unit, const Steps& steps, PassList known, const RunOptions& options,
                    Observers observers) {
  if (unit.HasErrors()) return ExitStatus::kBadInput;
  return Runner(unit, known, options, observers).Run(steps);
}

std::vector<std::string> CheckOrder(const Steps& steps, PassList known, Form start) {
  OrderChecker checker = {.advisor = Advisor(known), .form = start};
  checker.Check(steps);
  return std::move(checker.complaints);
}

}  // namespace weft
