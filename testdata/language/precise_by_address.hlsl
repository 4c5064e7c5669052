// `precise` memory that invocations share is passed by address like any other, so no invocation
// undoes another's write, and what the callee stores is precise.
// RUN: for level in -O0 -O3; do weft sim -T cs_6_0 $level %s -Werror=data-race \
// RUN:   --set 'Cells=0*3' --set 'Out=0*4' --set In=inf --expect Out=3,3,1,1 || exit 1; done

struct Cell {
  precise float whole;
  precise float parts[2];
};
RWStructuredBuffer<Cell> Cells;
StructuredBuffer<float> In;
RWStructuredBuffer<int> Out;

void SetOnce(inout float x, uint t) {
  if (t == 0) x = 3;
}
void SetPart(inout float parts[2], uint t) { parts[t] = In[0] * 0; }
void SetParts(inout Cell cell, uint t) { SetPart(cell.parts, t); }

[numthreads(2, 1, 1)] void main(uint t : SV_GroupIndex) {
  SetOnce(Cells[0].whole, t);
  SetParts(Cells[0], t);
  DeviceMemoryBarrierWithGroupSync();
  Out[t] = Cells[0].whole;
  Out[2 + t] = isnan(Cells[0].parts[1 - t]);
}
