// One step of gravity among `Count` bodies. In the test, a mass of 8 pulls from 2 away.
//
// RUN: weft sim -T cs_6_0 %s --set Count=2 --set Step=0.5 --set 'Before=0,0,0,1,0,1,0,0,2,0,0,8,0*4' --expect After=0.5,0.5,0,1,1,1,0 --tolerance=0.001
// RUN: weft sim -T cs_6_0 -O0 %s --set Count=2 --set Step=0.5 --set 'Before=0,0,0,1,0,1,0,0,2,0,0,8,0*4' --expect After=0.5,0.5,0,1,1,1,0 --tolerance=0.001
// TIME: --groups=64 --set Count=4096 --set Step=0.01 --set Before=1..32768 --set 'After=0*32768' --expect After=_

struct Body {
  float3 position;
  float mass;
  float3 velocity;
  float age;
};

StructuredBuffer<Body> Before;
RWStructuredBuffer<Body> After;
cbuffer Constants {
  uint Count;
  float Step;
}

float3 Pull(Body on, Body from) {
  const float3 offset = from.position - on.position;
  const float closeness = rsqrt(dot(offset, offset) + 1e-4);
  return offset * (from.mass * closeness * closeness * closeness);
}

[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  if (thread.x >= Count) return;
  Body body = Before[thread.x];
  float3 acceleration = 0;
  for (uint other = 0; other < Count; ++other) acceleration += Pull(body, Before[other]);
  body.velocity += acceleration * Step;
  body.position += body.velocity * Step;
  body.age += Step;
  After[thread.x] = body;
}
