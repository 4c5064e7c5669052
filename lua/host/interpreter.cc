#include "lua/host/interpreter.h"

#include <cstdio>
#include <string>
#include <utility>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "lua/bindings/native.h"
#include "lua/embedded.h"
#include "lua/host/same_math.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"
#include "pipeline/support/source_text.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

constexpr size_t kMaxCallerNotes = 8;

int Print(lua_State* state) {
  const int count = lua_gettop(state);
  luaL_Buffer line;
  luaL_buffinit(state, &line);
  for (int i = 1; i <= count; ++i) {
    if (i > 1) luaL_addchar(&line, '\t');
    luaL_tolstring(state, i, nullptr);
    luaL_addvalue(&line);
  }
  if (llvm::raw_ostream* out = Call{state}.interpreter().host().script_output) {
    std::fflush(stdout);  // what io.write holds comes first
    *out << StringRef(luaL_buffaddr(&line), luaL_bufflen(&line)) << "\n";
    out->flush();
  }
  return 0;
}

// Stands in for `load`, which is its upvalue.
int LoadOnlyText(lua_State* state) {
  if (lua_gettop(state) < 3) lua_settop(state, 3);
  lua_pushliteral(state, "t");
  lua_replace(state, 3);
  lua_pushvalue(state, lua_upvalueindex(1));
  lua_insert(state, 1);
  lua_call(state, lua_gettop(state) - 1, LUA_MULTRET);
  return lua_gettop(state);
}

// `loadfile`, for files however they were saved.
Results LoadScript(Call& call, StringRef path, Slot /*mode*/, Slot environment) {
  llvm::Expected<std::string> bytes = ReadFile(path);
  call.interpreter().NoteOutsideUse(bytes ? path : "");
  if (!bytes) return {{Datum(), llvm::toString(bytes.takeError())}};
  const int status = call.interpreter().Compile(call.state, path, std::move(*bytes));
  const Slot result(call.state, -1);
  if (status != LUA_OK) return {{Datum(), result}};
  if (!environment.IsNil()) {
    Push(call.state, environment);
    lua_setupvalue(call.state, result.index(), 1);
  }
  return {{result}};
}

int DoFile(lua_State* state) {
  lua_settop(state, 1);
  if (Bind<LoadScript>(state) != 1) return lua_error(state);
  const int below = lua_gettop(state) - 1;
  lua_call(state, 0, LUA_MULTRET);
  return lua_gettop(state) - below;
}

int SearchEmbedded(lua_State* state) {
  const StringRef module = luaL_checkstring(state, 1);
  if (module == "weft.native") {
    lua_pushcfunction(state, OpenNative);
    return 1;
  }
  if (module != "weft" && !module.starts_with("weft.")) return 0;
  for (const EmbeddedFile& file : EmbeddedScripts()) {
    if (llvm::sys::path::stem(file.name) != module) continue;
    if (luaL_loadbufferx(state, file.contents.data(), file.contents.size(), module.data(), "b") !=
        LUA_OK) {
      return lua_error(state);
    }
    return 1;
  }
  return 0;
}

// Looks along package.path, with package.searchpath and `package` as its upvalues.
int SearchFiles(lua_State* state) {
  Call{state}.interpreter().NoteOutsideUse();
  lua_pushvalue(state, lua_upvalueindex(1));
  lua_pushvalue(state, 1);
  lua_getfield(state, lua_upvalueindex(2), "path");
  lua_call(state, 2, 2);
  if (lua_isnil(state, -2)) return 1;
  lua_copy(state, -2, 1);
  if (kHasWindowsPaths) {  // The name reaches messages and depfiles.
    luaL_gsub(state, lua_tostring(state, 1), "\\", "/");
    lua_replace(state, 1);
  }
  lua_settop(state, 1);
  if (Bind<LoadScript>(state) != 1) return lua_error(state);
  lua_pushvalue(state, 1);
  return 2;
}

llvm::Error RefuseExit(Call&) {
  return Fail("a script cannot end the program that weft is part of");
}

void Set(lua_State* state, Slot table, const char* key, lua_CFunction function, int upvalues = 0) {
  lua_pushcclosure(state, function, upvalues);
  lua_setfield(state, table.index(), key);
}

