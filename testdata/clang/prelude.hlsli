// Clang's packages come without hlsl.h. This is as much of it as these tests need.
typedef unsigned int uint;
typedef vector<uint, 3> uint3;
typedef vector<int, 2> int2;
typedef vector<float, 2> float2;
typedef vector<float, 3> float3;
typedef vector<float, 4> float4;
typedef vector<bool, 4> bool4;
typedef matrix<float, 4, 4> float4x4;
typedef matrix<int, 2, 3> int2x3;

#define GroupMemoryBarrierWithGroupSync __builtin_hlsl_group_memory_barrier_with_group_sync
#define NonUniformResourceIndex __builtin_hlsl_resource_nonuniformindex
#define WaveActiveSum __builtin_hlsl_wave_active_sum
#define WaveGetLaneIndex __builtin_hlsl_wave_get_lane_index
#define WaveIsFirstLane __builtin_hlsl_wave_is_first_lane
