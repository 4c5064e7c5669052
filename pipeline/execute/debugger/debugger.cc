#include "pipeline/execute/debugger/debugger.h"

#include <limits>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace weft::debugger {
namespace {

using Reason = Stop::Reason;

const Thread* Among(const sim::Lanes& lanes, uint64_t number) {
  const auto* found = std::ranges::find(lanes, number, &Thread::number);
  return found == lanes.end() ? nullptr : *found;
}

}  // namespace

Debugger::Debugger(Job& job, sim::Settings settings)
    : job_(job), settings_(std::move(settings)), source_(job.module) {
  for (const Resource& resource : job.resources)
    first_contents_.push_back(resource.variable.writable ? *resource.bytes
                                                         : std::vector<uint8_t>());
  Restart();
}

void Debugger::Restart() {
  for (auto [resource, contents] : llvm::zip(job_.resources, first_contents_)) {
    if (resource.variable.writable) *resource.bytes = contents;
  }
  run_.emplace(job_, settings_, source_);
}

bool Debugger::Advance() {
  Run& run = *run_;
  const std::vector<sim::Finding>& findings = run.simulation.machine().findings;
  for (run.moment = {.number = run.moment.number + 1};;) {
    if (run.findings < findings.size()) {
      run.moment.finding = findings[run.findings++];
      return true;
    }
    if (std::exchange(run.next, nullptr)) {
      run.tracker.Execute();
      continue;
    }
    run.next = run.tracker.Next();
    if (!run.next && run.findings == findings.size()) return false;
    if (!run.next || run.tracker.arrival() == Arrival::kNone) continue;
    for (Thread* thread : run.next->now.lanes) {
      if (settings_.Shows(thread->number)) run.moment.lanes.push_back(thread);
    }
    if (run.moment.lanes.empty()) continue;
    // The pixel that was asked for comes before the rest of its quad.
    std::ranges::stable_partition(run.moment.lanes,
                                  [](Thread* it) { return it->element.has_value(); });
    run.moment.arrival = run.tracker.arrival();
    return true;
  }
}

Stop Debugger::StopHere(Reason reason) const {
  const Moment& moment = run_->moment;
  return {reason, moment.finding         ? moment.finding->thread
                  : moment.lanes.empty() ? 0
                                         : moment.lanes.front()->number};
}

Stop Debugger::Pause() const { return StopHere(Reason::kPause); }

Stop Debugger::Start() {
  if (!Advance()) return {Reason::kEnd};
  return Interruption(std::nullopt).value_or(StopHere(Reason::kEntry));
}

void Debugger::Move(Motion motion, uint64_t thread) {
  const Thread* found = FindThread(thread);
  motion_ = motion;
  thread_ = thread;
  depth_ = found ? run_->tracker.Depth(*found) : 0;
  if (depth_ == 0) depth_ = std::numeric_limits<size_t>::max();
  groups_ = run_->simulation.started_groups();
}

std::optional<Stop> Debugger::Resume(uint64_t moments) {
  const bool is_step = motion_ != Motion::kContinue;
  for (; moments > 0; --moments) {
    if (!Advance()) return Stop{Reason::kEnd};
    std::optional<Stop> stop = Interruption(is_step ? std::optional(thread_) : std::nullopt);
    if (!stop && is_step) stop = EndOfStep();
    if (stop) return stop;
  }
  return std::nullopt;
}

// Once the thread has ended, the step ends wherever others are.
std::optional<Stop> Debugger::EndOfStep() {
  const Moment& moment = run_->moment;
  if (moment.lanes.empty()) return std::nullopt;
  const Thread* thread =
      groups_ == run_->simulation.started_groups() ? FindThread(thread_) : nullptr;
  if (!thread || run_->tracker.HasEnded(*thread)) return StopHere(Reason::kStep);
  if (!Among(moment.lanes, thread_)) return std::nullopt;
  const size_t depth = run_->tracker.Depth(*thread);
  const bool has_arrived =
      depth < depth_ ||
      (moment.arrival == Arrival::kLine &&
       (motion_ == Motion::kStepIn || (motion_ == Motion::kStepOver && depth == depth_)));
  return has_arrived ? std::optional(Stop{Reason::kStep, thread_}) : std::nullopt;
}

