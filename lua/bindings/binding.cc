#include "lua/bindings/binding.h"

#include <cstring>
#include <limits>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/support/near_name.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

// Their addresses are keys that no script can forge.
constexpr char kClassKey = 0;
constexpr char kDestroyKey = 0;
constexpr char kIdentitiesKey = 0;

const Class* ClassOf(Slot slot) {
  lua_State* state = slot.state();
  const Scope scope(state);
  if (slot.type() != LUA_TUSERDATA || lua_getmetatable(state, slot.index()) == 0) return nullptr;
  lua_rawgetp(state, -1, &kClassKey);
  return static_cast<const Class*>(lua_touserdata(state, -1));
}

const Member* FindMember(const Class& type, const char* name) {
  for (const Member& member : type.members) {
    if (std::strcmp(member.name, name) == 0) return &member;
  }
  return nullptr;
}

const char* KeyOf(lua_State* state) {
  return lua_type(state, 2) == LUA_TSTRING ? lua_tostring(state, 2) : "?";
}

void PushNoSuchMember(lua_State* state, const Class& type) {
  const auto names = llvm::map_range(type.members, [](const Member& m) { return m.name; });
  const std::string key = KeyOf(state);
  Push(state, std::string(type.name) + " has no member '" + key + "'" + DidYouMean(key, names));
}

int Index(lua_State* state) {
  const Class& type = *ClassOf({state, 1});
  const Member* member = FindMember(type, KeyOf(state));
  if (member == nullptr) {
    PushNoSuchMember(state, type);
    return internal::Raise(state);
  }
  if (member->is_field) return member->function(state);
  lua_pushcfunction(state, member->function);
  return 1;
}

int NewIndex(lua_State* state) {
  lua_pushfstring(state, "cannot assign to '%s': a %s changes only through its methods",
                  KeyOf(state), ClassOf({state, 1})->name);
  return internal::Raise(state);
}

// A script's own finalizer may still reach the object, so it stops being one.
int Collect(lua_State* state) {
  lua_getmetatable(state, 1);
  lua_rawgetp(state, -1, &kDestroyKey);
  reinterpret_cast<void (*)(void*)>(lua_touserdata(state, -1))(lua_touserdata(state, 1));
  lua_pushnil(state);
  lua_setmetatable(state, 1);
  return 0;
}

void PushMetatable(lua_State* state, const Class& type, void (*destroy)(void*)) {
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, &type) != LUA_TNIL) return;
  lua_pop(state, 1);
  const Member* text = FindMember(type, "text");
  const luaL_Reg functions[] = {
      {"__index", Index},
      {"__newindex", NewIndex},
      {"__gc", Collect},
      {text != nullptr ? "__tostring" : nullptr, text != nullptr ? text->function : nullptr},
      {nullptr, nullptr}};
  Push(state, Record{{"__name", type.name}, {"__metatable", type.name}});
  luaL_setfuncs(state, functions, 0);
  lua_pushlightuserdata(state, const_cast<Class*>(&type));
  lua_rawsetp(state, -2, &kClassKey);
  lua_pushlightuserdata(state, reinterpret_cast<void*>(destroy));
  lua_rawsetp(state, -2, &kDestroyKey);
  lua_pushvalue(state, -1);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &type);
}

int Next(lua_State* state) {
  lua_pushinteger(state, lua_tointeger(state, lua_upvalueindex(2)) + 1);
  lua_copy(state, -1, lua_upvalueindex(2));
  lua_rawget(state, lua_upvalueindex(1));
  return 1;
}

}  // namespace

Interpreter& Call::interpreter() const {
  return **static_cast<Interpreter**>(lua_getextraspace(state));
}

llvm::Error Slot::Mismatch(const llvm::Twine& expected) const {
  const Class* object = ClassOf(*this);
  return Fail("expected " + expected + ", got " +
              (object != nullptr ? object->name : lua_typename(state_, type())));
}

Slot Slot::operator[](const char* key) const {
  lua_checkstack(state_, LUA_MINSTACK);
  if (type() == LUA_TTABLE) {
    lua_pushstring(state_, key);
    lua_rawget(state_, index_);
  } else {
    lua_pushnil(state_);
  }
  return {state_, -1};
}

Slot Slot::At(lua_Integer position) const {
  lua_checkstack(state_, LUA_MINSTACK);
  if (type() == LUA_TTABLE) {
    lua_rawgeti(state_, index_, position);
  } else {
    lua_pushnil(state_);
  }
  return {state_, -1};
}

lua_Integer Slot::Length() const {
  return type() == LUA_TTABLE ? static_cast<lua_Integer>(lua_rawlen(state_, index_)) : 0;
}

std::vector<std::string> Slot::StringKeys() const {
  std::vector<std::string> keys;
  if (type() != LUA_TTABLE) return keys;
  const Scope scope(state_);
  for (lua_pushnil(state_); lua_next(state_, index_) != 0; lua_pop(state_, 1)) {
    if (lua_type(state_, -2) == LUA_TSTRING) keys.emplace_back(lua_tostring(state_, -2));
  }
  llvm::sort(keys);
  return keys;
}

llvm::Error Slot::CheckKeys(llvm::ArrayRef<StringRef> allowed) const {
  if (!IsNil() && type() != LUA_TTABLE) return Mismatch("a table of options");
  for (const std::string& key : StringKeys()) {
    if (llvm::is_contained(allowed, key)) continue;
    return Fail("there is no option '" + key + "'" + DidYouMean(key, allowed));
  }
  return llvm::Error::success();
}

