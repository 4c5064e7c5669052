// `precise` follows a value by every way into its variable. Without it, infinity times 0 is 0.
// RUN: weft sim -T cs_6_0 %s --set 'Infinity=inf*14' --set 'Out=0*13' --expect 'Out=1*12,0'
// RUN: weft -T cs_6_0 -E Mad %s | FileCheck %s

StructuredBuffer<float> Infinity;
RWStructuredBuffer<uint> Out;

// Each use has a function of its own, so that no mark on one can serve another.
template <int Use>
float Lost() { return Infinity[Use] * 0; }
template <int Use>
void Lose(out float result) { result = Lost<Use>(); }
float Keep(precise float value) { return value; }

struct Marked {
  precise float value;
};
struct Plain {
  float value;
  void Spoil() { value = Lost<1>(); }
};

static precise float global = Lost<2>();

[numthreads(1, 1, 1)]
void main() {
  precise Plain object;
  object.Spoil();
  Out[0] = isnan(object.value);
  Out[1] = isnan(global);
  static precise float lasting = Lost<3>();
  Out[2] = isnan(lasting);
  Out[3] = isnan(Keep(Lost<4>()));

  precise float scalar, array[2];
  precise float2 vector;
  Lose<5>(scalar);
  Lose<6>(array[1]);
  Lose<7>(vector.y);
  Out[4] = isnan(scalar);
  Out[5] = isnan(array[1]);
  Out[6] = isnan(vector.y);

  Marked field, listed = {Lost<8>()}, cast = (Marked)Lost<9>(), nested[2] = {0, Lost<10>()};
  Lose<11>(field.value);
  Out[7] = isnan(field.value);
  Out[8] = isnan(listed.value);
  Out[9] = isnan(cast.value);
  Out[10] = isnan(nested[1].value);

  precise float sine;
  float cosine;
  sincos(Lost<12>(), sine, cosine);
  Out[11] = isnan(sine);

  Out[12] = isnan(Lost<13>());
}

// `mad` is not rearranged, but its operands may be.
// CHECK: OpDecorate [[MAD:%[0-9]+]] NoContraction
// CHECK-NOT: NoContraction
// CHECK: [[MAD]] = OpExtInst %float {{.*}} Fma
[numthreads(1, 1, 1)]
void Mad() { Out[0] = mad(Infinity[0] * Infinity[1], Infinity[2], Infinity[3]); }
