// RUN: STAGE=pixel %S/through_clang %s %t --pixels=4x4 --pixel=2,1 --set UV0=0.25,0.5 --set LAYER0=3 --set LIT0=1 \
// RUN:   --expect SV_Target0=2.5,0.5,3,1

[[vk::ext_builtin_input(/*HelperInvocation*/ 23)]] static const bool IsHelper;

struct Input {
  float4 position : SV_Position;
  float2 uv : UV;
  uint layer : LAYER;
  bool is_lit : LIT;
};

float4 main(Input input) : SV_Target {
  const float slope = __builtin_hlsl_elementwise_ddx_fine(input.position.x);
  return float4(input.position.x, input.uv.y, input.layer, input.is_lit && !IsHelper ? slope : 0);
}
