// RUN: weft -T ps_6_0 %s -Fo %t 2>&1 | FileCheck %s
// RUN: not weft -T ps_6_0 -WX %s -Fo %t
// RUN: weft -T ps_6_0 -WX -Wno-conversion -Wno-parameter-usage -Wno-return-type %s -Fo %t

// CHECK: :[[@LINE+1]]:{{.*}} warning: the 'out' parameter 'result' is never written [-Wparameter-usage]
void Forget(out float result) {}

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'Sign' may end without returning a value [-Wreturn-type]
float Sign(float x) {
  if (x < 0) return -1;
}

float4 main(float4 colour : COLOR) : SV_Target {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: implicit truncation of 'float4' to 'float3' [-Wconversion]
  float3 rgb = colour;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: conversion from 'float' to the smaller type 'min16float'
  min16float alpha = colour.a;
  return float4(rgb, alpha);
}
