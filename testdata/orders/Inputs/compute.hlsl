struct Record {
  int2x2 table;
  bool is_on;
};
StructuredBuffer<Record> Records, Spares;
StructuredBuffer<float> Floats;
RWStructuredBuffer<uint> Out, Tickets;
[[vk::constant_id(3)]] const uint kExtra = 5;
groupshared uint Lock, Sum;
static uint start = Records[0].table[0][1];

uint Serve(uint key) {
  for (;;) {
    if (key == WaveReadLaneFirst(key)) return WaveActiveCountBits(true);
  }
}

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  if (t == 0) Lock = Sum = 0;
  GroupMemoryBarrierWithGroupSync();
  for (;;) {
    uint old;
    InterlockedCompareExchange(Lock, 0, 1, old);
    if (old == 0) {
      Sum += t;
      InterlockedExchange(Lock, 0, old);
      break;
    }
  }
  GroupMemoryBarrierWithGroupSync();

  StructuredBuffer<Record> chosen = Records;
  if (t == 3) chosen = Spares;
  uint count, stride;
  Records.GetDimensions(count, stride);
  precise float product = Floats[0] * 0.0;
  Tickets[Tickets.IncrementCounter()] = 1;
  Out[t] = chosen[0].table[1][0] + 10 * start + 100 * Serve(t / 3) + 1000 * (Sum + kExtra + stride) +
           (isnan(product) ? 100000 : 0);
}
