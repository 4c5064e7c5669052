// What the grammar expects. Parsing goes on after each of these.
// RUN: %S/Inputs/verify.py %s

//---
void Expressions(int a, int b[2], float2 v) {
  a = 1 + ;  // error: expected an expression, found ';'
  a = (1 + 2;  // error: expected ')', found ';'
  a = b[0;  // error: expected ']' after the index, found ';'
  a = a ? 1 ;  // error: expected ':' in the conditional expression, found ';'
  a = min(1, 2;  // error: expected ')' after the arguments, found ';'
  a = v.;  // error: expected a member's name, found ';'
  a = int + 1;  // error: expected '(' after the type, found '+'
  a = min;  // error: expected '(' after the function 'min', found ';'
  a = *b;  // error: HLSL has no pointers
  a = a "text";  // error: expected ';' after the expression, found a string
  int c[2] = {1 2};  // error: expected '}' after the list, found '2'
}
//---
void Statements(int a) {
  if a) {}  // error: expected '(' after 'if', found 'a'
  if (a {}  // error: expected ')' after the condition, found '{'
  while a) {}  // error: expected '(' after 'while', found 'a'
  for a;  // error: expected '(' after 'for', found 'a'
  for (int i = 0; i < 2) {}  // error: expected ';' after the condition, found ')'
  while (a {}  // error: expected ')' before the loop's body, found '{'
  do {} until (a);  // error: expected 'while' after the body of 'do', found 'until'
  do {} while (a) a;  // error: expected ';' after the condition, found 'a'
  switch a) {}  // error: expected '(' after 'switch', found 'a'
  switch (a {}  // error: expected ')' after the selector, found '{'
  switch (a) { case 1; }  // error: expected ':' after the label, found ';'
  while (a) { break a; }  // error: expected ';' after 'break', found 'a'
  while (a) { continue a; }  // error: expected ';' after 'continue', found 'a'
  discard a;  // error: expected ';' after 'discard', found 'a'
}
int Return() { return 1 2; }  // error: expected ';' after 'return', found '2'
//---
+ a;  // error: expected a type, found '+'
int 1;  // error: expected a name, found '1'
int b c;  // error: expected ';' after the declaration, found 'c'
int *d;  // error: HLSL has no pointers or references
int e[2;  // error: expected ']' after the array's length, found ';'
void F(int& a);  // error: HLSL has no pointers or references; use 'inout'
void G(int a;  // error: expected ')' after the parameters, found ';'
void H() int;  // error: expected ';' or a body after the function's parameters, found 'int'
typedef int;  // error: expected a name for the type, found ';'
typedef int I J;  // error: expected ';' after 'typedef', found 'J'
using K = int L;  // error: expected ';' after 'using', found 'L'
using M [[vk::ext_capability(1)]] int;  // error: expected '=' after the alias's name, found 'int'
_Static_assert(true) a;  // error: expected ';' after the assertion, found 'a'
//---
namespace a int;  // error: expected '{' after the namespace's name, found 'int'
cbuffer { int b; }  // error: expected the buffer's name, found '{'
cbuffer C int c;  // error: expected '{' after the buffer's name, found 'int'
struct D : { int d; };  // error: expected a type, found '{'
struct Base {};
struct E : Base int;  // error: expected '{' after the struct's name, found 'int'
enum F : int int;  // error: expected '{' after the enum's name, found 'int'
enum G { 1 };  // error: expected an enumerator, found '1'
enum H { kA kB };  // error: expected '}' at the end of the enum, found 'kB'
struct I { int operator=(int a); };
// error: expected an operator that can be overloaded, found '='
//---
[] void F();  // error: expected an attribute, found ']'
[noinline void G();  // error: expected ']' after the attribute, found 'void'
Texture2D A : register t0;  // error: expected '(' after 'register', found 't0'
Texture2D B : register(0);  // error: expected a register, such as 't0' or 'space1', found '0'
Texture2D C : register(t0;  // error: expected ')' after the register, found ';'
cbuffer D { int a : packoffset c0; }  // error: expected '(' after 'packoffset', found 'c0'
cbuffer E { int b : packoffset(0); }  // error: expected a register, such as 'c0', found '0'
cbuffer H { int c : packoffset(c0.1); }  // error: expected ')' after the offset, found '.1'
cbuffer I { int d : packoffset(c0; }  // error: expected ')' after the offset, found ';'
int e : 1;  // error: expected a semantic, found '1'
//---
template <typename T struct A {};
// error: expected '>' after the template's parameters, found 'struct'
template <template typename T> struct B {};
// error: expected '<' after 'template', found 'typename'
template <typename T> using = T;  // error: expected the alias's name, found '='
template <typename T> struct {};  // error: expected the struct's name, found '{'
template <typename... T> struct C {};  // error: variadic templates need -HV 202y
template <typename T> static const T kZero = 0;
static int a = kZero;  // error: expected '<' before the template's arguments, found ';'
static vector<int, 2 b;  // error: expected '>' after the template's arguments, found 'b'
//---
void F() {  // error: this '{' is never closed
//---
template <typename T> void F() {  // error: this bracket is never closed
//---
struct S { int a;  // error: expected '}' at the end of the struct, found the end of the file
//---
namespace n { int a;  // error: expected '}' at the end of the namespace, found the end of the file
//---
cbuffer C { int a;  // error: expected '}' at the end of the buffer, found the end of the file
//---
int a < int b;  // error: expected '>' after the annotations, found the end of the file
// warning: effect syntax is ignored [-Weffects-syntax]
//---
template <typename T> static const T kZero
// error: expected ';' after the template, found the end of the file
