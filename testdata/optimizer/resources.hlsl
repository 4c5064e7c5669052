// Resources in variables, structs, arrays and statics, chosen by `?:`, a branch and a loop.
//
// RUN: for level in -O0 -O3; do weft sim -T cs_6_0 $level --verify-each %s --set A=1,2 --set B=10,20 --set 'Many[0]=100' --set 'Many[1]=200' --set 'Left=2x1:3,0,0,0,4,0,0,0' --set 'Right=2x1:5,0,0,0,6,0,0,0' --expect Out=1,1,10,100,3,0,1,10,20,2,200,6,0,10 --expect A=1,3 --expect B=10,21; done

RWStructuredBuffer<uint> A, B, Out;
StructuredBuffer<uint> Many[2];
Texture2D<uint> Left, Right;

struct Source {
  RWStructuredBuffer<uint> buffer;
  uint offset;

  uint Read() { return buffer[offset]; }
};

static RWStructuredBuffer<uint> current;

RWStructuredBuffer<uint> Pick(bool first) {
  if (first) return A;
  return B;
}

[noinline] uint ReadCurrent() { return current[0]; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint next = 7 * i;
  Out[next++] = Pick(i == 0)[0];

  Source sources[2] = {A, 0, B, 1};
  Out[next++] = sources[i].Read();

  RWStructuredBuffer<uint> front = A, back = B;
  for (uint turn = 0; turn <= i; ++turn) {
    RWStructuredBuffer<uint> swapped = front;
    front = back;
    back = swapped;
  }
  Out[next++] = front[i];

  StructuredBuffer<uint> element = Many[0];
  if (i == 1) element = Many[1];
  Out[next++] = element[0];

  Texture2D<uint> textures[2] = {Left, Right};
  Out[next++] = textures[i][uint2(i, 0)];

  RWStructuredBuffer<uint> unset;
  const bool never = false;
  Out[next++] = never ? unset[0] : 0;

  current = Pick(i == 0);
  Out[next++] = ReadCurrent();

  DeviceMemoryBarrierWithGroupSync();
  InterlockedAdd(current[1], 1);
}
