// HLSL's system values: where each may stand, and the built-in that it is there. SPIR-V's
// list of built-ins tells them apart for every target, but only spirv/ writes one into the IR.

#ifndef PASSES_ENTRY_POINTS_SEMANTICS_H_
#define PASSES_ENTRY_POINTS_SEMANTICS_H_

#include <cstdint>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "pipeline/core/stage.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::entry_points {

// The places where data enters or leaves a stage. They are bits, and a set of them is their sum.
enum Point : uint32_t {
  kVertexIn = 1 << 0,
  kVertexOut = 1 << 1,
  kHullIn = 1 << 2,
  kHullPointIn = 1 << 3,
  kHullPointOut = 1 << 4,
  kPatchIn = 1 << 5,  // of the patch constant function
  kPatchOut = 1 << 6,
  kDomainIn = 1 << 7,
  kDomainPointIn = 1 << 8,
  kDomainOut = 1 << 9,
  kGeometryIn = 1 << 10,
  kGeometryVertexIn = 1 << 11,
  kGeometryOut = 1 << 12,
  kPixelIn = 1 << 13,
  kPixelOut = 1 << 14,
  kComputeIn = 1 << 15,
  kMeshIn = 1 << 16,
  kMeshVertexOut = 1 << 17,
  kMeshPrimitiveOut = 1 << 18,
  kAmplificationIn = 1 << 19,
  kNowhere = 1 << 20,  // an output of a stage that has none
};
using Points = uint32_t;

inline constexpr Points kOutputs = kVertexOut | kHullPointOut | kPatchOut | kDomainOut |
                                   kGeometryOut | kPixelOut | kMeshVertexOut | kMeshPrimitiveOut |
                                   kNowhere;
inline constexpr Points kPatchConstants = kPatchOut | kDomainIn;
inline constexpr Points kMeshOutputs = kMeshVertexOut | kMeshPrimitiveOut;
// Where interpolation modifiers count, as in DXC.
inline constexpr Points kInterpolated = kPixelIn | kVertexOut | kMeshOutputs;

// A ray tracing stage has none of these.
struct StagePoints {
  Point input = kNowhere;
  Point output = kNowhere;
  Point vertex_input = kNowhere;  // of a patch or a primitive
};
StagePoints PointsOf(Stage stage);

// As in "a vertex shader's input".
llvm::StringRef Describe(Point point);

// The type of a built-in variable.
enum class Shape : uint8_t {
  kAsDeclared,
  kBool,
  kUint,
  kUint3,
  kUintArray1,
  kFloat,
  kFloat3,
  kFloat4,
  kFloatArray2,
  kFloatArray4,
};
DeclaredType TypeOf(Shape shape, DeclaredType declared);

struct SystemValue {
  llvm::StringLiteral name;
  spv::BuiltIn built_in;  // Max where the value is always zero
  Shape shape;
  Points built_in_at;
  Points located_at = 0;         // where it is a variable with a location, as a user's is
  IrOp operation = IrOp::kNone;  // reads it on any target
};

// "TEXCOORD3" is the name "TEXCOORD" with the index 3.
struct Semantic {
  static Semantic Parse(llvm::StringRef text);

  bool Is(llvm::StringRef system_value) const { return name.equals_insensitive(system_value); }
  // As reflection shows it, and as alphabetical orders sort it.
  std::string ToString() const;

  llvm::StringRef text;
  llvm::StringRef name;
  unsigned index = 0;
};

// The row for `semantic` at `point`, or null if it may not stand there. A user's own semantics have
// a row too.
const SystemValue* FindSystemValue(const Semantic& semantic, Point point);

// The row for [[vk::builtin("name")]], or null.
const SystemValue* FindNamedBuiltIn(llvm::StringRef name);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SEMANTICS_H_
