StructuredBuffer<uint> In;
RWStructuredBuffer<uint> Out;
