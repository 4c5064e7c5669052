// Where vectors of more than four components may not stand.
// RUN: %S/Inputs/verify.py %s

//--- -T lib_6_8
static vector<float, 5> early;  // error: 'vector' takes a scalar type and a length from 1 to 4, or from shader model 6.9 on, to 1024

//--- -T lib_6_9
static vector<float, 1025> too_long;  // error: 'vector' takes a scalar type and a length from 1 to 1024
static matrix<float, 2, 5> wide;  // error: 'matrix' takes a scalar type and sizes from 1 to 4
struct Holder { vector<int, 5> v; };
vector<float, 8> loose;  // error: a global that is not static cannot hold a vector of more than 4 components
cbuffer Block { Holder member; }  // error: a constant buffer cannot hold ...
ConstantBuffer<Holder> constants;  // error: 'ConstantBuffer' cannot hold ...
Buffer<vector<float, 5> > texels;  // error: 'Buffer' takes a type of one to four scalars

float Whole(vector<float, 5> v) {
  v.x = 1;  // error: 'vector<float, 5>' has no swizzles; use '[]' or 'hlsl::slice'
  v[5] = 1;  // error: the index 5 is outside 'vector<float, 5>'
  vector<float, 6> longer = v;  // error: cannot convert 'vector<float, 5>' to 'vector<float, 6>'
  return length(v);  // error: no matching function for the call 'length(vector<float, 5>)'
  // note: built in: ...
}

//--- -T lib_6_9 -fspv-target-env=vulkan1.2
struct Payload { vector<int, 5> v; };
[shader("miss")] void Miss(inout Payload payload) {  // error: a shader's input or output cannot hold ...
  CallShader(0, payload);  // error: this argument of 'CallShader' cannot hold ...
}

//--- -T ps_6_9
vector<float, 8> main() : SV_Target { return 0; }  // error: a shader's output cannot hold ...
