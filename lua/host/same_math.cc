#include "lua/host/same_math.h"

#include "pipeline/maths/maths.h"

namespace weft::lua {
namespace {

int Return(lua_State* state, double result) {
  lua_pushnumber(state, result);
  return 1;
}

template <double (*kFunction)(double)>
int Unary(lua_State* state) {
  return Return(state, kFunction(luaL_checknumber(state, 1)));
}

int Atan(lua_State* state) {
  const double y = luaL_checknumber(state, 1);
  return Return(state, maths::Atan2(y, luaL_optnumber(state, 2, 1)));
}

int Pow(lua_State* state) {
  const double x = luaL_checknumber(state, 1);
  return Return(state, maths::Pow(x, luaL_checknumber(state, 2)));
}

int Log(lua_State* state) {
  const double x = luaL_checknumber(state, 1);
  if (lua_isnoneornil(state, 2)) return Return(state, maths::Log(x));
  const double base = luaL_checknumber(state, 2);
  return Return(state, base == 2    ? maths::Log2(x)
                       : base == 10 ? maths::Log10(x)
                                    : maths::Log(x) / maths::Log(base));
}

constexpr luaL_Reg kFunctions[] = {
    {"acos", Unary<maths::Acos>},
    {"asin", Unary<maths::Asin>},
    {"atan", Atan},
    {"atan2", Atan},
    {"cos", Unary<maths::Cos>},
    {"cosh", Unary<maths::Cosh>},
    {"exp", Unary<maths::Exp>},
    {"log", Log},
    {"log10", Unary<maths::Log10>},
    {"pow", Pow},
    {"sin", Unary<maths::Sin>},
    {"sinh", Unary<maths::Sinh>},
    {"tan", Unary<maths::Tan>},
    {"tanh", Unary<maths::Tanh>},
    {nullptr, nullptr},
};

}  // namespace

void UseSameMath(Slot math) {
  const Scope scope(math.state());
  Push(math.state(), math);
  luaL_setfuncs(math.state(), kFunctions, 0);
}

}  // namespace weft::lua
