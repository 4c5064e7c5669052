// An entry of a pipeline is one of:
//
//   "simplify"                                    any text that `weft opt -p` takes
//   { name = "unroll", options = { ... } }        from weft.pass
//   function, or { name = "lint", run = f, ... }  a pass written in Lua
//   { body = { ... }, rounds = 16 }               from weft.fixpoint
//   { condition = f, yes = { ... }, no = { ... } }  from weft.when
//   { ... }                                       a list of entries

#include "lua/host/resolve.h"

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "lua/host/interpreter.h"
#include "passes/registry.h"
#include "pipeline/core/property.h"
#include "pipeline/run/properties.h"
#include "pipeline/support/near_name.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

llvm::Error AddProperties(llvm::ArrayRef<StringRef> names, Properties& properties) {
  const auto all = llvm::map_range(PropertyTable(), [](const PropertyRow& r) { return r.name; });
  for (const StringRef name : names) {
    const auto* row = llvm::find_if(PropertyTable(), [&](auto& r) { return r.name == name; });
    if (row == PropertyTable().end()) {
      return Fail("there is no property '" + name + "'" + DidYouMean(name, all));
    }
    properties.Add({row->property});
  }
  return llvm::Error::success();
}

llvm::Expected<PassArguments> ReadArguments(Slot options) {
  if (!options.IsNil() && options.type() != LUA_TTABLE)
    return options.Mismatch("a table of options");
  PassArguments arguments;
  for (const std::string& key : options.StringKeys()) {
    const Scope scope(options.state());
    const Slot slot = options[key.c_str()];
    PassArguments::Value& value = arguments.values[key];
    if (llvm::Error error = slot.type() == LUA_TBOOLEAN ? Read(slot, value.emplace<bool>())
                            : slot.type() == LUA_TNUMBER
                                ? Read(slot, value.emplace<int64_t>())
                                : Read(slot, value.emplace<std::string>())) {
      return Fail("option '" + key + "': " + llvm::toString(std::move(error)));
    }
  }
  return arguments;
}

Location DefinitionOf(Slot function) {
  lua_Debug about = {};
  Push(function.state(), function);
  lua_getinfo(function.state(), ">S", &about);
  if (about.source[0] != '@' || about.linedefined <= 0) return {};
  return {about.source + 1, static_cast<unsigned>(about.linedefined)};
}

// The bindings count edits, so a script need not say whether it changed anything.
struct LuaPass {
  Outcome operator()(Unit& unit) const {
    lua_State* state = functions.state();
    const Scope scope(state);
    const BorrowedUnit borrowed(unit);
    const UnitHandle& handle =
        known.state && known.state->unit == &unit ? known : borrowed.handle();
    const size_t edits = handle.state->edits;
    handle.state->ForgetSpirv();
    functions.At(position);
    PushValue(state, handle);
    Interpreter& interpreter = Call{state}.interpreter();
    const bool done = interpreter.Call(state, 1, 0);
    handle.state->ForgetSpirv();
    if (done) handle.state->FinishEdits();
    if (done) return ChangedIf(handle.state->edits != edits);
    // The error of a nested run on this unit would only repeat what the unit already says.
    const std::vector<Diagnostic> error = interpreter.TakeError();
    if (!unit.HasErrors()) llvm::append_range(unit.diagnostics, error);
    return Outcome::kFailed;
  }

  Slot functions;
  lua_Integer position;
  UnitHandle known;
};

struct Resolver {
  llvm::Error Add(Slot entry, Steps& steps, unsigned depth) {
    const Scope scope(entry.state());
    if (depth > kMaxPipelineDepth) {
      return Fail("the pipeline nests more than " + llvm::Twine(kMaxPipelineDepth) +
                  " deep; does it contain itself?");
    }
    if (entry.type() == LUA_TSTRING) return AddText(entry, steps);
    if (entry.type() == LUA_TFUNCTION) return AddLuaPass(entry, entry["no declaration"], steps);
    if (entry.type() != LUA_TTABLE) return entry.Mismatch("a pass, a function or a list of them");
    if (const Slot run = entry["run"]; !run.IsNil()) return AddLuaPass(run, entry, steps);
    if (!entry["name"].IsNil()) return AddWithOptions(entry, steps);
    if (!entry["body"].IsNil()) return AddLoop(entry, steps, depth);
    if (!entry["condition"].IsNil()) return AddBranch(entry, steps, depth);
    for (lua_Integer i = 1; i <= entry.Length(); ++i) {
      const Scope element(entry.state());
      if (llvm::Error error = Add(entry.At(i), steps, depth + 1)) return error;
    }
    return llvm::Error::success();
  }

  static llvm::Error AddText(Slot entry, Steps& steps) {
    StringRef text;
    if (llvm::Error error = Read(entry, text)) return error;
    llvm::Expected<Steps> parsed = ParseSteps(text, StockPasses());
    if (parsed) llvm::move(*parsed, std::back_inserter(steps));
    return parsed.takeError();
  }

