// RUN: STAGE=vertex %S/through_clang %s %t --set POSITION0=1,2,3 --set WEIGHTS0=1..8 \
// RUN:   --expect SV_Position=1,2,3,1 --expect BLEND0=6,8,10,12

struct Input {
  float3 position : POSITION;
  float4 weights[2] : WEIGHTS;
};

struct Output {
  float4 position : SV_Position;
  float4 blend : BLEND;
};

Output main(Input input) {
  Output output;
  output.position = float4(input.position, 1);
  output.blend = input.weights[0] + input.weights[1];
  return output;
}
