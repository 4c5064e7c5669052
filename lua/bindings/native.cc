#include "lua/bindings/native.h"

#include <string>
#include <utility>
#include <vector>

#include "lua/bindings/ir_calls.h"
#include "lua/bindings/ir_handles.h"
#include "lua/bindings/jobs.h"
#include "lua/bindings/spirv_handles.h"
#include "lua/bindings/unit_handle.h"
#include "lua/host/interpreter.h"
#include "lua/host/resolve.h"
#include "passes/registry.h"
#include "pipeline/core/property.h"
#include "pipeline/debug/watch.h"
#include "pipeline/run/load.h"
#include "pipeline/run/order.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/support/near_name.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

llvm::Error RaiseAtScript(Call&, StringRef message) { return Fail(message); }

std::string Suggest(Call&, StringRef wrong, std::vector<StringRef> names) {
  return DidYouMean(wrong, names);
}

// So that a mistake shows at its line. The stock pipelines have none, and are loaded at each start.
llvm::Error Validate(Call& call, Slot entry) {
  if (!call.interpreter().has_user_script()) return llvm::Error::success();
  return Resolve(entry, std::nullopt).takeError();
}

// An empty unit, for options as weft.load takes them, with a `language` besides.
llvm::Expected<Unit> UnitFor(Slot table) {
  StringRef language = "hlsl";
  Fields fields(table);
  llvm::Expected<Options> options = ReadOptions(fields.Get("language", language));
  if (!options) return options.takeError();
  if (language != "hlsl" && language != "ir") return Fail("the language is \"hlsl\" or \"ir\"");
  Unit unit = CreateUnit(language == "ir" ? "a.ll" : "a.hlsl", "", std::move(*options));
  if (unit.HasErrors()) return Fail(unit.diagnostics.front().message);
  return unit;
}

llvm::Expected<std::vector<std::string>> Labels(Call&, Slot pipeline, Slot options) {
  llvm::Expected<Unit> unit = UnitFor(options);
  if (!unit) return unit.takeError();
  llvm::Expected<Steps> steps = Resolve(pipeline, OptionsHandle::Of(*unit));
  if (!steps) return steps.takeError();
  std::vector<std::string> labels;
  for (Occurrence& occurrence : Occurrences(*steps)) labels.push_back(std::move(occurrence.label));
  return labels;
}

// A pipeline does not say what it is for, but its passes do: one that reads only the other
// language, or that is only for kernels, decides where the options do not.
void FitToPasses(Unit& unit, const Steps& steps) {
  for (const Occurrence& occurrence : Occurrences(steps)) {
    const Pass* pass = occurrence.step->pass;
    if (pass == nullptr || Applies(*pass, unit)) continue;
    if (pass->takes == Form::kSource) {
      unit.language = unit.language == Language::kHlsl ? Language::kIr : Language::kHlsl;
    } else if (pass->provides.Has(Property::kOpenClExpanded) && unit.options.triple.empty()) {
      ChooseTriple(unit, "spirv64");
    }
  }
}

llvm::Expected<std::vector<std::string>> Complaints(Call&, Slot pipeline, Slot options) {
  llvm::Expected<Unit> unit = UnitFor(options);
  if (!unit) return unit.takeError();
  llvm::Expected<Steps> steps = Resolve(pipeline, OptionsHandle::Of(*unit));
  if (!steps) return steps.takeError();
  FitToPasses(*unit, *steps);
  return CheckOrder(*steps, StockPasses(), *unit);
}

llvm::Expected<RunOptions> ReadRunOptions(Slot table, const RunOptions& host) {
  RunOptions run = {.log = host.log,
                    .script_output = host.script_output,
                    .catch_faults = host.catch_faults,
                    .reproducers = host.reproducers};
  Fields fields(table);
  fields.Get("start_after", run.start_after)
      .Get("stop_after", run.stop_after)
      .Get("skip", run.skip);
  fields.Get("print_before", run.print_before).Get("print_after", run.print_after);
  fields.Get("print_cfg", run.print_cfg).Get("print_changed", run.print_changed);
  fields.Get("verify_each", run.verify_each).Get("time_passes", run.time_passes);
  if (llvm::Error error = fields.Get("report", run.report).Finish()) return error;
  return run;
}

