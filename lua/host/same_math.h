// Lua's `math` calls the C library, whose last bits differ from one system to the next, and a
// script may put its results into a module.

#ifndef LUA_HOST_SAME_MATH_H_
#define LUA_HOST_SAME_MATH_H_

#include "lua/bindings/binding.h"

namespace weft::lua {

// Replaces the inexact functions in that table with those of pipeline/maths.
void UseSameMath(Slot math);

}  // namespace weft::lua

#endif  // LUA_HOST_SAME_MATH_H_
