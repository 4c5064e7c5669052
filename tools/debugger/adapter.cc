// The shader starts once it has been launched and the client has finished configuring, in either
// order. A request is answered before the events that it causes.

#include "tools/debugger/adapter.h"

#include <map>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/execute/debugger/debugger.h"
#include "tools/debugger/connection.h"
#include "tools/debugger/views.h"

namespace weft::dap {
namespace {

namespace json = llvm::json;
using debugger::Debugger;
using debugger::Stop;
using llvm::StringRef;
using Motion = Debugger::Motion;

constexpr uint64_t kSlice = 1000;  // moments between two looks at the input
constexpr char kFindingsFilter[] = "undefined";

const char* NameOf(Stop::Reason reason) {
  constexpr const char* kNames[] = {"entry", "step", "breakpoint", "exception", "pause"};
  return kNames[static_cast<size_t>(reason)];
}

class Adapter {
 public:
  Adapter(Launcher launch, system::Streams streams) : launch_(launch), connection_(streams) {}

  llvm::Error Run() {
    while (!has_disconnected_) {
      if (is_running_) Proceed();
      if (is_running_ && !connection_.HasInput()) continue;
      llvm::Expected<std::optional<Request>> request = connection_.Receive();
      if (!request) return request.takeError();
      if (!*request) break;
      connection_.Respond(**request, Handle((*request)->command, (*request)->arguments));
      for (auto& [event, body] : std::exchange(events_, {}))
        connection_.Notify(event, std::move(body));
      if (debugger_ && is_configured_ && !has_started_) Start();
      if (const std::optional<Stop> stop = std::exchange(reached_, std::nullopt)) Announce(*stop);
      FlushOutput();
    }
    return llvm::Error::success();
  }

 private:
  // As the client gave it.
  struct Wanted {
    int64_t id;
    uint32_t line;
    std::string condition;
    std::string message;
  };

  Body Handle(StringRef command, const json::Object& arguments) {
    if (command == "initialize") return Initialize(arguments);
    if (command == "launch") return Launch(arguments);
    if (command == "setBreakpoints") return SetBreakpoints(arguments);
    if (command == "setExceptionBreakpoints") return SetExceptionBreakpoints(arguments);
    if (command == "configurationDone") {
      is_configured_ = true;
    } else if (command == "disconnect") {
      has_disconnected_ = true;
    } else if (command == "terminate") {
      is_running_ = false;
      views_.reset();
      events_.emplace_back("terminated", json::Object());
    } else if (command == "pause") {
      if (is_running_) reached_ = debugger_->Pause();
    } else if (command == "threads" && !views_) {
      if (!is_running_) return json::Object{{"threads", json::Array()}};
      return Views(*debugger_, origin_, 0).Threads(arguments);
    } else {
      return HandleWhileStopped(command, arguments);
    }
    return json::Object();
  }

  Body HandleWhileStopped(StringRef command, const json::Object& arguments) {
    const auto view = llvm::StringSwitch<Body (Views::*)(const json::Object&)>(command)
                          .Case("threads", &Views::Threads)
                          .Case("stackTrace", &Views::StackTrace)
                          .Case("scopes", &Views::Scopes)
                          .Case("variables", &Views::Variables)
                          .Case("evaluate", &Views::Evaluate)
                          .Default(nullptr);
    const auto motion = llvm::StringSwitch<std::optional<Motion>>(command)
                            .Case("continue", Motion::kContinue)
                            .Case("stepIn", Motion::kStepIn)
                            .Case("next", Motion::kStepOver)
                            .Case("stepOut", Motion::kStepOut)
                            .Default(std::nullopt);
    const bool goes_back = command == "stepBack" || command == "reverseContinue";
    if (!view && !motion && !goes_back)
      return llvm::createStringError("weft does not know the request '" + command + "'");
    if (!views_) return llvm::createStringError("the shader has not stopped");
    if (view) return (*views_.*view)(arguments);

    views_.reset();
    if (motion) {
      debugger_->Move(*motion, ThreadOf(arguments));
      is_running_ = true;
    } else {
      reached_ = command == "stepBack" ? debugger_->StepBack(ThreadOf(arguments))
                                       : debugger_->ContinueBack();
    }
    return json::Object{{"allThreadsContinued", true}};
  }

