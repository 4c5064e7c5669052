#include "lua/host/script.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "lua/host/interpreter.h"
#include "pipeline/run/render_diagnostics.h"

namespace weft {
namespace {

RunOptions Host() {
  return {.log = &llvm::errs(),
          .script_output = &llvm::outs(),
          .catch_faults = true,
          .owns_process = true};
}

ExitStatus Conclude(lua::Interpreter& interpreter, bool done) {
  if (done) return ExitStatus::kDone;
  llvm::errs() << RenderDiagnostics(interpreter.TakeError(), interpreter.scripts());
  return interpreter.faulted ? ExitStatus::kFault : ExitStatus::kBadInput;
}

}  // namespace

ExitStatus RunScript(llvm::StringRef path, llvm::ArrayRef<std::string> arguments) {
  const RunOptions host = Host();
  lua::Interpreter interpreter(host);
  lua_State* state = interpreter.state();
  lua::PushValue(state, arguments);
  lua::Push(state, path);
  lua_rawseti(state, -2, 0);
  lua_setglobal(state, "arg");
  if (!interpreter.LoadFile(path)) return Conclude(interpreter, false);
  for (const std::string& argument : arguments) lua::PushValue(state, argument);
  return Conclude(interpreter, interpreter.Call(state, static_cast<int>(arguments.size()), 0));
}

ExitStatus RunPrompt() {
  const RunOptions host = Host();
  lua::Interpreter interpreter(host);
  lua_State* state = interpreter.state();
  if (!interpreter.Load("<prompt>", "require 'weft.prompt'(...)")) {
    return Conclude(interpreter, false);
  }
  lua::PushValue(state, llvm::sys::Process::StandardInIsUserInput());
  return Conclude(interpreter, interpreter.Call(state, 1, 0));
}

}  // namespace weft
