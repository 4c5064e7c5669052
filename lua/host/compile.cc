#include "lua/host/compile.h"

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "lua/host/interpreter.h"
#include "lua/host/resolve.h"
#include "passes/registry.h"
#include "pipeline/core/target.h"
#include "pipeline/debug/watch.h"

namespace weft {
namespace {

bool IsStock(const RunOptions& options) {
  return options.pipeline.empty() && options.pipeline_text.empty();
}

// Leaves the pipeline on the stack.
bool LoadPipeline(lua::Interpreter& interpreter, const Unit& unit, const RunOptions& options) {
  lua_State* state = interpreter.state();
  if (IsStock(options)) {
    lua_getglobal(state, "require");
    lua::Push(state, "weft." + std::string(unit.target().name));
    return interpreter.Call(state, 1, 1);
  }
  const bool loaded = options.pipeline_text.empty()
                          ? interpreter.LoadFile(options.pipeline)
                          : interpreter.Load(options.pipeline, options.pipeline_text);
  return loaded && interpreter.Call(state, 0, 1);
}

llvm::Expected<Steps> ResolvePipeline(lua_State* state, const lua::UnitHandle& unit) {
  const lua::Slot pipeline(state, -1);
  if (pipeline.type() == LUA_TTABLE) return Resolve(pipeline, lua::OptionsHandle::Of(*unit), unit);
  return lua::Fail("the script must return a pipeline, as in `return weft.pipeline \"vulkan\"`");
}

// `passes`, after the input's parser unless they start with one.
llvm::Expected<Steps> ChosenSteps(const Unit& unit, llvm::StringRef passes, const Steps& others) {
  llvm::Expected<Steps> steps = ParseSteps(passes, StockPasses(), others);
  if (!steps || unit.form != Form::kSource) return steps;
  if (!steps->empty() && steps->front().takes == Form::kSource) return steps;
  const std::string parser = unit.language == Language::kHlsl ? "parse-hlsl," : "parse-ir,";
  return ParseSteps(parser + passes.str(), StockPasses(), others);
}

// Where a unit that is past its source joins a pipeline: where it was saved, or else after the last
// pass that gives its form. Empty for the very start.
llvm::Expected<std::string> ResumePoint(const Unit& unit, const Steps& steps) {
  if (unit.form == Form::kSource) return "";
  const std::vector<Occurrence> occurrences = Occurrences(steps);
  std::string point;
  for (const auto& [step, label] : occurrences) {
    if (label == unit.last_pass) return label;
    if (step->takes != step->gives && step->gives == unit.form) point = label;
  }
  if (unit.last_pass.empty() || point.empty()) return point;
  return lua::Fail("the unit was saved after `" + unit.last_pass +
                   "`, which this pipeline lacks; give its --pipeline, or a --start-after");
}

ExitStatus Refuse(Unit& unit, ExitStatus status, llvm::StringRef file, llvm::Error error) {
  unit.Error({.file = file.str()}, llvm::toString(std::move(error)));
  return status;
}

}  // namespace

ExitStatus Compile(Unit& unit, const RunOptions& options, Observers observers) {
  if (unit.HasErrors()) return ExitStatus::kBadInput;
  std::optional<std::string> passes = options.passes;
  const std::string remaining = std::exchange(unit.remaining_passes, "");
  if (!passes && options.start_after.empty() && !remaining.empty()) passes = remaining;

  using Use = lua::Interpreter::Use;
  lua::Interpreter interpreter(options, IsStock(options) ? Use::kStockPipeline : Use::kAnyScript);
  const lua::BorrowedUnit borrowed(unit);
  Steps steps;
  if (!passes || !options.pipeline.empty()) {
    if (!LoadPipeline(interpreter, unit, options)) {
      llvm::append_range(unit.diagnostics, interpreter.TakeError());
      return interpreter.faulted ? ExitStatus::kFault : ExitStatus::kBadInput;
    }
    if (llvm::Error error =
            ResolvePipeline(interpreter.state(), borrowed.handle()).moveInto(steps)) {
      return Refuse(unit, ExitStatus::kBadInput, options.pipeline, std::move(error));
    }
  }

  RunOptions run = options;
  if (passes) {
    if (llvm::Error error = ChosenSteps(unit, *passes, steps).moveInto(steps)) {
      Refuse(unit, ExitStatus::kBadUsage, "", std::move(error));
      if (options.passes) return ExitStatus::kBadUsage;
      unit.Note({}, "a reproducer only names its Lua passes: replay it with their --pipeline");
      return ExitStatus::kBadInput;
    }
  } else if (run.start_after.empty()) {
    if (llvm::Error error = ResumePoint(unit, steps).moveInto(run.start_after)) {
      return Refuse(unit, ExitStatus::kBadUsage, "", std::move(error));
    }
  }
  lua::TimeKeeper keeper(*borrowed.handle().state);
  llvm::SmallVector<RunObserver*> all(observers);
  all.push_back(&keeper);
  const ExitStatus status = RunAndWatch(unit, steps, StockPasses(), run, all);
  return interpreter.faulted && status != ExitStatus::kDone ? ExitStatus::kFault : status;
}

}  // namespace weft