void* Slot::Userdata(const Class& wanted) const {
  return ClassOf(*this) == &wanted ? lua_touserdata(state_, index_) : nullptr;
}

llvm::Error Read(Slot slot, bool& value) {
  value = lua_toboolean(slot.state(), slot.index()) != 0;
  return slot.type() == LUA_TBOOLEAN ? llvm::Error::success() : slot.Mismatch("a boolean");
}

llvm::Error Read(Slot slot, int64_t& value) {
  int fits = 0;
  if (slot.type() == LUA_TNUMBER) value = lua_tointegerx(slot.state(), slot.index(), &fits);
  return fits != 0 ? llvm::Error::success() : slot.Mismatch("an integer");
}

llvm::Error Read(Slot slot, uint32_t& value) {
  int64_t wide = 0;
  if (llvm::Error error = Read(slot, wide)) return error;
  value = static_cast<uint32_t>(wide);
  if (value == wide) return llvm::Error::success();
  return Fail("expected an integer from 0 to 4294967295, got " + llvm::Twine(wide));
}

llvm::Error Read(Slot slot, double& value) {
  value = lua_tonumber(slot.state(), slot.index());
  return slot.type() == LUA_TNUMBER ? llvm::Error::success() : slot.Mismatch("a number");
}

llvm::Error Read(Slot slot, StringRef& value) {
  if (slot.type() != LUA_TSTRING) return slot.Mismatch("a string");
  size_t size = 0;
  const char* data = lua_tolstring(slot.state(), slot.index(), &size);
  value = StringRef(data, size);
  return llvm::Error::success();
}

llvm::Error Read(Slot slot, std::string& value) {
  StringRef view;
  llvm::Error error = Read(slot, view);
  value = view;
  return error;
}

Slot Fields::Take(const char* key) {
  keys_.emplace_back(key);
  return table_[key];
}

void Fields::Note(const char* key, llvm::Error error) {
  const std::string message = llvm::toString(std::move(error));
  if (error_.empty() && !message.empty()) error_ = "option '" + std::string(key) + "': " + message;
}

llvm::Error Fields::Finish() const {
  return error_.empty() ? table_.CheckKeys(keys_) : Fail(error_);
}

Datum::Datum() : push_(lua_pushnil) {}

void Push(lua_State* state, StringRef text) { lua_pushlstring(state, text.data(), text.size()); }

void Push(lua_State* state, Slot slot) { lua_pushvalue(state, slot.index()); }

void Push(lua_State* state, const Record& record) {
  lua_createtable(state, 0, static_cast<int>(record.size()));
  for (const auto& [key, value] : record) {
    Push(state, key);
    value.PushTo(state);
    lua_rawset(state, -3);
  }
}

void Push(lua_State* state, const Iterator& iterator) {
  iterator.list.PushTo(state);
  lua_pushinteger(state, 0);
  lua_pushcclosure(state, Next, 2);
}

void* NewUserdata(lua_State* state, size_t size, const Class& type, void (*destroy)(void*)) {
  void* memory = lua_newuserdatauv(state, size, 0);
  PushMetatable(state, type, destroy);
  lua_setmetatable(state, -2);
  return memory;
}

void PushIdentities(lua_State* state) {
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, &kIdentitiesKey) != LUA_TNIL) return;
  lua_pop(state, 1);
  lua_newtable(state);
  Push(state, Record{{"__mode", "v"}});
  lua_setmetatable(state, -2);
  lua_pushvalue(state, -1);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &kIdentitiesKey);
}

bool IsScriptFrame(const lua_Debug& frame) {
  return frame.currentline > 0 && !StringRef(frame.source).starts_with("=weft");
}

namespace internal {

int Return(lua_State* state, llvm::Error error) {
  if (!error) return 0;
  lua_checkstack(state, LUA_MINSTACK);
  Push(state, llvm::toString(std::move(error)));
  return kRaise;
}

int Return(lua_State* state, Results results) {
  for (const Datum& value : results.values) PushValue(state, value);
  return static_cast<int>(results.values.size());
}

llvm::Error Argument<Slot>::Take(Slot slot) {
  value = slot;
  return llvm::Error::success();
}

bool Accept(lua_State* state, int position, llvm::Error error) {
  if (!error) return true;
  std::string message = llvm::toString(std::move(error));
  lua_Debug frame = {};
  lua_getstack(state, 0, &frame);
  lua_getinfo(state, "n", &frame);
  if (StringRef(frame.namewhat) == "method") --position;
  if (position > 0 && frame.name != nullptr && StringRef(frame.namewhat) != "metamethod") {
    message = "bad argument #" + std::to_string(position) + " to '" + frame.name + "': " + message;
  }
  Push(state, message);
  return false;
}

int Raise(lua_State* state) {
  lua_Debug frame = {};
  for (int level = 1; lua_getstack(state, level, &frame) != 0; ++level) {
    lua_getinfo(state, "Sl", &frame);
    if (!IsScriptFrame(frame)) continue;
    lua_pushfstring(state, "%s:%d: ", frame.short_src, frame.currentline);
    lua_insert(state, -2);
    lua_concat(state, 2);
    break;
  }
  return lua_error(state);
}

}  // namespace internal
}  // namespace weft::lua
