#include "lua/bindings/jobs.h"

#include <cmath>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "lua/bindings/ir_handles.h"
#include "lua/host/compile.h"
#include "pipeline/execute/device/device.h"
#include "pipeline/run/saved_unit.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

constexpr unsigned kMaxValueDepth = 16;

// Nested lists are flattened, so that vectors and structs can be written as they look.
llvm::Error Spell(Slot value, std::vector<std::string>& words, unsigned depth) {
  lua_State* state = value.state();
  if (value.type() == LUA_TTABLE && depth < kMaxValueDepth) {
    for (lua_Integer i = 1; i <= value.Length(); ++i) {
      const Scope scope(state);
      if (llvm::Error error = Spell(value.At(i), words, depth + 1)) return error;
    }
  } else if (value.type() == LUA_TBOOLEAN) {
    words.emplace_back(lua_toboolean(state, value.index()) != 0 ? "true" : "false");
  } else if (value.type() == LUA_TSTRING) {
    words.emplace_back(lua_tostring(state, value.index()));
  } else if (value.type() != LUA_TNUMBER) {
    return value.Mismatch("numbers, booleans or text");
  } else if (lua_isinteger(state, value.index()) != 0) {
    words.push_back(llvm::itostr(lua_tointeger(state, value.index())));
  } else if (const double number = lua_tonumber(state, value.index()); std::isnan(number)) {
    words.emplace_back("nan");
  } else {
    llvm::raw_string_ostream(words.emplace_back()) << llvm::format("%#.17g", number);
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> ValuesText(Slot values) {
  std::vector<std::string> words;
  if (llvm::Error error = Spell(values, words, 0)) return error;
  return llvm::join(words, ",");
}

llvm::Expected<std::vector<uint32_t>> FinishedBinary(const UnitHandle& unit) {
  if (llvm::Error error = unit.state->CheckEdits()) return error;
  if (unit->form == Form::kBinary) return unit->binary;
  Unit copy = CloneUnit(*unit);
  LooseEnds(unit.state->loose_ends).Lower(copy);
  // A Lua pass is no place in a stock pipeline, but the pass before it is.
  for (const Timing& timing : unit.state->timings) {
    if (!timing.foreign) copy.last_pass = timing.pass;
  }
  copy.options.debug.line = true;  // for findings
  const size_t first = copy.HasErrors() ? 0 : copy.diagnostics.size();
  if (Compile(copy) != ExitStatus::kDone) return FailWithDiagnostics(copy, first);
  if (copy.form != Form::kBinary) return Fail("this target gives no SPIR-V to run");
  return std::move(copy.binary);
}

llvm::Expected<ResultHandle> Prepare(const UnitHandle& unit, Fields& fields) {
  StringRef entry;
  std::vector<uint32_t> groups;
  uint32_t wave = 0;
  const Slot inputs =
      fields.Get("entry", entry).Get("groups", groups).Get("wave", wave).Take("inputs");
  if (llvm::Error error = fields.Finish()) return error;
  if (!inputs.IsNil() && inputs.type() != LUA_TTABLE) return inputs.Mismatch("a table of inputs");
  if (groups.size() > 3) return Fail("'groups' has at most three numbers");

  llvm::Expected<std::vector<uint32_t>> words = FinishedBinary(unit);
  if (!words) return words.takeError();
  llvm::Expected<Job> job = Job::Create(*words, entry);
  if (!job) return job.takeError();
  llvm::copy(groups, job->groups.begin());
  job->wave = wave;
  for (const std::string& name : inputs.StringKeys()) {
    const Scope scope(inputs.state());
    llvm::Expected<std::string> values = ValuesText(inputs[name.c_str()]);
    if (!values) return values.takeError();
    if (llvm::Error error = job->Set(name, *values)) return error;
  }
  return ResultHandle{.job = std::make_shared<Job>(std::move(*job))};
}

Datum ValueOf(StringRef text) {
  if (text == "true" || text == "false") return text == "true";
  if (int64_t integer = 0; !text.getAsInteger(10, integer) && text != "-0") return integer;
  if (uint64_t wide = 0; !text.getAsInteger(10, wide)) return wide;
  if (double real = 0; llvm::to_float(text, real)) return real;
  return text.str();
}

llvm::Expected<std::vector<Datum>> Get(Call&, const ResultHandle& self, StringRef name) {
  llvm::Expected<std::vector<std::string>> texts = self.job->Get(name);
  if (!texts) return texts.takeError();
  std::vector<Datum> values;
  for (const std::string& text : *texts) values.push_back(ValueOf(text));
  return values;
}

llvm::Expected<Slot> Expect(Call& call, const ResultHandle& self, StringRef name, Slot values,
                            std::optional<double> tolerance) {
  llvm::Expected<std::string> text = ValuesText(values);
  if (!text) return text.takeError();
  if (llvm::Error error =
          self.job->Expect(name, *text, tolerance.value_or(Job::kDefaultTolerance))) {
    return error;
  }
  return Slot(call.state, 1);
}

std::vector<Record> Findings(Call&, const ResultHandle& self) {
  std::vector<Record> records;
  for (const sim::Finding& finding : self.findings) {
    records.push_back(
        {{"message", finding.message}, {"location", LocationRecord(finding.location)}});
  }
  return records;
}

std::string Text(Call&, const ResultHandle& self) { return self.job->Results(); }
std::string Printed(Call&, const ResultHandle& self) { return self.printed; }
std::string Trace(Call&, const ResultHandle& self) { return self.trace; }

constexpr Member kMembers[] = {
    Method<Expect>("expect"),   Getter<Findings>("findings"), Method<Get>("get"),
    Getter<Printed>("printed"), Method<Text>("text"),         Getter<Trace>("trace"),
};

}  // namespace

const Class& ResultHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Result", kMembers};
  return kClass;
}

llvm::Expected<ResultHandle> Simulate(Call&, const UnitHandle& unit, Slot options) {
  sim::Settings settings = {.finds_races = false};
  auto max_steps = static_cast<int64_t>(settings.max_steps);
  bool trace = false;
  bool allow_findings = false;
  Fields fields(options);
  fields.Get("races", settings.finds_races);
  fields.Get("max_steps", max_steps).Get("trace", trace).Get("allow_findings", allow_findings);
  llvm::Expected<ResultHandle> result = Prepare(unit, fields);
  if (!result) return result;

  llvm::raw_string_ostream stream(result->trace);
  llvm::raw_string_ostream printed(result->printed);
  settings.printed = &printed;
  settings.max_steps = std::max<int64_t>(max_steps, 0);
  settings.trace = trace ? &stream : nullptr;
  if (llvm::Error error = sim::Run(*result->job, settings).moveInto(result->findings)) return error;
  if (allow_findings || result->findings.empty()) return result;
  const sim::Finding& finding = result->findings.front();
  const Location& at = finding.location;
  return Fail(finding.message +
              (at.line == 0 ? "" : ", at " + at.file + ":" + llvm::utostr(at.line)));
}

llvm::Expected<ResultHandle> Dispatch(Call&, const UnitHandle& unit, Slot options) {
  device::Settings settings;
  Fields fields(options);
  fields.Get("device", settings.device).Get("timeout", settings.timeout);
  llvm::Expected<ResultHandle> result = Prepare(unit, fields);
  if (!result) return result;
  if (llvm::Error error = device::Run(*result->job, settings)) return error;
  return result;
}

}  // namespace weft::lua
