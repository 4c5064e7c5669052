// What a shader's attributes and parameters say of its stage, checked and for any target.

#ifndef PASSES_ENTRY_POINTS_SHADER_H_
#define PASSES_ENTRY_POINTS_SHADER_H_

#include <cstdint>
#include <optional>

#include "pipeline/core/stage.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/objects.h"

namespace weft::entry_points {

enum class Domain : uint8_t { kTriangle, kQuad, kIsoline };
enum class Partitioning : uint8_t { kInteger, kFractionalEven, kFractionalOdd, kPowerOfTwo };
enum class Topology : uint8_t { kPoint, kLine, kClockwise, kCounterclockwise };
enum class Launch : uint8_t { kBroadcasting, kCoalescing, kThread };

struct Shader {
  // Reports "pixel shader 'main' needs WHAT", and returns false.
  bool Needs(Unit& unit, const llvm::Twine& what) const;

  Stage stage;
  Declaration source;  // of the user's function
  std::optional<Domain> domain = std::nullopt;
  std::optional<Partitioning> partitioning = std::nullopt;
  std::optional<Topology> topology = std::nullopt;  // of a hull shader
  std::optional<Launch> launch = std::nullopt;      // of a node
  unsigned output_vertices = 0;                     // of a hull, geometry or mesh shader
  unsigned output_primitives = 0;                   // of a mesh shader
  unsigned corners = 0;                             // of each of those
  unsigned instances = 1;                           // of a geometry shader
};

// Fails after reporting an error.
std::optional<Shader> ReadShader(Unit& unit, Declaration source);

// Whether [numthreads] names a specialization constant.
bool HasSpecializedSize(Declaration source);

// The number of vertices in a geometry shader's `triangle T v[3]` and its kin, or 0.
unsigned PrimitiveVertexCount(Declaration parameter);

// The type's row, if it is an object of that class.
const ObjectKind* AsObject(DeclaredType type, ObjectKind::Class object_class);

}  // namespace weft::entry_points

#endif  // PASSES_ENTRY_POINTS_SHADER_H_
