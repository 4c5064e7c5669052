struct Vertex { float4 position : SV_Position; };
struct Task { uint first; };
StructuredBuffer<float4> Positions;

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint t : SV_GroupIndex, in payload Task task, out vertices Vertex corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[t].position = Positions[task.first + t];
  if (t == 0) faces[0] = uint3(0, 1, 2);
}
