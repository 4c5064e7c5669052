// Makes a C++ function callable from Lua. `Bind<F>` converts the arguments to the types of F's
// parameters after its Call&, and pushes its result, which may be an llvm::Error or Expected.
//
// Lua raises errors with longjmp, which skips destructors. So bound functions never raise: they
// return an error, and Bind raises it once every C++ object is gone. For the same reason they read
// tables only by raw access, and call Lua only through Interpreter::Call.

#ifndef LUA_BINDINGS_BINDING_H_
#define LUA_BINDINGS_BINDING_H_

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "lua.hpp"

namespace weft::lua {

class Interpreter;

struct Call {
  Interpreter& interpreter() const;

  lua_State* state;
};

inline llvm::Error Fail(const llvm::Twine& message) { return llvm::createStringError(message); }

struct Member {
  const char* name;
  lua_CFunction function;
  bool is_field = false;  // `x.name` calls it, rather than `x:name()`
};

// A C++ type that Lua holds as userdata has a `static const Class& Descriptor()`, and an
// `llvm::Error Check() const` that fails once the object is stale. A member called "text" is also
// its `tostring`.
struct Class {
  const char* name;
  llvm::ArrayRef<Member> members;
};

template <typename T>
concept Object = requires { T::Descriptor(); };

// A value on the stack. What its methods push stays there until the call, or a Scope, ends.
class Slot {
 public:
  Slot(lua_State* state, int index) : state_(state), index_(lua_absindex(state, index)) {}

  lua_State* state() const { return state_; }
  int index() const { return index_; }
  int type() const { return lua_type(state_, index_); }
  bool IsNil() const { return type() <= LUA_TNIL; }
  llvm::Error Mismatch(const llvm::Twine& expected) const;

  // These give nil, or nothing, unless the value is a table.
  Slot operator[](const char* key) const;
  Slot At(lua_Integer position) const;
  lua_Integer Length() const;
  std::vector<std::string> StringKeys() const;  // sorted
  // Fails unless the value is nil, or a table with no other string keys.
  llvm::Error CheckKeys(llvm::ArrayRef<llvm::StringRef> allowed) const;

  template <Object T>
  T* GetIf() const {
    return static_cast<T*>(Userdata(T::Descriptor()));
  }

 private:
  void* Userdata(const Class& wanted) const;

  lua_State* state_;
  int index_;
};

// Pops what was pushed during its life.
class Scope {
 public:
  explicit Scope(lua_State* state) : state_(state), top_(lua_gettop(state)) {
    lua_checkstack(state, LUA_MINSTACK);
  }
  ~Scope() { lua_settop(state_, top_); }

 private:
  lua_State* state_;
  int top_;
};

// From Lua to C++. A StringRef or a pointer to an object lasts while Lua holds the value.

llvm::Error Read(Slot slot, bool& value);
llvm::Error Read(Slot slot, int64_t& value);
llvm::Error Read(Slot slot, uint32_t& value);
llvm::Error Read(Slot slot, double& value);
llvm::Error Read(Slot slot, llvm::StringRef& value);
llvm::Error Read(Slot slot, std::string& value);

template <Object T>
llvm::Error Read(Slot slot, T*& object) {
  object = slot.GetIf<T>();
  return object != nullptr ? object->Check() : slot.Mismatch(T::Descriptor().name);
}

// One value stands for a list of one.
template <typename T>
llvm::Error Read(Slot slot, std::vector<T>& values) {
  if (slot.type() != LUA_TTABLE) return Read(slot, values.emplace_back());
  for (lua_Integer i = 1; i <= slot.Length(); ++i) {
    const Scope scope(slot.state());
    if (llvm::Error error = Read(slot.At(i), values.emplace_back())) return error;
  }
  return llvm::Error::success();
}

template <typename T>
llvm::Error Read(Slot slot, std::optional<T>& value) {
  return slot.IsNil() ? llvm::Error::success() : Read(slot, value.emplace());
}

// Reads a table of options. It keeps the first error, and Finish refuses keys that nobody read.
class Fields {
 public:
  explicit Fields(Slot table) : table_(table) {}

  // Leaves `value` alone if the key is absent.
  template <typename T>
  Fields& Get(const char* key, T& value) {
    const Slot slot = Take(key);
    if (!slot.IsNil()) Note(key, Read(slot, value));
    return *this;
  }
  Slot Take(const char* key);
  llvm::Error Finish() const;

 private:
  void Note(const char* key, llvm::Error error);

  Slot table_;
  std::vector<llvm::StringRef> keys_;
  std::string error_;
};

// From C++ to Lua. Each Push pushes one value.

// Any value that can be pushed.
class Datum {
 public:
  Datum();  // nil
  template <typename T>
    requires(!std::same_as<T, Datum>)
  Datum(T value);  // NOLINT(google-explicit-constructor): records are written as braced lists.

  void PushTo(lua_State* state) const { push_(state); }

