// What each built-in object type can do. A method's row names the traits that give an object that
// method.

#ifndef PASSES_PARSE_HLSL_BUILTINS_OBJECTS_H_
#define PASSES_PARSE_HLSL_BUILTINS_OBJECTS_H_

#include <cstdint>

#include "passes/parse_hlsl/types/type.h"

namespace weft::hlsl {

enum Trait : uint32_t {
  kMipmapped = 1U << 0,  // may be sampled
  kCompares = 1U << 1,
  kGathers = 1U << 2,
  kGathersFourOffsets = 1U << 3,
  kFetches = 1U << 4,  // mipmapped, and no cube
  kMultisampled = 1U << 5,
  kTexelBuffer = 1U << 6,
  kStorageImage = 1U << 7,
  kStorageMultisampled = 1U << 8,
  kSubpass = 1U << 9,
  kSubpassMultisampled = 1U << 10,
  kReadsElements = 1U << 11,
  kWritesElements = 1U << 12,
  kAppends = 1U << 13,
  kConsumes = 1U << 14,
  kReadsBytes = 1U << 15,
  kWritesBytes = 1U << 16,
  kStream = 1U << 17,
  kRayQuery = 1U << 18,
  kBufferPointer = 1U << 19,
  // These change how a method works, not whether it exists.
  kLayered = 1U << 20,
  kCube = 1U << 21,
  kCombined = 1U << 22,  // has its own sampler
  kOrdered = 1U << 23,   // a rasterizer-ordered view
};

struct ObjectTraits {
  uint32_t traits = 0;
  uint8_t dimensions = 0;  // of an image's coordinates, without the layer

  bool Has(uint32_t any_of) const { return (traits & any_of) != 0; }
  unsigned coordinates() const { return dimensions + (Has(kLayered) ? 1 : 0); }
  // A cube is addressed by a direction, but its faces have two dimensions.
  unsigned sizes() const { return coordinates() - (Has(kCube) ? 1 : 0); }
};

// None for null, or for a type that is no object.
ObjectTraits TraitsOf(const Type* object);

// The scalar in an image's element type, which may be a struct of one kind of scalar.
Scalar ElementScalar(const Type* object);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_BUILTINS_OBJECTS_H_
