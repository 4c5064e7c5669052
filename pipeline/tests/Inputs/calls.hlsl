RWStructuredBuffer<float> Data;

float Triple(float x) { return x * 3; }
int Sum(int a, int b) { return a + b; }

[numthreads(1, 1, 1)]
void main() {
  float first = Triple(Data[0]);
  float second = Triple(Data[1]);
  Data[Sum(2, 3)] = float2(first - second, 0);
}