  Body Initialize(const json::Object& arguments) {
    origin_ = {arguments.getBoolean("linesStartAt1").value_or(true),
               arguments.getBoolean("columnsStartAt1").value_or(true)};
    events_.emplace_back("initialized", json::Object());
    return json::Object{{"supportsConfigurationDoneRequest", true},
                        {"supportsConditionalBreakpoints", true},
                        {"supportsEvaluateForHovers", true},
                        {"supportsLogPoints", true},
                        {"supportsStepBack", true},
                        {"supportsTerminateRequest", true},
                        {"exceptionBreakpointFilters",
                         json::Array{json::Object{{"filter", kFindingsFilter},
                                                  {"label", "Undefined behaviour and data races"},
                                                  {"default", true}}}}};
  }

  Body Launch(const json::Object& arguments) {
    if (debugger_) return llvm::createStringError("a shader has been launched already");
    std::vector<std::string> words;
    json::Path::Root root;
    if (const json::Value* given = arguments.get("args");
        given && !json::fromJSON(*given, words, root))
      return llvm::createStringError("\"args\" must be a list of strings");
    if (const std::optional<StringRef> file = arguments.getString("program"))
      words.push_back(file->str());
    if (const std::optional<StringRef> folder = arguments.getString("cwd")) {
      if (const std::error_code error = llvm::sys::fs::set_current_path(*folder))
        return llvm::createFileError(*folder, error);
    }
    if (llvm::Error error = launch_(std::move(words), out_).moveInto(program_)) return error;
    if (llvm::Error error = program_->job.Specialize()) return error;
    program_->settings.printed = &out_;
    debugger_.emplace(program_->job, program_->settings);
    stops_on_entry_ = arguments.getBoolean("stopOnEntry").value_or(false);
    may_stop_ = !arguments.getBoolean("noDebug").value_or(false);
    for (auto& [path, states] : PlaceBreakpoints()) {
      for (json::Value& state : states)
        events_.emplace_back("breakpoint",
                             json::Object{{"reason", "changed"}, {"breakpoint", std::move(state)}});
    }
    return json::Object();
  }

  Body SetBreakpoints(const json::Object& arguments) {
    const json::Object* source = arguments.getObject("source");
    if (!source || !source->getString("path"))
      return llvm::createStringError("the source has no path");
    const std::string path = source->getString("path")->str();
    std::vector<Wanted>& wanted = wanted_[path];
    wanted.clear();
    const json::Array none, *given = arguments.getArray("breakpoints");
    for (const json::Value& it : given ? *given : none) {
      const json::Object* fields = it.getAsObject();
      if (!fields) return llvm::createStringError("a breakpoint must be an object");
      wanted.push_back(
          {++last_breakpoint_,
           static_cast<uint32_t>(fields->getInteger("line").value_or(0)) + 1 - origin_.line,
           fields->getString("condition").value_or("").trim().str(),
           fields->getString("logMessage").value_or("").str()});
    }
    return json::Object{{"breakpoints", std::move(PlaceBreakpoints()[path])}};
  }

  Body SetExceptionBreakpoints(const json::Object& arguments) {
    const json::Array* filters = arguments.getArray("filters");
    stops_at_findings_ = filters && llvm::is_contained(*filters, json::Value(kFindingsFilter));
    PlaceBreakpoints();
    return json::Object();
  }

  llvm::Expected<debugger::Breakpoint> Place(StringRef path, const Wanted& wanted) {
    if (!debugger_) return llvm::createStringError("no shader has been launched yet");
    debugger::Breakpoint breakpoint = {.id = wanted.id, .message = wanted.message};
    if (llvm::Error error =
            debugger_->source().FindLine(path, wanted.line).moveInto(breakpoint.line))
      return error;
    if (wanted.condition.empty()) return breakpoint;
    if (llvm::Error error =
            debugger::Expression::Parse(wanted.condition).moveInto(breakpoint.condition))
      return error;
    return breakpoint;
  }

