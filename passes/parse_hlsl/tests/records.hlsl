// Structs, bit-fields and enums.
// RUN: %S/Inputs/verify.py %s

int Uniform;
struct A {};
struct B {};

struct FromNumber : int {};  // error: cannot inherit from 'int'
struct FromBoth : A, B {};  // error: a struct can have only one base that is not an interface
struct Itself { Itself inner; };  // error: 'Itself' is an incomplete type
struct Fields {
  int a = 1;  // error: a field cannot have an initializer
  float b : 2;  // error: a bit-field must be an integer, not 'float'
  int c : 0;  // error: this bit-field's width must be from 1 to 32
  int d : 33;  // error: this bit-field's width must be from 1 to 32
  int e : (Uniform);  // error: a bit-field's width is not a constant
  int f : 1.5;  // error: a bit-field's width must be an integer, not 'literal float'
};

enum Real : float { kHalf };  // error: an enum's type must be an integer
enum Values {
  kUnknown = Uniform,  // error: an enumerator's value is not a constant
  kFraction = 1.5,  // error: an enumerator's value must be an integer, not 'literal float'
};
enum class Scoped { kOne };
static int Number = Scoped::kOne;  // error: cannot convert 'Scoped' to 'int' without a cast
