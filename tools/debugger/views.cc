#include "tools/debugger/views.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/paths.h"
#include "tools/debugger/connection.h"

namespace weft::dap {
namespace {

namespace json = llvm::json;
using debugger::Frame;
using debugger::NamedValue;
using debugger::Value;
using sim::Thread;

// For a client that does not ask page by page.
constexpr uint64_t kLongestList = 4096;

json::Object SourceOf(llvm::StringRef file) {
  llvm::SmallString<256> path(file);
  (void)llvm::sys::fs::make_absolute(path);
  llvm::sys::path::remove_dots(path);
  // As an editor spells it, which may otherwise open the file twice.
  if (kHasWindowsPaths) llvm::sys::path::native(path, llvm::sys::path::Style::windows_backslash);
  return json::Object{{"name", Utf8(llvm::sys::path::filename(path))}, {"path", Utf8(path)}};
}

uint64_t Count(const json::Object& arguments, llvm::StringRef name, uint64_t otherwise) {
  const int64_t count = arguments.getInteger(name).value_or(0);
  return count > 0 ? count : otherwise;
}

}  // namespace

Body Views::Threads(const json::Object&) {
  const sim::Machine& machine = debugger_.simulation().machine();
  json::Array threads;
  for (const Thread* thread : debugger_.Threads()) {
    const char* state = debugger_.IsActive(*thread)             ? ""
                        : debugger_.tracker().HasEnded(*thread) ? ", ended"
                                                                : ", inactive";
    threads.push_back(
        json::Object{{"id", IdOfThread(thread->number)},
                     {"name", machine.NameThread(thread->number) + ": wave " +
                                  std::to_string(thread->position / machine.wave_size) + ", lane " +
                                  std::to_string(thread->lane) +
                                  (thread->is_helper ? ", helper" : "") + state}});
  }
  return json::Object{{"threads", std::move(threads)}};
}

Body Views::StackTrace(const json::Object& arguments) {
  const Thread* thread = debugger_.FindThread(ThreadOf(arguments));
  if (!thread) return llvm::createStringError("that thread is not in the workgroup that runs");
  std::vector<Frame> frames = debugger_.tracker().Frames(*thread);
  std::ranges::reverse(frames);
  const uint64_t start = std::min<uint64_t>(Count(arguments, "startFrame", 0), frames.size());
  json::Array listed;
  for (const Frame& frame : llvm::ArrayRef(frames).drop_front(start).take_front(
           Count(arguments, "levels", frames.size()))) {
    places_.push_back({thread, frame});
    listed.push_back(
        json::Object{{"id", places_.size()},
                     {"name", Utf8(frame.name)},
                     {"source", SourceOf(frame.site.file)},
                     {"line", std::max(frame.site.line, 1U) - 1 + origin_.line},
                     {"column", std::max(frame.site.column, 1U) - 1 + origin_.column}});
  }
  return json::Object{{"stackFrames", std::move(listed)}, {"totalFrames", frames.size()}};
}

// Without a frame, it is the innermost of the thread that has stopped.
llvm::Expected<Views::Place> Views::PlaceOf(const json::Object& arguments) {
  if (const std::optional<int64_t> id = arguments.getInteger("frameId")) {
    if (static_cast<uint64_t>(*id) - 1 < places_.size()) return places_[*id - 1];
  } else if (const Thread* thread = debugger_.FindThread(focus_)) {
    const std::vector<Frame> frames = debugger_.tracker().Frames(*thread);
    return Place{thread, frames.empty() ? Frame() : frames.back()};
  }
  return llvm::createStringError("there is no such frame");
}

json::Object Views::With(json::Object object, List list) {
  object[list.is_indexed ? "indexedVariables" : "namedVariables"] = list.size;
  lists_.push_back(std::move(list));
  object["variablesReference"] = lists_.size();
  return object;
}

Views::List Views::ListOf(std::vector<NamedValue> values) {
  return {values.size(), false, [this, values = std::move(values)](uint64_t index) {
            return Variable(values[index].name, values[index].value);
          }};
}

json::Object Views::Variable(const std::string& name, const Value& value) {
  json::Object variable{{"name", Utf8(name)},
                        {"value", Utf8(value.Text())},
                        {"type", Utf8(value.TypeName())},
                        {"variablesReference", 0}};
  if (value.PartCount() == 0) return variable;
  return With(std::move(variable),
              {value.PartCount(), value.type().IsArray(), [this, value](uint64_t index) {
                 return Variable(value.PartName(index), value.Part(index));
               }});
}

// A variable in the lanes that are active, or not, as this one is.
json::Object Views::AcrossLanes(const Place& place, const std::string& name) {
  sim::Simulation& simulation = debugger_.simulation();
  const sim::Wave& wave =
      simulation.waves()[place.thread->position / simulation.machine().wave_size];
  std::vector<NamedValue> lanes;
  std::vector<std::string> texts;
  for (const Thread& thread : wave.threads) {
    const bool is_with_it = debugger_.IsActive(thread) == debugger_.IsActive(*place.thread);
    const std::optional<Value> value =
        is_with_it ? debugger_.tracker().Find(thread, &place.frame, name) : std::nullopt;
    texts.push_back(value ? value->Text() : ".");
    if (value) lanes.push_back({"lane " + std::to_string(thread.lane), *value});
  }
  return With(json::Object{{"name", Utf8(name)}, {"value", Utf8(llvm::join(texts, " | "))}},
              ListOf(std::move(lanes)));
}

Body Views::Scopes(const json::Object& arguments) {
  llvm::Expected<Place> place = PlaceOf(arguments);
  if (!place) return place.takeError();
  const auto scope = [](const char* name) {
    return json::Object{{"name", name}, {"expensive", false}};
  };
  const std::vector<NamedValue> locals = debugger_.tracker().Locals(*place->thread, place->frame);
  json::Object own = With(scope("Locals"), ListOf(locals));
  own["presentationHint"] = "locals";
  const List lanes = {locals.size(), false, [this, locals, place = *place](uint64_t index) {
                        return AcrossLanes(place, locals[index].name);
                      }};
  return json::Object{
      {"scopes",
       json::Array{std::move(own), With(scope("Wave"), lanes),
                   With(scope("Globals"), ListOf(debugger_.tracker().Globals(*place->thread)))}}};
}

Body Views::Variables(const json::Object& arguments) {
  const uint64_t number = Count(arguments, "variablesReference", 0) - 1;
  if (number >= lists_.size()) return llvm::createStringError("there is no such variable");
  const List list = lists_[number];  // its items add more
  json::Array variables;
  if (arguments.getString("filter") != (list.is_indexed ? "named" : "indexed")) {
    const uint64_t start = Count(arguments, "start", 0);
    const uint64_t end = std::min(list.size, start + Count(arguments, "count", kLongestList));
    for (uint64_t index = start; index < end; ++index) variables.push_back(list.item(index));
  }
  return json::Object{{"variables", std::move(variables)}};
}

Body Views::Evaluate(const json::Object& arguments) {
  llvm::Expected<Place> place = PlaceOf(arguments);
  if (!place) return place.takeError();
  auto expression = debugger::Expression::Parse(arguments.getString("expression").value_or(""));
  if (!expression) return expression.takeError();
  llvm::Expected<Value> value = debugger_.Evaluate(*expression, *place->thread, &place->frame);
  if (!value) return value.takeError();
  json::Object result = Variable("", *value);
  result.erase("name");
  result.erase("value");
  result["result"] = Utf8(value->Text());
  return result;
}

}  // namespace weft::dap
