// Finding the entry point.
// RUN: %S/Inputs/verify.py %s

//--- -T cs_6_0
[numthreads(1, 1, 1)] void main() {}
[numthreads(1, 1, 1)] void main(uint t : SV_GroupIndex) {}
// error: the entry point 'main' is overloaded
//--- -T hs_6_0
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("Absent")]  // error: the patch constant function 'Absent' is not defined
void main() {}
//--- --export=Twice
int Twice(int a) { return a + a; }
float Twice(float a) { return a + a; }  // error: the function 'Twice' is overloaded; mark one with `export`
