// The module "weft.native": the C++ functions on which weft.lua builds.

#ifndef LUA_BINDINGS_NATIVE_H_
#define LUA_BINDINGS_NATIVE_H_

#include "lua/bindings/binding.h"

namespace weft::lua {

int OpenNative(lua_State* state);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_NATIVE_H_
