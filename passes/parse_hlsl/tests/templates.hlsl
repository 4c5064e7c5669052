// Templates' arguments, deduction and specializations.
// RUN: %S/Inputs/verify.py %s

template <typename T> struct Box { T value; };
template <int N> struct Count {};

//---
int Uniform;
template <template <typename> class Of> struct Higher {};
static Box<int, int> a;  // error: too many template arguments for 'Box'
static Box<> b;  // error: template argument 1 of 'Box' is not given
static Box<1> c;  // error: template argument 1 of 'Box' must be a type
static Count<int> d;  // error: template argument 1 of 'Count' must be a value
static Higher<int> e;  // error: template argument 1 of 'Higher' must be a template
static Count<Uniform> f;  // error: a template's argument is not a constant
static Count<1.5> g;  // error: a template's argument must be an integer, not 'literal float'
//---
template <typename T> T Larger(T a, T b);
// note: not this one: its template arguments cannot be deduced from 'float'
void F(int a, float b) { Larger(a, b); }
// error: no matching function for the call 'Larger(int, float)'
//---
template <typename T> T Make();  // note: not this one: template argument 1 of 'Make' is not given
void F() { Make(); }  // error: no matching function for the call 'Make()'
//---
template <typename T> typename T::Type Inner(T a);  // note: not this one: 'int' has no members
void F(int a) { Inner(a); }  // error: no matching function for the call 'Inner(int)'
//---
template <typename T> T Third(T v) { return v.z; }  // error: 'z' is not a swizzle of 'float2'
void F(float2 v) { Third(v); }  // note: in the instantiation of 'Third<float2>' needed here
//---
template <typename T> struct Holder { T value; };  // error: 'void' is an incomplete type
static Holder<void> a;  // note: in the instantiation of 'Holder<void>' needed here
//---
template <typename T> void Take(T a = T::kAbsent) {}  // error: 'int' has no members
void F() { Take<int>(); }  // note: in the instantiation of 'Take' needed here
//---
template <typename T> struct Absent<T[2]> {};  // error: this specializes no template
template <typename T> struct nowhere::Box<T[2]> {};
// error: 'nowhere' is not a struct or a namespace
template <typename T> static const int kAbsent<T[2]> = 1;
// error: this specializes no template of variables
template <> void Function<int>() {}  // error: this specializes no template
template <> static const int kVariable<int> = 1;  // error: this specializes no template
static Box<int> used;
template <> struct Box<int> {};
// error: this specializes no template, or one that is already in use
//---
template <> struct Box<int> {} a;  // error: expected ';' after the struct, found 'a'
