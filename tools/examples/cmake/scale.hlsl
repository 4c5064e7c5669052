#include "settings.hlsli"

RWStructuredBuffer<uint> values;

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  values[id] = id * kScale + OFFSET;
}
