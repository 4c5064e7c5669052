// The corners of one triangle that covers the target.
float4 Corner(uint index) { return float4(index == 1 ? 3 : -1, index == 2 ? 3 : -1, 0, 1); }

// From clip space to pixels, so that an interpolated value is the pixel's own position.
float2 InPixels(float4 position) { return position.xy * 2 + 2; }
