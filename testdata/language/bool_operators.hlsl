// `&`, `|` and `^` on bools give ints, and `&&` and `==` give bools.
// RUN: weft sim -T cs_6_0 %s --set Out=1,0,0,0,0,0 --expect Out=2,2,2,2,1,1

RWStructuredBuffer<int> Out;
int Kind(bool value) { return 1; }
int Kind(int value) { return 2; }
template <typename T> T Twice(T x) { return x + x; }

[numthreads(1, 1, 1)] void main() {
  const bool yes = Out[0] != 0, no = Out[1] != 0;
  Out[0] = Kind(yes & no);
  Out[1] = Kind(yes ^ no);
  Out[2] = Twice(yes | no);
  Out[3] = Twice(yes.xx | no).y;
  Out[4] = Kind(yes && no);
  Out[5] = Kind(yes == no);
}
