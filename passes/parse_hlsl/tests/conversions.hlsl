// Conversions, casts, constructors and lists.
// RUN: %S/Inputs/verify.py %s

struct One { int a; };
struct Two { int a, b; };
struct Holder { Texture2D image; };

//---
void Conversions(float2 v, One one, Texture2D image) {
  float3 wide = v;  // error: cannot convert 'float2' to 'float3'
  int number = one;  // error: cannot convert 'One' to 'int' without a cast
  Two two = (Two)one;  // error: cannot cast 'One' to 'Two'
  number = (int)image;  // error: cannot cast 'Texture2D<float4>' to 'int'
  if (v) {}  // error: a condition must be a scalar, not 'float2'; use any() or all()
  while (one) {}  // error: a condition must be a scalar, not 'One'
}
//---
void Lists(float2 v) {
  float4 few = float4(v, 1);  // error: too few values for 'float4': it takes 4, and has 3
  float2 many = {v, 1};  // error: too many values for 'float2': it takes 2, and has 3
  Two two = Two(1, 2);  // error: 'Two' has no constructor; use a cast or an initializer list
  Holder holder = {1};  // error: cannot initialize 'Texture2D<float4>' with 'literal int'
}
static int Large[1 << 20];
static int Larger[] = {Large, 1};  // error: this list passes the limit of 1048576 values
//---
void Take(float2 v, min16float small) {}
void Losses(float4 v, double d, int a[2]) {
  float3 rgb = v;  // warning: implicit truncation of 'float4' to 'float3' [-Wconversion]
  rgb = rgb + v;  // warning: implicit truncation of 'float4' to 'float3' [-Wconversion]
  float f = d;
  // warning: conversion from 'double' to the smaller type 'float' may lose data [-Wconversion]
  Take(rgb, f);  // warning: implicit truncation of 'float3' to 'float2' [-Wconversion]
  // warning: conversion from 'float' to the smaller type 'min16float' may lose data [-Wconversion]
  f = a[v.xy];  // warning: implicit truncation of 'float2' to 'uint' [-Wconversion]
  f = (float)v;
}
//--- -Wno-conversion
static float2 Quiet = float3(1, 2, 3);
//--- -WX
static float2 Strict = float3(1, 2, 3);
// error: implicit truncation of 'float3' to 'float2' [-Werror,-Wconversion]
//--- -Werror=conversion
static float2 Strict = float3(1, 2, 3);
// error: implicit truncation of 'float3' to 'float2' [-Werror,-Wconversion]
