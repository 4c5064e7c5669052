// An operand that is skipped runs no wave operation, though all its arguments are constants.
// RUN: for level in -O0 -O3; do weft sim -T cs_6_0 -fspv-target-env=vulkan1.1 $level %s --wave=4 \
// RUN:   --set 'Out=0*12' --expect Out=9,0,1,2,0,1,1,1,1,1,0,0 || exit 1; done

RWStructuredBuffer<uint> Out;
static const bool kYes = true;

[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  Out[t] = t > 0 ? WavePrefixCountBits(true) : 9;
  Out[4 + t] = t > 0 && WaveActiveSum(1) == 3;
  Out[8 + t] = t < 2 || WaveActiveCountBits(kYes) == 4;
}
