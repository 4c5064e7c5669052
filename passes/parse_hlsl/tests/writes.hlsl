// What cannot be written to.
// RUN: %S/Inputs/verify.py %s

float Scale;
StructuredBuffer<int> Numbers;
void Set(out float result) { result = 1; }

void F(float2 v, const int fixed) {
  v.x + 1 = 2;  // error: cannot assign to this: it is a value, not a variable
  v.xx = 1;  // error: cannot assign to this: the swizzle repeats a component
  fixed = 1;  // error: cannot assign to this: 'fixed' is const
  fixed += 1;  // error: cannot assign to this: 'fixed' is const
  ++fixed;  // error: cannot increment this: 'fixed' is const
  fixed--;  // error: cannot decrement this: 'fixed' is const
  Scale = 2;
  // error: cannot assign to this: 'Scale' is a global that is not static, so it is constant
  Numbers[0] = 1;  // error: cannot assign to this: it is read-only
  Set(1.0);  // error: cannot write a result to this: it is a value, not a variable
  Set(Scale);
  // error: cannot write a result to this: 'Scale' is a global that is not static, so it is constant
}
