struct Vertex {
  float4 position : SV_Position;
  float2 uv : UV;
};
Buffer<float4> Offsets;

void Emit(inout TriangleStream<Vertex> stream, Vertex vertex, uint corner) {
  vertex.position += Offsets[corner];
  stream.Append(vertex);
}

[maxvertexcount(3)]
void main(point Vertex points[1], inout TriangleStream<Vertex> stream, uniform float scale) {
  points[0].uv *= scale;
  for (uint corner = 0; corner < 3; ++corner) Emit(stream, points[0], corner);
  stream.RestartStrip();
}
