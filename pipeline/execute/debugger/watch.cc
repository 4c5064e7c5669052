#include "pipeline/execute/debugger/watch.h"

#include <optional>
#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "pipeline/execute/debugger/expression.h"
#include "pipeline/execute/debugger/table.h"
#include "pipeline/execute/debugger/tracker.h"
#include "pipeline/support/near_name.h"

namespace weft::debugger {
namespace {

using llvm::StringRef;
using spv::Op;

constexpr size_t kMaxEvents = 10'000;

struct Watch {
  struct Item {
    std::string text;
    Expression expression;
  };

  std::string text;
  std::optional<Line> line;
  std::vector<Item> items;  // at a line, none means all local variables
  bool has_fired = false;
};

llvm::Expected<Watch> ParseWatch(const Source& source, StringRef text) {
  Watch watch = {.text = text.str()};
  const auto [place, listed] = text.split('=');
  const size_t colon = place.rfind(':');
  StringRef items = text;
  if (uint32_t number = 0; llvm::to_integer(place.substr(colon + 1), number, 10)) {
    const StringRef file = colon == StringRef::npos ? "" : place.take_front(colon);
    if (llvm::Error error = source.FindLine(file, number).moveInto(watch.line)) return error;
    if (watch.line->number != number) {
      return llvm::createStringError("no statement of the shader starts at " + watch.line->file +
                                     ":" + llvm::Twine(number) + "; the next is at line " +
                                     llvm::Twine(watch.line->number));
    }
    if (listed.empty()) return watch;
    items = listed;
  }
  for (const StringRef item : llvm::split(items, ',')) {
    llvm::Expected<Expression> expression = Expression::Parse(item);
    if (!expression) return expression.takeError();
    if (!watch.line && expression->Root().empty()) {
      return llvm::createStringError(
          "'" + item + "' is no variable, so it needs a line: --watch 'LINE=" + item + "'");
    }
    watch.items.push_back({item.trim().str(), std::move(*expression)});
  }
  return watch;
}

class Watcher {
 public:
  Watcher(Source& source, sim::Simulation& simulation, std::vector<Watch> watches,
          llvm::raw_ostream& out)
      : source_(source),
        simulation_(simulation),
        machine_(simulation.machine()),
        tracker_(source, simulation),
        watches_(std::move(watches)),
        out_(out) {}

  llvm::Error Run() {
    while (const sim::Wave* wave = tracker_.Next()) {
      if (groups_ != simulation_.started_groups()) StartGroup();
      const Instruction& at = *wave->now.next;
      const sim::Lanes lanes = ShownLanes(*wave);
      if (tracker_.arrival() != Arrival::kNone) Arrive(*wave, lanes);
      if (EndsFunction(at.opcode)) {
        for (const Thread* thread : lanes)
          Close(*thread, [&](const Open& it) { return it.calls >= tracker_.Calls(*thread); });
      }
      const StringRef assigned = lanes.empty() ? "" : tracker_.Assigned(*lanes.front());
      tracker_.Execute();
      if (!assigned.empty()) ShowAssignment(*wave, lanes, at, assigned);
    }
    PrintTables();
    if (events_ >= kMaxEvents)
      out_ << "only the first " << kMaxEvents << " times are shown; --threads picks some threads\n";
    return Explain();
  }

 private:
  // A line that a thread is on, and whose values are wanted when it leaves.
  struct Open {
    Watch* watch;
    size_t event;
    std::vector<Frame> frames;
    size_t calls;
  };

  // Several instructions may set the parts of one variable; they make one event.
  struct Assignment {
    bool operator==(const Assignment&) const = default;

    std::string place;
    StringRef variable;
    sim::Lanes lanes;
  };

  static bool EndsFunction(Op opcode) {
    return opcode == Op::OpReturn || opcode == Op::OpReturnValue || opcode == Op::OpKill ||
           opcode == Op::OpTerminateInvocation || opcode == Op::OpUnreachable;
  }

