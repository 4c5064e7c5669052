// A Lua state in which `require "weft"` works. It has the standard library, less the parts that can
// corrupt the process: binary chunks, C modules, and most of `debug`.

#ifndef LUA_HOST_INTERPRETER_H_
#define LUA_HOST_INTERPRETER_H_

#include <cstdint>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "lua/bindings/binding.h"
#include "pipeline/core/diagnostics.h"
#include "pipeline/core/unit.h"
#include "pipeline/flags/run_options.h"

namespace weft::lua {

class Interpreter {
 public:
  // A stock pipeline needs few of the libraries, and to open all takes longer than to run it.
  enum class Use : uint8_t { kAnyScript, kStockPipeline };

  // `host` says where scripts may print, and whether the process is weft's own to end.
  explicit Interpreter(const RunOptions& host, Use use = Use::kAnyScript);
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;

  lua_State* state() const { return state_; }
  bool has_user_script() const { return !scripts_.empty(); }
  const RunOptions& host() const { return host_; }

  // These return false after an error, which TakeError then gives.

  // Pushes the script as a function. Lua modules beside it can then be required.
  bool Load(llvm::StringRef path, std::string bytes);
  bool LoadFile(llvm::StringRef path);
  // Like lua_call, on the main state or a coroutine.
  bool Call(lua_State* state, int arguments, int results);

  // An error at the script's line, and a note for each of its callers.
  std::vector<Diagnostic> TakeError() { return std::exchange(error_, {}); }
  const std::vector<SourceFile>& scripts() const { return scripts_; }

  // Pushes a script's function or else a message, and returns Lua's status.
  int Compile(lua_State* state, llvm::StringRef path, std::string bytes);

  // For the host's ScriptTrace: the script has done something that it describes, perhaps with a
  // file.
  void NoteOutsideUse(llvm::StringRef file_read = "") const;

  // Set once a pass has crashed, so that the script's status can say so.
  bool faulted = false;

 private:
  static int RecordError(lua_State* state);

  const RunOptions& host_;
  lua_State* state_;
  std::vector<SourceFile> scripts_;
  std::vector<Diagnostic> error_;
};

}  // namespace weft::lua

#endif  // LUA_HOST_INTERPRETER_H_
