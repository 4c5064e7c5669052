// Statements that likely do something else than was meant.
// RUN: %S/Inputs/verify.py %s

int Next(int a);

//---
#define NOTHING
#define IS_ONE(a) (a == 1)
void Conditions(int a) {
  if (a = 1) {}  // warning: this condition assigns; '==' would compare, ... [-Wparentheses]
  while (a |= 1) {}  // warning: this condition assigns; '!=' would compare, ...
  if ((a = 1)) {}
  if (int b = a) {}
  if ((a == 1)) {}  // warning: this compares, though ... [-Wparentheses-equality]
  if (IS_ONE(a)) {}
}
void Bodies(int a) {
  if (a); { a = 1; }  // warning: this ';' is the whole body of the 'if' [-Wempty-body]
  if (a) NOTHING;
  for (; a < 4; ++a);  // warning: this ';' is the whole body of the 'for' ...
    a = 2;
  while (Next(a));
  if (a)
    if (a > 1) a = 1;  // warning: the 'else' belongs to this inner 'if'; ... [-Wdangling-else]
  else a = 2;
}
//---
void Results(int a, float2 v, int list[4]) {
  a == 1;  // warning: the result of this comparison is not used; '=' would assign [-Wunused-comparison]
  a + 1;  // warning: this value is not used [-Wunused-value]
  normalize(v);  // warning: the result of 'normalize' is not used, and it changes nothing ...
  (void)a;
  Next(a);
  a = a++;  // warning: 'a' changes here, and nothing says whether ... [-Wunsequenced]
  list[a] = Next(a++);  // warning: 'a' changes here, ...
  a = Next(a++);
  list[0] = a++ && a;
}
//---
enum Mode { kOff, kOn };
void Switches(int a, bool b, Mode mode) {
  switch (a) {
    case 0: { int scoped = 1; }
    case 1: int open = 1;
    case 2: break;  // warning: this label jumps past the initializer of 'open'; ... [-Wdxc-compat]
    case 3.5: break;  // warning: a case's value must be an integer; this is case 3 ...
  }
  switch (a) { case 0x100000001: break; }  // warning: this value is too large, so this is case 1 [-Wswitch]
  switch (a * 0.5f) { default: break; }  // warning: a 'switch' is on an integer; ...
  switch (b) { default: break; }  // warning: this 'switch' is on a bool [-Wswitch-bool]
  switch (mode) { case kOff: break; }  // warning: ... no default, and no case for 'kOn' [-Wswitch]
  switch (mode) { case kOff: case kOn: break; }
}
//---
void Locals() {
  const int a;  // warning: 'a' is const, and has no value [-Wuninitialized-const]
  int b = b + 1;  // warning: 'b' is read in its own initializer [-Wuninitialized]
  int c;
  Next(c);
}
bool Early(bool hit, out float t) {
  if (!hit) return false;  // warning: the 'out' parameter 't' has no value at this 'return' [-Wparameter-usage]
  t = 1;
  return true;
}
void OneSide(bool hit, out float t) {  // warning: ... 't' may have no value at the function's end ...
  if (hit) t = 1;
}
void BothSides(bool hit, out float t) {
  if (hit) t = 1;
  if (!hit) t = 2;
}
int Decided() {
  if (true) return 1;
}
//--- -Wall
void Set(out int a);
void Locals(int n) {
  int a, b, c, d, e;
  Next(a);  // warning: 'a' has no value here [-Wuninitialized]
  if (n) b = 1;
  Next(b);  // warning: 'b' may have no value here [-Wsometimes-uninitialized]
  Set(c);
  Next(c);
  for (int i = 0; i < n; ++i) {
    if (i > 0) Next(d);
    d = i;
  }
  switch (n) {
    case 0: e = 1; break;
    default: return;
  }
  Next(e);
}
