// Conditions, jumps and switches.
// RUN: %S/Inputs/verify.py %s

struct S { int a; };

void Jumps(int a) {
  break;  // error: 'break' is not in a loop or 'switch'
  continue;  // error: 'continue' is not in a loop
  switch (a) { default: continue; }  // error: 'continue' is not in a loop
  if (int b) {}  // error: a variable in a condition needs an initializer
}

void Switches(int a, S s, int2 v) {
  switch (s) {}  // error: cannot switch on 'S'
  switch (v) {}  // error: cannot switch on 'int2'
  case 1:;  // error: 'case' must stand directly in a 'switch'
  switch (a) {
    case a: break;  // error: a case's value is not a constant
    case 1: break;
    case 1: break;  // error: this 'switch' already has case 1
    default: break;
    default: break;  // error: this 'switch' already has a default
    case 2:
      if (a) { default: break; }  // error: 'default' must stand directly in a 'switch'
  }
}