void OpenLibraries(lua_State* state, bool may_exit) {
  const Scope scope(state);
  luaL_openlibs(state);
  lua_pushglobaltable(state);
  const Slot globals(state, -1);
  Set(state, globals, "print", Print);
  Set(state, globals, "loadfile", Bind<LoadScript>);
  Set(state, globals, "dofile", DoFile);
  globals["load"];
  Set(state, globals, "load", LoadOnlyText, 1);
  if (!may_exit) Set(state, globals["os"], "exit", Bind<RefuseExit>);
  UseSameMath(globals["math"]);

  const Slot debug = globals["debug"];
  for (const std::string& key : debug.StringKeys()) {
    if (key == "traceback") continue;
    lua_pushnil(state);
    lua_setfield(state, debug.index(), key.c_str());
  }

  const Slot package = globals["package"];
  lua_pushnil(state);
  lua_setfield(state, package.index(), "loadlib");
  const Slot searchers = package["searchers"];
  lua_pushcfunction(state, SearchEmbedded);
  lua_rawseti(state, searchers.index(), 2);
  package["searchpath"];
  Push(state, package);
  lua_pushcclosure(state, SearchFiles, 2);
  lua_rawseti(state, searchers.index(), 3);
  lua_pushnil(state);
  lua_rawseti(state, searchers.index(), 4);
}

void OpenForStockPipeline(lua_State* state) {
  const Scope scope(state);
  luaL_requiref(state, LUA_GNAME, luaopen_base, /*glb=*/1);
  luaL_requiref(state, LUA_TABLIBNAME, luaopen_table, /*glb=*/1);
  luaL_requiref(state, LUA_LOADLIBNAME, luaopen_package, /*glb=*/1);
  const Slot searchers = Slot(state, -1)["searchers"];
  lua_pushcfunction(state, SearchEmbedded);
  lua_rawseti(state, searchers.index(), 1);
}

// Stands in for the C function that is its second upvalue, and holds that one's own as its first.
int NoteAndCall(lua_State* state) {
  Call{state}.interpreter().NoteOutsideUse();
  return lua_tocfunction(state, lua_upvalueindex(2))(state);
}

void NoteCallsOf(lua_State* state, Slot table, llvm::ArrayRef<std::string> keys) {
  for (const std::string& key : keys) {
    const Scope scope(state);
    const Slot function = table[key.c_str()];
    if (function.type() != LUA_TFUNCTION) continue;
    if (lua_getupvalue(state, function.index(), 1) == nullptr) lua_pushnil(state);
    Push(state, function);
    Set(state, table, key.c_str(), NoteAndCall, 2);
  }
}

// All of the standard library that reaches beyond the script.
void NoteOutsideCalls(lua_State* state) {
  const Scope scope(state);
  luaL_getmetatable(state, LUA_FILEHANDLE);
  const Slot file_methods = Slot(state, -1)["__index"];
  lua_pushglobaltable(state);
  const Slot globals(state, -1);
  for (const Slot library : {globals["io"], globals["os"], file_methods}) {
    NoteCallsOf(state, library, library.StringKeys());
  }
  NoteCallsOf(state, globals, {"print", "warn"});
  NoteCallsOf(state, globals["math"], {"random"});
  NoteCallsOf(state, globals["package"], {"searchpath"});
}

void AddToPackagePath(lua_State* state, StringRef script) {
  const Scope scope(state);
  const StringRef folder = llvm::sys::path::parent_path(script);
  lua_pushglobaltable(state);
  const Slot package = Slot(state, -1)["package"];
  StringRef path;
  if (folder.empty() || llvm::errorToBool(Read(package["path"], path))) return;
  Push(state, (folder + "/?.lua;" + path).str());
  lua_setfield(state, package.index(), "path");
}

// Lua shows a stray byte as '<\226>', which names nothing that the user can see.
std::string NameStrayCharacter(StringRef message, StringRef text) {
  const auto [start, code] = message.rsplit(" near '<\\");
  unsigned line = 0;
  unsigned byte = 0;
  if (code.split('>').first.getAsInteger(10, byte) ||
      start.rsplit(": ").first.rsplit(':').second.getAsInteger(10, line)) {
    return message.str();
  }
  while (line-- > 1) text = text.split('\n').second;
  const std::string stray = DescribeStrayCharacter(text.substr(text.find(static_cast<char>(byte))));
  return stray.empty()
             ? message.str()
             : (start + (stray.starts_with('e') ? " near an " : " near a ") + stray).str();
}

}  // namespace