  static std::string PlaceOf(const Site& site) {
    if (site.line == 0) return "start";  // a static's constant initializer has no code
    return (llvm::sys::path::filename(site.file) + ":" + llvm::Twine(site.line)).str();
  }

  sim::Lanes ShownLanes(const sim::Wave& wave) const {
    return llvm::to_vector<8>(llvm::make_filter_range(
        wave.now.lanes, [&](const Thread* it) { return machine_.settings.Shows(it->number); }));
  }

  void StartGroup() {
    PrintTables();
    groups_ = simulation_.started_groups();
    for (const sim::Wave& wave : simulation_.waves()) {
      std::vector<std::string> headings;
      for (const Thread& thread : wave.threads) {
        const std::string name = machine_.NameThread(thread.number);
        headings.push_back(machine_.settings.Shows(thread.number) ? name.substr(name.find(' ') + 1)
                                                                  : "");
      }
      tables_.emplace_back(machine_.job.pixels ? "pixel" : "thread", std::move(headings));
    }
    open_.assign(simulation_.waves().back().threads.back().position + 1, {});
    assignments_.clear();
  }

  void PrintTables() {
    for (const Table& table : std::exchange(tables_, {})) {
      if (table.empty()) continue;
      table.Print(out_);
      out_ << "\n";
    }
  }

  void Arrive(const sim::Wave& wave, const sim::Lanes& lanes) {
    const bool is_line = tracker_.arrival() == Arrival::kLine;
    assignments_.clear();
    for (const Thread* thread : lanes) {
      const size_t depth = tracker_.Depth(*thread);
      Close(*thread, [&](const Open& it) { return it.frames.size() + is_line > depth; });
    }
    const Site& site = source_.info.SiteOf(*wave.now.next);
    for (Watch& watch : watches_) {
      if (!is_line || !watch.line || !watch.line->Has(site) || lanes.empty()) continue;
      watch.has_fired = true;
      if (events_ >= kMaxEvents) continue;
      ++events_;
      const size_t event = tables_[wave.index].AddEvent(PlaceOf(site));
      for (const Thread* thread : lanes) {
        open_[thread->position].push_back(
            {&watch, event, tracker_.Frames(*thread), tracker_.Calls(*thread)});
      }
    }
  }

  void Close(const Thread& thread, llvm::function_ref<bool(const Open&)> is_left) {
    Table& table = tables_[thread.position / machine_.wave_size];
    for (auto& open = open_[thread.position]; !open.empty() && is_left(open.back());) {
      const Open line = open.pop_back_val();
      const llvm::ArrayRef<Frame> frame = llvm::ArrayRef(line.frames).take_back();
      for (const Watch::Item& item : line.watch->items) Show(line.event, thread, frame, item);
      if (!line.watch->items.empty() || frame.empty()) continue;
      const std::vector<NamedValue> locals = tracker_.Locals(thread, frame.front());
      for (const auto& [name, value] : locals) table.Set(line.event, thread.lane, name, value);
      if (locals.empty()) table.Set(line.event, thread.lane, "", "x");
    }
  }

  void ShowAssignment(const sim::Wave& wave, const sim::Lanes& lanes, const Instruction& at,
                      StringRef variable) {
    for (Watch& watch : watches_) {
      for (const Watch::Item& item : watch.items) {
        if (watch.line || item.expression.Root() != variable) continue;
        watch.has_fired = true;
        const std::vector<Frame> last = tracker_.Frames(*lanes.front());
        const Site& own = source_.info.SiteOf(at);
        const Assignment assignment = {
            PlaceOf(own.line != 0 || last.empty() ? own : last.back().site), variable, lanes};
        auto known = std::ranges::find(assignments_, assignment, &Event::first);
        if (known == assignments_.end()) {
          if (events_ >= kMaxEvents) return;
          ++events_;
          known = assignments_.insert(known,
                                      {assignment, tables_[wave.index].AddEvent(assignment.place)});
        }
        for (const Thread* thread : lanes) {
          std::vector<Frame> frames = tracker_.Frames(*thread, &at);
          // A callee that sets it through a reference has its own lines, which would hide it.
          if (!frames.empty()) frames.back().site.line = 0;
          Show(known->second, *thread, frames, item);
        }
      }
    }
  }