 private:
  std::function<void(lua_State*)> push_;
};

// A table with string keys.
struct Field {
  std::string key;
  Datum value;
};
using Record = std::vector<Field>;

// Several results of one call.
struct Results {
  std::vector<Datum> values;
};

// A function that gives these one by one, for a `for` loop.
struct Iterator {
  Datum list;
};

void Push(lua_State* state, llvm::StringRef text);
void Push(lua_State* state, Slot slot);
void Push(lua_State* state, const Record& record);
void Push(lua_State* state, const Iterator& iterator);

template <typename T>
void PushValue(lua_State* state, const T& value);

void* NewUserdata(lua_State* state, size_t size, const Class& type, void (*destroy)(void*));

template <Object T>
void PushObject(lua_State* state, const T& object) {
  const auto destroy = [](void* memory) { std::destroy_at(static_cast<T*>(memory)); };
  std::construct_at(static_cast<T*>(NewUserdata(state, sizeof(T), T::Descriptor(), destroy)),
                    object);
}

// Pushes the table, with weak values, in which an object with an Identity() is found again. So
// `==` works on such objects, and they can be keys.
void PushIdentities(lua_State* state);

template <Object T>
void PushIdentified(lua_State* state, const T& object) {
  PushIdentities(state);
  lua_rawgetp(state, -1, object.Identity());
  const T* known = Slot(state, -1).GetIf<T>();
  if (known == nullptr || known->Identity() != object.Identity()) {
    lua_pop(state, 1);
    PushObject(state, object);
    lua_pushvalue(state, -1);
    lua_rawsetp(state, -3, object.Identity());
  }
  lua_remove(state, -2);
}

template <typename T>
void PushValue(lua_State* state, const T& value) {
  lua_checkstack(state, LUA_MINSTACK);
  if constexpr (std::same_as<T, bool>) {
    lua_pushboolean(state, value);
  } else if constexpr (std::integral<T>) {
    lua_pushinteger(state, static_cast<lua_Integer>(value));
  } else if constexpr (std::floating_point<T>) {
    lua_pushnumber(state, value);
  } else if constexpr (std::same_as<T, Datum>) {
    value.PushTo(state);
  } else if constexpr (std::convertible_to<T, llvm::StringRef>) {
    Push(state, llvm::StringRef(value));
  } else if constexpr (requires { value.Identity(); }) {
    PushIdentified(state, value);
  } else if constexpr (Object<T>) {
    PushObject(state, value);
  } else if constexpr (requires { value.has_value(); }) {
    PushValue(state, value ? Datum(*value) : Datum());
  } else if constexpr (requires { value.begin(); } && !std::same_as<T, Record>) {
    lua_createtable(state, static_cast<int>(value.size()), 0);
    lua_Integer position = 0;
    for (const auto& element : value) {
      PushValue(state, element);
      lua_rawseti(state, -2, ++position);
    }
  } else {
    Push(state, value);
  }
}

template <typename T>
  requires(!std::same_as<T, Datum>)
Datum::Datum(T value)
    : push_([value = std::move(value)](lua_State* state) { PushValue(state, value); }) {}

namespace internal {

// The functions below give the number of results, or this with a message on the stack.
inline constexpr int kRaise = -1;

int Return(lua_State* state, llvm::Error error);
int Return(lua_State* state, Results results);

template <typename T>
int Return(lua_State* state, T value) {
  PushValue(state, value);
  return 1;
}

template <typename T>
int Return(lua_State* state, llvm::Expected<T> result) {
  return result ? Return(state, std::move(*result)) : Return(state, result.takeError());
}

// Holds the argument for a parameter of type P.
template <typename P>
struct Argument {
  llvm::Error Take(Slot slot) { return Read(slot, value); }
  P Get() { return std::move(value); }
  P value{};
};

template <Object T>
struct Argument<T&> {
  llvm::Error Take(Slot slot) { return Read(slot, object); }
  T& Get() { return *object; }
  std::remove_const_t<T>* object = nullptr;
};

template <>
struct Argument<Slot> {
  llvm::Error Take(Slot slot);
  Slot Get() { return value; }
  Slot value = {nullptr, 1};
};

// Whether the argument is good. If not, pushes the message.
bool Accept(lua_State* state, int position, llvm::Error error);

template <typename R, typename... Parameters>
int Invoke(lua_State* state, R (*function)(Call&, Parameters...)) {
  if (lua_gettop(state) < int{sizeof...(Parameters)}) lua_settop(state, sizeof...(Parameters));
  std::tuple<Argument<Parameters>...> arguments;
  return std::apply(
      [&](auto&... argument) {
        [[maybe_unused]] int position = 0;
        if (!((++position, Accept(state, position, argument.Take({state, position}))) && ...)) {
          return kRaise;
        }
        Call call = {state};
        return Return(state, function(call, argument.Get()...));
      },
      arguments);
}

// Raises the message on the stack, at the line of the script that caused it.
int Raise(lua_State* state);

}  // namespace internal

template <auto F>
int Bind(lua_State* state) {
  const int results = internal::Invoke(state, F);
  return results == internal::kRaise ? internal::Raise(state) : results;
}

template <auto F>
constexpr Member Method(const char* name) {
  return {name, Bind<F>, false};
}

template <auto F>
constexpr Member Getter(const char* name) {
  return {name, Bind<F>, true};
}

// Whether a frame is of a user's script, rather than of C++ or of weft's own Lua.
bool IsScriptFrame(const lua_Debug& frame);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_BINDING_H_
