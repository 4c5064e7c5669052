// </script><img src=x onerror="document.title = 'taken'"> {{data}}
RWStructuredBuffer<uint> Steps;

uint next(uint n) {
  if (n % 2 == 0) return n / 2;
  return 3 * n + 1;
}

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint n = lane + 1;
  for (uint step = 0; step < 100; ++step) {
    if (n == 1) {
      Steps[lane] = step * 10 + WaveActiveCountBits(true);
      break;
    }
    n = next(n);
  }
}
