// Every kind of PNG gives its numbers as they are stored, and a bad file gives an error.
// RUN: fails() { "$@"; test $? = 1; }
// RUN: mkdir %t && cd %t && python3 %S/Inputs/pngs.py
// RUN: sim() { weft sim %s "$@"; }
// RUN: sim --set In=grey.png --expect Out=0,0,0,1,1,1,1,1
// RUN: sim --set In=palette.png --expect Out=1,0,0,0.2,0,0.2,1,1
// RUN: sim --set In=wide.png --expect Out=0.5,0.25,0,1,1,1,1,1 --tolerance=2e-5
// RUN: sim --set In=gamma.png --expect Out=0.2,0.2,0.2,0.4,0.6,0.6,0.6,0.8
// RUN: sim --set In=gamma.png --set Out=2x1: --save Out=copy.png --expect Out=gamma.png
// RUN: sim --set In=copy.png --expect Out=0.2,0.2,0.2,0.4,0.6,0.6,0.6,0.8

// RUN: head -c 50 wide.png > cut.png && cp %s text.png
// RUN: for file in cut text huge; do fails sim --set In=$file.png 2>&1 | grep "cannot read '$file.png' as a PNG" || exit 1; done
// RUN: fails sim --set In=missing.png 2>&1 | grep missing.png
// RUN: fails sim --set Count=grey.png 2>&1 | grep 'Count is no image'
// RUN: fails sim --save Count=count.png 2>&1 | grep 'Count is neither an image'
// RUN: fails sim --save Out=no/such/folder.png 2>&1 | grep folder.png
// RUN: cp grey.png kept.png && fails sim --set In=grey.png --save Out=./grey.png && cmp grey.png kept.png

Texture2D In;
RWTexture2D<float4> Out;
RWStructuredBuffer<uint> Count;

[numthreads(2, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
  Out[at] = In[at];
  InterlockedAdd(Count[0], 1);
}