// Gives whether the unit compiled, and the diagnostics of this run as text.
llvm::Expected<Results> Run(Call& call, Slot pipeline, const UnitHandle& unit, Slot table) {
  llvm::Expected<RunOptions> run = ReadRunOptions(table, call.interpreter().host());
  if (!run) return run.takeError();
  llvm::Expected<Steps> steps = Resolve(pipeline, OptionsHandle::Of(*unit), unit);
  if (!steps) return steps.takeError();
  if (llvm::Error error = unit.state->CheckEdits()) return error;
  unit.state->FinishEdits();

  const size_t first = unit->HasErrors() ? 0 : unit->diagnostics.size();
  TimeKeeper keeper(*unit.state);
  const ExitStatus status = RunAndWatch(*unit, *steps, StockPasses(), *run, {&keeper});
  unit.state->ForgetSpirv();
  call.interpreter().faulted |= status == ExitStatus::kFault;
  if (status == ExitStatus::kFault) return FailWithDiagnostics(*unit, first);
  if (status == ExitStatus::kBadUsage) {
    const std::string message = std::move(unit->diagnostics.back().message);
    unit->diagnostics.pop_back();
    return Fail(message);
  }
  return Results{{status == ExitStatus::kDone,
                  RenderDiagnostics(llvm::ArrayRef(unit->diagnostics).drop_front(first),
                                    unit->files, {.color = false})}};
}

llvm::Error Log(Call& call, StringRef text) {
  call.interpreter().NoteOutsideUse();
  if (llvm::raw_ostream* log = call.interpreter().host().log) *log << text;
  return llvm::Error::success();
}

std::vector<Record> Passes(Call&) {
  std::vector<Record> passes;
  for (const Pass* pass : StockPasses()) {
    std::vector<Record> options;
    for (const PassOption& option : pass->options) {
      const Datum value = std::visit([](auto v) { return Datum(v); }, DefaultOf(option));
      options.push_back({{"name", option.name}, {"summary", option.summary}, {"default", value}});
    }
    passes.push_back(
        {{"name", pass->name},
         {"summary", pass->summary},
         {"takes", RowOf(pass->takes).name},
         {"gives", RowOf(pass->gives).name},
         {"needs", PropertyNames(pass->needs)},
         {"provides", PropertyNames(pass->provides)},
         {"invalidates", PropertyNames(pass->invalidates)},
         {"includes", std::vector<StringRef>(pass->includes.begin(), pass->includes.end())},
         {"options", options}});
  }
  return passes;
}

// For each class, whether each member is a "field" or a "method".
Record Classes(Call&) {
  Record classes;
  for (const Class* type :
       {&UnitHandle::Descriptor(), &OptionsHandle::Descriptor(), &FunctionHandle::Descriptor(),
        &BlockHandle::Descriptor(), &InstructionHandle::Descriptor(), &ValueHandle::Descriptor(),
        &SpirvHandle::Descriptor(), &ResultHandle::Descriptor()}) {
    Record members;
    for (const Member& member : type->members) {
      members.push_back({member.name, member.is_field ? "field" : "method"});
    }
    classes.push_back({type->name, members});
  }
  return classes;
}

constexpr Member kFunctions[] = {
    Method<Classes>("classes"),
    Method<Complaints>("complaints"),
    Method<RaiseAtScript>("fail"),
    Method<Labels>("labels"),
    Method<Log>("log"),
    Method<Operations>("operations"),
    Method<Passes>("passes"),
    Method<Run>("run"),
    Method<Suggest>("suggest"),
    Method<Validate>("validate"),
};

}  // namespace

int OpenNative(lua_State* state) {
  lua_newtable(state);
  for (const llvm::ArrayRef<Member> functions : {llvm::ArrayRef(kFunctions), UnitFunctions()}) {
    for (const Member& function : functions) {
      lua_pushcfunction(state, function.function);
      lua_setfield(state, -2, function.name);
    }
  }
  return 1;
}

}  // namespace weft::lua