Interpreter::Interpreter(const RunOptions& host, Use use) : host_(host), state_(luaL_newstate()) {
  *static_cast<Interpreter**>(lua_getextraspace(state_)) = this;
  // There is no garbage yet, and a stock pipeline makes hardly any.
  lua_gc(state_, LUA_GCSTOP);
  if (use == Use::kStockPipeline) {
    OpenForStockPipeline(state_);
    return;
  }
  OpenLibraries(state_, host.owns_process);
  // A stock pipeline keeps to itself.
  if (host.script_trace != nullptr && !host.pipeline.empty()) NoteOutsideCalls(state_);
}

void Interpreter::NoteOutsideUse(StringRef file_read) const {
  if (host_.script_trace == nullptr) return;
  host_.script_trace->reached_outside = true;
  if (!file_read.empty()) host_.script_trace->files.push_back(file_read.str());
}

Interpreter::~Interpreter() { lua_close(state_); }

int Interpreter::Compile(lua_State* state, StringRef path, std::string bytes) {
  std::string text = DecodeSourceText(std::move(bytes));
  scripts_.push_back({path.str(), text});
  if (text.starts_with("#")) text.insert(0, "--");
  // Lua would take any text that starts with an escape character for a binary chunk.
  if (text.starts_with('\x1B') && !text.starts_with(LUA_SIGNATURE)) text.insert(0, " ");
  const int status =
      luaL_loadbufferx(state, text.data(), text.size(), ("@" + path).str().c_str(), "t");
  if (status != LUA_OK) {
    Push(state, NameStrayCharacter(lua_tostring(state, -1), text));
    lua_remove(state, -2);
  }
  return status;
}

bool Interpreter::Load(StringRef path, std::string bytes) {
  lua_gc(state_, LUA_GCRESTART);
  AddToPackagePath(state_, path);
  if (Compile(state_, path, std::move(bytes)) == LUA_OK) return true;
  // The message is "NAME:LINE: ...", where Lua may have shortened the name.
  StringRef message = lua_tostring(state_, -1);
  Location location = {.file = path.str()};
  for (StringRef rest = message; rest.contains(':') && location.line == 0;) {
    rest = rest.split(':').second;
    if (!rest.split(": ").first.getAsInteger(10, location.line)) message = rest.split(": ").second;
  }
  error_ = {{.location = location, .message = message.str()}};
  lua_pop(state_, 1);
  return false;
}

bool Interpreter::LoadFile(StringRef path) {
  llvm::Expected<std::string> bytes = ReadFile(path);
  if (bytes) return Load(path, std::move(*bytes));
  error_ = {{.message = llvm::toString(bytes.takeError())}};
  return false;
}

int Interpreter::RecordError(lua_State* state) {
  StringRef message = luaL_tolstring(state, 1, nullptr);
  std::vector<Location> frames;
  lua_Debug frame = {};
  for (int level = 1; level < 64 && lua_getstack(state, level, &frame) != 0; ++level) {
    lua_getinfo(state, "Sl", &frame);
    if (!IsScriptFrame(frame)) continue;
    // `error(message, 2)` blames a caller, and then the frames below it do not matter.
    if (message.consume_front(frame.short_src + (":" + llvm::itostr(frame.currentline)) + ": ")) {
      frames.clear();
    }
    frames.push_back({frame.source[0] == '@' ? frame.source + 1 : frame.short_src,
                      static_cast<unsigned>(frame.currentline)});
  }
  std::vector<Diagnostic>& error = lua::Call{state}.interpreter().error_;
  error = {{.location = frames.empty() ? Location() : frames.front(), .message = message.str()}};
  for (size_t i = 1; i < frames.size() && i <= kMaxCallerNotes; ++i) {
    error.push_back({.severity = Severity::kNote, .location = frames[i], .message = "called here"});
  }
  return 1;
}

bool Interpreter::Call(lua_State* state, int arguments, int results) {
  const int handler = lua_gettop(state) - arguments;
  lua_pushcfunction(state, RecordError);
  lua_insert(state, handler);
  const int status = lua_pcall(state, arguments, results, handler);
  lua_remove(state, handler);
  if (status == LUA_OK) return true;
  // The handler does not run when memory is out, and may fail itself.
  if (status != LUA_ERRRUN || error_.empty()) {
    const char* message = lua_tostring(state, -1);
    error_ = {{.message = message != nullptr ? message : "the script failed"}};
  }
  lua_pop(state, 1);
  return false;
}

}  // namespace weft::lua
