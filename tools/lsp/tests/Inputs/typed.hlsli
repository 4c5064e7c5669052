#pragma once
struct Light { float3 colour; };
SamplerState bilinear;