  // Names are looked for from the last frame outwards.
  void Show(size_t event, const Thread& thread, llvm::ArrayRef<Frame> frames,
            const Watch::Item& item) {
    llvm::Expected<Value> value = item.expression.Evaluate([&](StringRef name) {
      for (const Frame& frame : llvm::reverse(frames)) {
        if (std::optional<Value> found = tracker_.Find(thread, &frame, name)) return found;
      }
      return tracker_.Find(thread, nullptr, name);
    });
    Table& table = tables_[thread.position / machine_.wave_size];
    if (value) {
      evaluated_.insert(&item);
      return table.Set(event, thread.lane, item.text, *value);
    }
    errors_.try_emplace(&item, llvm::toString(value.takeError()));
    table.Set(event, thread.lane, item.text, "-");
  }

  // A watch that showed nothing says why.
  llvm::Error Explain() {
    if (machine_.failure) return llvm::Error::success();
    for (const Watch& watch : watches_) {
      for (const Watch::Item& item : watch.items) {
        if (evaluated_.contains(&item)) continue;
        if (errors_.contains(&item))
          return llvm::createStringError("cannot watch '" + item.text + "': " + errors_[&item]);
        if (watch.line) continue;
        const std::vector<StringRef> names = Names();
        const StringRef root = item.expression.Root();
        if (!llvm::is_contained(names, root)) {
          return llvm::createStringError(
              "cannot watch '" + item.text + "': the shader has no variable '" + root + "'" +
              (source_.VariableNames().empty() ? "; it takes -fspv-debug=steps"
                                               : DidYouMean(root, names)));
        }
        if (events_ < kMaxEvents)
          out_ << "no thread sets " << root << "; --watch LINE=" << item.text
               << " shows it at a line\n";
      }
      if (watch.line && !watch.has_fired) out_ << "no thread runs " << watch.text << "\n";
    }
    return llvm::Error::success();
  }

  std::vector<StringRef> Names() const {
    std::vector<StringRef> names = source_.VariableNames();
    for (const sim::Object& object : machine_.objects) {
      names.push_back(tracker_.NameOf(object));
      if (!object.resource) continue;
      for (const spirv::Member& member : object.resource->type->members)
        names.push_back(member.name);
    }
    return names;
  }

  using Event = std::pair<Assignment, size_t>;

  Source& source_;
  sim::Simulation& simulation_;
  const sim::Machine& machine_;
  Tracker tracker_;
  std::vector<Watch> watches_;
  llvm::raw_ostream& out_;

  uint64_t groups_ = 0;
  size_t events_ = 0;
  std::vector<Table> tables_;                     // by wave
  std::vector<llvm::SmallVector<Open, 0>> open_;  // by thread
  std::vector<Event> assignments_;                // since a line last began
  llvm::DenseSet<const Watch::Item*> evaluated_;
  llvm::DenseMap<const Watch::Item*, std::string> errors_;  // the first of each
};

}  // namespace

llvm::Expected<std::vector<sim::Finding>> RunAndWatch(Job& job, const sim::Settings& settings,
                                                      llvm::ArrayRef<std::string> watches,
                                                      llvm::raw_ostream& out) {
  if (llvm::Error error = job.Specialize()) return error;
  Source source(job.module);
  std::vector<Watch> parsed;
  for (const std::string& text : watches) {
    if (llvm::Error error = ParseWatch(source, text).moveInto(parsed.emplace_back())) return error;
  }
  sim::Simulation simulation(job, settings);
  llvm::Error error = Watcher(source, simulation, std::move(parsed), out).Run();
  llvm::Expected<std::vector<sim::Finding>> findings = simulation.Outcome();
  if (!findings) return llvm::joinErrors(findings.takeError(), std::move(error));
  if (error) return error;
  return findings;
}

}  // namespace weft::debugger
