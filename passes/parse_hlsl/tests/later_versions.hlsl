// What HLSL 202x drops, and mistakes in what 202y adds.
// RUN: %S/Inputs/verify.py %s

//--- -HV 202x -Wno-effects-syntax -Wno-ignored-attributes
interface Shape {};  // warning: HLSL 202x has no 'interface' [-Whlsl-202x-removals]
uniform float gain;  // warning: HLSL 202x has no 'uniform' ...
shared float bias;  // warning: HLSL 202x has no 'shared' ...
float scale = 2;  // warning: HLSL 202x has no initializers in a constant buffer ...
float noted <int low = 0;>;  // warning: HLSL 202x has no effect syntax ...
technique10 Draw {}  // warning: HLSL 202x has no effect syntax ...
cbuffer Outer { namespace inner {} }  // warning: HLSL 202x has no namespace inside a constant buffer ...
void Any(Texture2D all[]) {}  // warning: HLSL 202x has no parameters that are arrays without a length ...
static_assert(false, "as written");  // error: static assertion failed: as written
template <typename... Ts> void Early();  // error: variadic templates need -HV 202y

//--- -HV 202y
uniform float gain;  // error: HLSL 202x and later have no 'uniform'

//--- -HV 202y
template <typename... Ts, typename T> struct Middle {};  // error: only the last parameter of a type can be a pack
void Take(int a = 0, int b = 0) {}
template <typename... Ts> struct List {};
template <typename... Ts, typename... Us>
void Wrong(List<Ts...>, int one, Us... values) {
  Take(values);  // error: 'values' is a pack, and needs a '...' to expand it
  Take(one...);  // error: there is no pack for this '...' to expand
  Take((Ts)values...);  // error: 'values' and 'Ts' are expanded together, but their lengths are 1 and 0
  Take(sizeof...(one));  // error: 'one' is not a pack
  Take((sizeof(Ts) + ...));  // error: the pack is empty, so this fold of '+' needs a first value
  Take((values + ... + values));  // error: a fold has a pack on just one side of its '...'
}
void Call(List<> none) { Wrong(none, 1, 2); }
// note: in the instantiation of ...
// note: in the instantiation of ...
// note: in the instantiation of ...
// note: in the instantiation of ...
// note: in the instantiation of ...
// note: in the instantiation of ...

//--- -HV 202y
int plain() { return 1; }
int input;
constexpr int Reads() { return input; }
constexpr int Endless() { while (true) {} }
constexpr int Deep(int n) { return Deep(n + 1); }
constexpr int Outside(int n) { int two[2] = {1, 2}; return two[n]; }
constexpr int a = plain();  // error: 'a' is 'constexpr', so it needs a constant value
constexpr int b = Reads();  // error: 'b' is 'constexpr', ...
constexpr int c = Endless();  // error: 'c' is 'constexpr', ...
constexpr int d = Deep(0);  // error: 'd' is 'constexpr', ...
constexpr int e = Outside(2);  // error: 'e' is 'constexpr', ...
constexpr int Component(int n) { return int3(1, 2, 3)[n]; }
constexpr int f = Component(3);  // error: 'f' is 'constexpr', ...
void Chooses() { if constexpr (input > 0) {} }  // error: the condition of 'if constexpr' is not a constant

struct Value {
  int number;
  void Set() const { number = 1; }  // error: cannot assign to this: the method is const
  void Bump() { ++number; }
  static void Clear(out int it) { it = 0; }
  void Calls() const { Bump(); }  // error: a const method cannot call 'Bump' on its object: that is not const
  void Lends() const { Clear(number); }  // error: cannot write a result to this: the method is const
};
int operator+(int a, float b);  // error: 'operator+' must take a struct or an enum
int operator[](Value a, int b);  // error: 'operator[]' must be a method that is not static
int operator/(Value a);  // error: '/' never has this many operands

//--- -HV 202y
template <int... Ns> struct Doubled { using type = typename Doubled<Ns..., Ns...>::type; };
// error: a pack is longer than the limit of 1024
// note: in the instantiation of ...
// note: in the instantiation of ...
// note: in the instantiation of ...
// note: in the instantiation of ...
Doubled<1>::type endless;
