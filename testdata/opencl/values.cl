// RUN: clang --target=spirv64 -cl-std=CL1.2 -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: weft %t.ll -Fo %t.spv
// RUN: weft sim %t.spv --function=collatz --set arg0=27 --expects=111
// RUN: weft sim %t.spv --function=remainder_of --set arg0=-7 --expects=-1
// RUN: weft sim %t.spv --function=weighted --set arg0=2 --expects=38
// RUN: weft sim %t.spv --function=vector_truth --set arg0=2.5 --expects=1

uint collatz(uint n) {
  uint steps = 0;
  for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

int remainder_of(int n) { return n % 3; }

typedef struct {
  int weight;
  int values[4];
} Series;

static int total(const Series* series, int first) {
  int sum = 0;
  for (int i = first; i < 4; ++i) sum += series->values[i];
  return sum * series->weight;
}

int weighted(int first) {
  Series series;
  series.weight = first;
  for (int i = 0; i < 4; ++i) series.values[i] = i * i + 3;
  return total(&series, first);
}

int vector_truth(float x) {
  int4 rounded = convert_int4((float4)(x, -x, 2 * x, 0));
  return all(rounded == (int4)(2, -2, 5, 0)) && !any(isnan((float2)(x, 1)));
}
