// Variables, arrays and constants.
// RUN: %S/Inputs/verify.py %s -Wno-c++11-extensions

//---
int Uniform;
struct Later;
static int a[Uniform];  // error: an array's length is not a constant
static int b[1.5];  // error: an array's length must be an integer, not 'literal float'
static int c[0];  // error: an array cannot have 0 elements
static int d[-1];  // error: an array cannot have -1 elements
static int e[];  // error: this array needs a length or an initializer
static void f[2];  // error: there are no arrays of 'void'
static int g[2][];  // error: there are no arrays of 'int[]'
static void h;  // error: 'void' is an incomplete type
static Later i;  // error: 'Later' is an incomplete type
static auto j;  // error: 'auto' needs a variable with an initializer, or a function with a body
static auto k = "text";  // error: 'auto' cannot stand for 'string'
//---
int Uniform;
_Static_assert();  // error: the assertion has no condition
_Static_assert(Uniform);  // error: the assertion's condition is not a constant
_Static_assert(1 > 2);  // error: static assertion failed
static_assert(1 > 2, "one is less");  // error: static assertion failed: one is less
//---
[[vk::constant_id(0)]] const int NoDefault;
// error: a specialization constant must be a scalar with a constant default
[[vk::constant_id(1)]] const int2 Vector = 1;
// error: a specialization constant must be a scalar with a constant default
//---
int Uniform = 1;
// warning: the initializer of a global that is not static is ignored [-Wignored-attributes]
groupshared int Shared = 1;
// warning: the initializer of a groupshared variable is ignored [-Wignored-attributes]
//---
struct Large { Texture2D image; int numbers[1 << 20]; };
Large Bundle;  // error: a struct with resources is larger than the limit of 1048576 values
//---
technique10 Pass { }  // warning: 'technique10' is ignored [-Weffects-syntax]
SamplerState Linear { Filter = MIN_MAG_MIP_LINEAR; };
// warning: effect syntax is ignored [-Weffects-syntax]
float Annotated < string name = "x"; >;  // warning: effect syntax is ignored [-Weffects-syntax]
