// An interpolation modifier holds for all that is in a struct, unless a field has its own.
// RUN: weft -T ps_6_0 %s | FileCheck %s --implicit-check-not='FragCoord Flat'
// RUN: weft -T vs_6_0 -E Vertex %s | FileCheck %s --check-prefix=VERTEX
// RUN: weft -T lib_6_3 %s | FileCheck %s --check-prefix=LIBRARY

struct Base {
  float inherited : INHERITED;
};
struct Derived : Base {
  sample float own : OWN;
  float rows[2] : ROWS;
};
struct Mixed {
  float smooth;
  nointerpolation float flat;
};
struct Input {
  nointerpolation Derived derived;
  Mixed mixed[2] : MIXED;
};
struct Edge {
  float at : EDGE;
};

// CHECK-DAG: OpDecorate %in_var_INHERITED Flat
// CHECK-DAG: OpDecorate %in_var_OWN Sample
// CHECK-DAG: OpDecorate %in_var_ROWS Flat
// CHECK-DAG: OpDecorate %in_var_EDGE NoPerspective
// CHECK-DAG: OpDecorate %in_var_EDGE Centroid
// CHECK-DAG: OpDecorate [[FLAT:%in_var_MIXED[_0-9]*]] Location 7
// CHECK-DAG: OpDecorate [[FLAT]] Flat
float main(Input i, noperspective centroid Edge edge) : SV_Target {
  return i.derived.inherited + i.derived.own + i.derived.rows[1] + i.mixed[1].flat + edge.at;
}

// VERTEX: OpDecorate %out_var_INHERITED Flat
Input Vertex() { return (Input)0; }

// Only the shader that asks for the vertices has its inputs as arrays of them.
// LIBRARY:     OpDecorate %in_var_CORNERS PerVertexKHR
// LIBRARY-NOT: PerVertexKHR
[shader("pixel")] float Corners(nointerpolation float x : CORNERS) : SV_Target {
  return GetAttributeAtVertex(x, 2);
}
[shader("pixel")] float First(nointerpolation float x : FIRST) : SV_Target { return x; }
