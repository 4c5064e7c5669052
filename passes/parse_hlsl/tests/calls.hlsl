// Overload resolution, and the definitions of functions.
// RUN: %S/Inputs/verify.py %s

struct S { int a; };

//---
void Take(S s);  // note: not this one: argument 1 is 'literal int', and it takes 'S'
void Take(int a, int b);  // note: not this one: it takes 2 arguments
void F() { Take(1); }  // error: no matching function for the call 'Take(literal int)'
//---
void Take(int a, float b);  // note: a candidate
void Take(float a, int b);  // note: a candidate
void F(int a) { Take(a, a); }  // error: the call 'Take(int, int)' is ambiguous
//---
void Plain();  // note: not this one: it is not a template
void F() { Plain<int>(); }  // error: no matching function for the call 'Plain()'
//---
float F(S s) { return saturate(s); }  // error: no matching function for the call 'saturate(S)'
// note: built in: T<shape> saturate(T<shape>), where T is half, float or double
//---
void Twice() {}  // note: the earlier one is here
void Twice() {}  // error: redefinition of 'Twice'
int Changed();  // note: the earlier one is here
float Changed();  // error: 'Changed' was declared with another result type
void Outer() {
  void Inner() {}  // error: a function cannot be defined inside another
}
//---
auto Forward();
int F() { return Forward(); }  // error: 'Forward' is called before its result type is known
//--- -T cs_6_0
void Absent();  // note: declared here
[numthreads(1, 1, 1)] void main() { Absent(); }  // error: 'Absent' is called but never defined
//---
int Never() {}  // error: 'Never' never returns a value
int Empty() { return; }  // error: 'Empty' must return a 'int'
void Nothing() { return 1; }  // error: cannot convert 'literal int' to 'void'
int Sometimes(bool b) {  // warning: 'Sometimes' may end without returning a value [-Wreturn-type]
  if (b) return 1;
}
void Forget(out float result) {}
// warning: the 'out' parameter 'result' is never written [-Wparameter-usage]
//--- -Wno-return-type
int Never() {}