  static llvm::Error AddWithOptions(Slot entry, Steps& steps) {
    llvm::Expected<PassArguments> arguments = ReadArguments(entry["options"]);
    if (!arguments) return arguments.takeError();
    StringRef name;
    if (llvm::Error error = Read(entry["name"], name)) return error;
    for (const Pass* pass : StockPasses()) {
      if (StringRef(pass->name) != name) continue;
      return MakeStep(*pass, *arguments).moveInto(steps.emplace_back());
    }
    if (llvm::Error error = AddText(entry["name"], steps)) return error;
    if (arguments->values.empty()) return llvm::Error::success();
    return Fail("`" + name + "` takes its options as LLVM spells them, in weft.llvm");
  }

  llvm::Error AddLuaPass(Slot run, Slot declaration, Steps& steps) {
    if (run.type() != LUA_TFUNCTION) return run.Mismatch("a function for 'run'");
    Step step = {.name = "lua", .origin = DefinitionOf(run), .foreign = true};
    std::optional<StringRef> takes;
    StringRef summary;
    std::vector<StringRef> needs;
    std::vector<StringRef> provides;
    std::vector<StringRef> invalidates;
    Fields fields(declaration);
    fields.Get("name", step.name).Get("summary", summary).Get("takes", takes).Take("run");
    fields.Get("needs", needs).Get("provides", provides).Get("invalidates", invalidates);
    if (llvm::Error error = fields.Finish()) return error;
    if (llvm::Error error =
            llvm::joinErrors(AddProperties(needs, step.needs),
                             llvm::joinErrors(AddProperties(provides, step.provides),
                                              AddProperties(invalidates, step.invalidates)))) {
      return error;
    }
    const auto is_plain = [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; };
    if (step.name.empty() || !llvm::all_of(step.name, is_plain)) {
      return Fail("the name of a pass is made of letters, digits, '-' and '_'");
    }
    // To declare a property is to take its form.
    const bool is_on_spirv =
        step.needs.Has(Property::kDeclared) || step.provides.Has(Property::kDeclared);
    const std::optional<Form> form = FormNamed(takes.value_or(is_on_spirv ? "spirv" : "ir"));
    if (!form) return Fail("a pass takes \"source\", \"ir\", \"spirv\" or \"binary\"");
    step.takes_any_form = !takes && needs.empty() && provides.empty();
    step.takes = step.gives = *form;

    const lua_Integer position = functions.Length() + 1;
    Push(run.state(), run);
    lua_rawseti(run.state(), functions.index(), position);
    step.run = LuaPass{functions, position, known};
    const unsigned count = ++counts[step.name];
    step.text = count == 1 ? step.name : step.name + ":" + llvm::utostr(count);
    steps.push_back(std::move(step));
    return llvm::Error::success();
  }

  llvm::Error AddLoop(Slot entry, Steps& steps, unsigned depth) {
    Step loop;
    Fields fields(entry);
    const Slot body = fields.Get("rounds", loop.rounds).Take("body");
    if (llvm::Error error = fields.Finish()) return error;
    if (loop.rounds == 0) return Fail("a loop of passes needs at least one round");
    if (llvm::Error error = Add(body, loop.body, depth + 1)) return error;
    steps.push_back(std::move(loop));
    return llvm::Error::success();
  }

  llvm::Error AddBranch(Slot entry, Steps& steps, unsigned depth) {
    const Slot condition = entry["condition"];
    if (condition.type() != LUA_TFUNCTION) return condition.Mismatch("a function as the condition");
    std::vector<const char*> branches = {"yes", "no"};
    if (options) {
      lua_State* state = entry.state();
      Interpreter& interpreter = Call{state}.interpreter();
      PushValue(state, *options);
      if (!interpreter.Call(state, 1, 1)) {
        const Diagnostic error = interpreter.TakeError().front();
        return Fail("in the condition at " + error.location.file + ":" +
                    llvm::Twine(error.location.line) + ": " + error.message);
      }
      branches = {lua_toboolean(state, -1) != 0 ? "yes" : "no"};
    }
    for (const char* key : branches) {
      const Slot branch = entry[key];
      if (branch.IsNil()) continue;
      if (llvm::Error error = Add(branch, steps, depth + 1)) return error;
    }
    return llvm::Error::success();
  }

  Slot functions;  // of the Lua passes, kept from the collector
  const std::optional<OptionsHandle>& options;
  const UnitHandle& known;
  llvm::StringMap<unsigned> counts;
};

}  // namespace

llvm::Expected<Steps> Resolve(Slot pipeline, const std::optional<OptionsHandle>& options,
                              const UnitHandle& known) {
  lua_newtable(pipeline.state());
  Resolver resolver = {.functions = {pipeline.state(), -1}, .options = options, .known = known};
  Steps steps;
  if (llvm::Error error = resolver.Add(pipeline, steps, 0)) return error;
  return steps;
}

}  // namespace weft::lua