std::optional<Stop> Debugger::Interruption(std::optional<uint64_t> only) {
  const Moment& moment = run_->moment;
  if (moment.finding && stops_at_findings)
    return Stop{Reason::kFinding, moment.finding->thread, 0, moment.finding->message};
  if (moment.arrival != Arrival::kLine) return std::nullopt;
  const Site& site = source_.info.SiteOf(*run_->next->now.next);
  std::optional<Stop> stop;
  for (const Breakpoint& breakpoint : breakpoints) {
    if (!breakpoint.line.Has(site)) continue;
    for (const Thread* thread : moment.lanes) {
      if (breakpoint.message.empty() && (stop || (only && thread->number != *only))) continue;
      const Frame frame = {"", site};
      const auto lookup = [&](llvm::StringRef name) {
        return tracker().Find(*thread, &frame, name);
      };
      llvm::Expected<bool> holds =
          breakpoint.condition ? breakpoint.condition->Holds(lookup) : true;
      if (!holds) {
        stop = {Reason::kBreakpoint, thread->number, breakpoint.id,
                llvm::toString(holds.takeError())};
      } else if (*holds && breakpoint.message.empty()) {
        stop = {Reason::kBreakpoint, thread->number, breakpoint.id};
      } else if (*holds && settings_.printed) {
        Log(breakpoint, *thread);
      }
    }
  }
  return stop;
}

void Debugger::Log(const Breakpoint& breakpoint, const Thread& thread) {
  const Frame frame = {"", source_.info.SiteOf(*run_->next->now.next)};
  llvm::raw_ostream& out = *settings_.printed;
  out << run_->simulation.machine().NameThread(thread.number) << ": ";
  for (llvm::StringRef rest = breakpoint.message; !rest.empty();) {
    const auto [text, after] = rest.split('{');
    out << text;
    if (after.empty()) break;
    llvm::Expected<Expression> expression = Expression::Parse(after.split('}').first);
    llvm::Expected<Value> value =
        expression ? Evaluate(*expression, thread, &frame) : expression.takeError();
    out << (value ? value->Text() : "<" + llvm::toString(value.takeError()) + ">");
    rest = after.split('}').second;
  }
  out << "\n";
}

// Goes to the last earlier moment that is a stop, or else to the first.
Stop Debugger::Rewind(llvm::function_ref<std::optional<Stop>()> stop_here) {
  const llvm::SaveAndRestore<llvm::raw_ostream*> quiet(settings_.printed, nullptr);
  const uint64_t now = run_->moment.number;
  uint64_t target = 1;
  std::optional<Stop> stop;
  for (Restart(); run_->moment.number + 1 < now && Advance();) {
    if (std::optional<Stop> here = stop_here()) {
      stop = std::move(here);
      target = run_->moment.number;
    }
  }
  if (run_->moment.number > target) Restart();
  while (run_->moment.number < target) Advance();
  return stop.value_or(StopHere(Reason::kEntry));
}

Stop Debugger::StepBack(uint64_t number) {
  Move(Motion::kStepOver, number);
  return Rewind([&]() -> std::optional<Stop> {
    const Thread* thread = Among(run_->moment.lanes, number);
    if (!thread || run_->moment.arrival != Arrival::kLine || run_->tracker.Depth(*thread) > depth_)
      return std::nullopt;
    return Stop{Reason::kStep, number};
  });
}

Stop Debugger::ContinueBack() {
  return Rewind([&] { return Interruption(std::nullopt); });
}

std::vector<const Thread*> Debugger::Threads() {
  const std::optional<sim::Finding>& finding = run_->moment.finding;
  std::vector<const Thread*> threads;
  for (const sim::Wave& wave : run_->simulation.waves()) {
    for (const Thread& thread : wave.threads) {
      if (settings_.Shows(thread.number) || (finding && finding->thread == thread.number))
        threads.push_back(&thread);
    }
  }
  return threads;
}

const Thread* Debugger::FindThread(uint64_t number) {
  for (const sim::Wave& wave : run_->simulation.waves()) {
    const auto found = std::ranges::find(wave.threads, number, &Thread::number);
    if (found != wave.threads.end()) return &*found;
  }
  return nullptr;
}

bool Debugger::IsActive(const Thread& thread) {
  const Moment& moment = run_->moment;
  if (!moment.finding) return llvm::is_contained(moment.lanes, &thread);
  const sim::Wave& wave =
      run_->simulation.waves()[thread.position / run_->simulation.machine().wave_size];
  return moment.finding->thread == thread.number || llvm::is_contained(wave.now.lanes, &thread);
}

llvm::Expected<Value> Debugger::Evaluate(const Expression& expression, const Thread& thread,
                                         const Frame* frame) const {
  return expression.Evaluate(
      [&](llvm::StringRef name) { return run_->tracker.Find(thread, frame, name); });
}

}  // namespace weft::debugger
