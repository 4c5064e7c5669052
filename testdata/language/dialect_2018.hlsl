// In HLSL 2018, `&&`, `||` and `?:` work by component and evaluate both sides, a `for` variable
// outlives its loop, and structs that are laid out alike convert.
// RUN: weft sim -T cs_6_0 -HV 2018 %s --set In=0,1 --expect Out=0,1,5,7,3,4,2,9

StructuredBuffer<int> In;
RWStructuredBuffer<int> Out;

struct A { int x; };
struct B { int y; };

[numthreads(1, 1, 1)]
void main() {
  int2 v = int2(In[0], In[1]);
  bool2 both = v && int2(1, 1);
  int2 chosen = v ? int2(6, 7) : int2(5, 8);
  int calls = 0;
  bool ignored = v.x && ++calls;
  int unused = v.y ? ++calls : ++calls;
  for (int i = 0; i < 4; ++i) {}
  Out[5] = i;
  for (int i = 0; i < 2; ++i) {}
  A a = {9};
  B b = a;
  Out[0] = both.x;
  Out[1] = both.y;
  Out[2] = chosen.x;
  Out[3] = chosen.y;
  Out[4] = calls;
  Out[6] = i;
  Out[7] = b.y;
}
