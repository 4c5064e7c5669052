// GLSL.std.450 beyond single components, against values worked out by hand.
// RUN: for runner in sim run; do weft $runner %s -T cs_6_0 --tolerance=1e-4 \
// RUN:   --set V=3,0,4 --set M=2,0,1,1,3,2,1,1,4 --set X=-6.5 \
// RUN:   --expect Out=5,0.6,0,0.8,-4,0,3,-3,0,4,18,-0.5,-6,0.8125,3,-6.5,0.648,-0.21512,5.09902 \
// RUN:   || exit 1; done

float3 V;
float3x3 M;
float X;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
  float whole, exponent;
  float fraction = modf(X, whole);
  float mantissa = frexp(-X, exponent);
  float results[] = {length(V), normalize(V), cross(V, float3(0, 1, 0)), reflect(V, float3(1, 0, 0)),
                     determinant(M), fraction, whole, mantissa, exponent, f16tof32(f32tof16(X)),
                     smoothstep(0, 5, V.x), sin(X), distance(V, float3(0, 1, 0))};
  for (uint i = 0; i < 19; ++i) Out[i] = results[i];
}
