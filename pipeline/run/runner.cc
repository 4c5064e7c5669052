#include "pipeline/run/runner.h"

#include <chrono>
#include <optional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "pipeline/run/order.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/spirv/validation.h"

namespace weft {
namespace {

using llvm::StringRef;

std::string Quoted(StringRef name) { return ("`" + name + "`").str(); }

class Runner {
 public:
  Runner(Unit& unit, PassList known, const RunOptions& options, Observers observers)
      : unit_(unit), known_(known), options_(options), observers_(observers) {}

  ExitStatus Run(const Steps& steps) {
    occurrences_ = Occurrences(steps);
    for (const Occurrence& occurrence : occurrences_) labels_[occurrence.step] = occurrence.label;
    if (llvm::Error error = Select()) {
      unit_.Error(Location(), llvm::toString(std::move(error)));
      return ExitStatus::kBadUsage;
    }
    ParseIfNeeded();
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

  // Steps that start from IR are a part of a pipeline, and may be tried on a source.
  void ParseIfNeeded() {
    const auto* first = llvm::find_if(llvm::ArrayRef(occurrences_), [](const Occurrence& it) {
      return !it.step->takes_any_form;
    });
    const auto* parser = llvm::find_if(known_, [&](const Pass* pass) {
      return pass->takes == Form::kSource && pass->applies != nullptr && pass->applies(unit_);
    });
    if (unit_.form != Form::kSource || first == llvm::ArrayRef(occurrences_).end() ||
        first->step->takes == Form::kSource || parser == known_.end()) {
      return;
    }
    parser_ = llvm::cantFail(MakeStep(**parser));
    labels_[&parser_] = parser_.name;
    Execute(parser_, 1);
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

  // A property that no pass has provided may hold all the same, as it does of hand-written IR, or
  // may not matter to this unit.
  bool HasWhatItNeeds(const Step& step) {
    const auto input = [&] {
      return Location{.file = unit_.files.empty() ? "" : unit_.files.front().path};
    };
    if (!step.takes_any_form && unit_.form != step.takes) {
      unit_.Error(input(), WrongForm(Order(), step, unit_.form, known_, unit_));
      return false;
    }
    if (unit_.properties.HasAll(step.needs)) return true;
    for (const PropertyRow& row : PropertyTable()) {
      if (!step.needs.Has(row.property) || unit_.properties.Has(row.property) ||
          unit_.form != row.form) {
        continue;
      }
      if (!ReliesOn(step, row.property)) {
        doubted_.Add({row.property});
        doubted_.Add(step.provides);
        continue;
      }
      if (const Flaw flaw = VerifyProperty(unit_, row.property, known_)) {
        unit_.Error(input(), MissingProperty(Order(), step, row.property, known_, unit_));
        unit_.Note(input(), *flaw);
        return false;
      }
      unit_.properties.Add({row.property});
    }
    return !unit_.HasErrors();
  }

  bool ReliesOn(const Step& step, Property need) const {
    if (step.pass == nullptr) return true;
    return Applies(*step.pass, unit_) &&
           (step.pass->relies_on == nullptr || step.pass->relies_on(unit_, need));
  }

  std::vector<const Step*> Order() const {
    std::vector<const Step*> order;
    for (const Occurrence& occurrence : occurrences_) {
      if (!skipped_.contains(occurrence.step)) order.push_back(occurrence.step);
    }
    return order;
  }

  void Record(const Step& step, Outcome outcome) {
    if (!step.takes_any_form && std::exchange(unit_.form, step.gives) != step.gives) {
      unit_.properties = {};
    }
    if (outcome == Outcome::kChanged) {
      unit_.properties.Remove(step.foreign ? unit_.properties : step.invalidates);
    }
    unit_.properties.Add(step.provides);
    // Whatever needs these will verify them.
    if (!step.foreign) unit_.properties.Remove(doubted_);
    const bool suspect =
        step.foreign && (outcome == Outcome::kChanged || step.provides != Properties());
    if (!suspect && !options_.verify_each) return;
    Verify(step);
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
    if (llvm::Error error =
            unit_.form == Form::kIr ? VerifyIr(*unit_.ir) : llvm::Error::success()) {
      return Blame(step, "left invalid IR: " + llvm::toString(std::move(error)));
    }
    if (const Flaw flaw = FlawInSpirv(step)) return Blame(step, "left invalid SPIR-V: " + *flaw);
    for (const PropertyRow& row : PropertyTable()) {
      if (!unit_.properties.Has(row.property) || unit_.form != row.form) continue;
      if (const Flaw flaw = VerifyProperty(unit_, row.property, known_)) {
        return Blame(step, "left IR without " + row.phrase + ", against its declaration: " + *flaw);
      }
    }
  }

  void Blame(const Step& step, const llvm::Twine& deed) {
    unit_.Error(step.origin, Quoted(labels_[&step]) + " " + deed);
    end_ = step.foreign ? ExitStatus::kBadInput : ExitStatus::kFault;
  }

  Unit& unit_;
  PassList known_;
  const RunOptions& options_;
  Observers observers_;
  std::vector<Occurrence> occurrences_;
  llvm::DenseMap<const Step*, StringRef> labels_;
  StepSet skipped_;
  Step parser_;
  // What a pass has gone without, and what that pass provides. Out of order, neither is sure to
  // hold.
  Properties doubted_;
  const Step* start_after_ = nullptr;  // until it is reached
  const Step* stop_after_ = nullptr;
  std::optional<ExitStatus> end_;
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

}  // namespace weft
