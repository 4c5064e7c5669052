// Finding names, and declaring them twice.
// RUN: %S/Inputs/verify.py %s

namespace space { static int inner; }

//---
static int distant;
static int a = distand;  // error: unknown name 'distand'; did you mean 'distant'?
static int b = space::outer;  // error: unknown name 'space::outer'
static int c = space;  // error: 'space' is not a value
static int d = saturte(1);  // error: unknown name 'saturte'; did you mean 'saturate'?
static flaot4 e;  // error: unknown type 'flaot4'; did you mean 'float4'?
static distant f;  // error: 'distant' is not a type
static int g = float::size;  // error: 'float' has no members
static uint16_t h;  // error: unknown type 'uint16_t'; it needs -enable-16bit-types
FeedbackTexture2D i;
// error: unknown type 'FeedbackTexture2D'; weft does not support sampler feedback
static typename space::Absent j;  // error: unknown type 'space::Absent'
static struct distant k;  // error: 'distant' is not a type
//---
static int a;  // note: the previous definition is here
static float a;  // error: redefinition of 'a'
typedef int T;  // note: the previous definition is here
typedef float T;  // error: redefinition of 'T'
struct S {};  // note: the previous definition is here
struct S {};  // error: redefinition of 'S'
void F(int p, int p) {}  // error: redefinition of 'p'
// note: the previous definition is here
//---
using namespace absent;  // error: expected the name of a namespace, found 'absent'
using space::absent;  // error: expected a declared name, found 'space'
namespace alias = absent;  // error: this is an alias of no namespace
static int number;
int number::member;  // error: 'number' is not a struct or a namespace
struct S { int field; };
int S::field;  // error: 'field' is not a static member
struct T { namespace n {} };  // error: a namespace cannot stand here
struct U { cbuffer C {} };  // error: a cbuffer cannot stand here
struct V { tbuffer C {} };  // error: a tbuffer cannot stand here
//---
struct S {
  int field;
  int Method() { return 0; }
  static int A() { return field; }  // error: the member 'field' needs an object
  static int B() { return this.field; }  // error: 'this' is only in a method that is not static
  static int C() { return Method(); }  // error: the method 'Method' needs an object
};
void Outer() {
  int local;
  struct Inner {
    int Get() { return local; }  // error: 'local' belongs to another function
  };
}