  // Tells the debugger where to stop, and gives the state of each file's breakpoints.
  std::map<std::string, json::Array> PlaceBreakpoints() {
    std::map<std::string, json::Array> states;
    std::vector<debugger::Breakpoint> placed;
    for (const auto& [path, list] : wanted_) {
      for (const Wanted& wanted : list) {
        llvm::Expected<debugger::Breakpoint> breakpoint = Place(path, wanted);
        json::Object state{
            {"id", wanted.id},
            {"verified", static_cast<bool>(breakpoint)},
            {"line", (breakpoint ? breakpoint->line.number : wanted.line) - 1 + origin_.line}};
        if (!breakpoint) {
          state["message"] = Utf8(llvm::toString(breakpoint.takeError()));
        } else if (may_stop_) {
          placed.push_back(std::move(*breakpoint));
        }
        states[path].push_back(std::move(state));
      }
    }
    if (debugger_) {
      debugger_->breakpoints = std::move(placed);
      debugger_->stops_at_findings = stops_at_findings_ && may_stop_;
    }
    return states;
  }

  void Start() {
    has_started_ = true;
    const Stop stop = debugger_->Start();
    is_running_ = stop.reason == Stop::Reason::kEntry && !(stops_on_entry_ && may_stop_);
    if (!is_running_) Announce(stop);
  }

  void Proceed() {
    if (const std::optional<Stop> stop = debugger_->Resume(kSlice)) Announce(*stop);
    FlushOutput();
  }

  void Announce(const Stop& stop) {
    is_running_ = false;
    if (stop.reason == Stop::Reason::kEnd) {
      const bool has_passed =
          program_->judge(program_->job, debugger_->simulation().Outcome(), out_);
      FlushOutput();
      connection_.Notify("exited", json::Object{{"exitCode", has_passed ? 0 : 1}});
      return connection_.Notify("terminated");
    }
    views_.emplace(*debugger_, origin_, stop.thread);
    json::Object body{{"reason", NameOf(stop.reason)},
                      {"threadId", IdOfThread(stop.thread)},
                      {"allThreadsStopped", true}};
    if (stop.breakpoint != 0) body["hitBreakpointIds"] = json::Array{stop.breakpoint};
    if (!stop.text.empty()) {
      body["text"] = Utf8(stop.text);
      out_ << stop.text << "\n";
    }
    FlushOutput();
    connection_.Notify("stopped", std::move(body));
  }

  void FlushOutput() {
    if (output_.empty()) return;
    connection_.Notify("output", json::Object{{"category", "stdout"},
                                              {"output", Utf8(std::exchange(output_, ""))}});
  }

  Launcher launch_;
  Connection connection_;
  std::vector<std::pair<StringRef, json::Object>> events_;  // that follow the response
  std::string output_;
  llvm::raw_string_ostream out_{output_};

  Origin origin_;
  std::map<std::string, std::vector<Wanted>> wanted_;  // by file
  int64_t last_breakpoint_ = 0;
  bool stops_at_findings_ = true;
  bool stops_on_entry_ = false;
  bool may_stop_ = true;

  std::optional<Program> program_;
  std::optional<Debugger> debugger_;
  std::optional<Views> views_;   // while it is stopped
  std::optional<Stop> reached_;  // and not yet announced
  bool is_configured_ = false;
  bool has_started_ = false;
  bool is_running_ = false;
  bool has_disconnected_ = false;
};

}  // namespace

llvm::Error Serve(Launcher launch) {
  const std::optional<system::Streams> streams = system::TakeStandardStreams();
  if (!streams) return llvm::createStringError("a debug adapter needs standard input and output");
  return Adapter(launch, *streams).Run();
}

}  // namespace weft::dap
