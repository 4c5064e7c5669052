// What each built-in object type can do. A method's row names the traits that give an object that
// method.

#ifndef PASSES_PARSE_HLSL_BUILTINS_OBJECTS_H_
#define PASSES_PARSE_HLSL_BUILTINS_OBJECTS_H_

#include <cstdint>

#include "passes/parse_hlsl/types/type.h"

namespace weft::hlsl {

enum Trait : uint64_t {
  kMipmapped = 1ULL << 0,  // may be sampled
  kCompares = 1ULL << 1,
  kGathers = 1ULL << 2,
  kGathersFourOffsets = 1ULL << 3,
  kFetches = 1ULL << 4,  // mipmapped, and no cube
  kMultisampled = 1ULL << 5,
  kTexelBuffer = 1ULL << 6,
  kStorageImage = 1ULL << 7,
  kStorageMultisampled = 1ULL << 8,
  kSubpass = 1ULL << 9,
  kSubpassMultisampled = 1ULL << 10,
  kReadsElements = 1ULL << 11,
  kWritesElements = 1ULL << 12,
  kAppends = 1ULL << 13,
  kConsumes = 1ULL << 14,
  kReadsBytes = 1ULL << 15,
  kWritesBytes = 1ULL << 16,
  kStream = 1ULL << 17,
  kRayQuery = 1ULL << 18,
  kBufferPointer = 1ULL << 19,
  kOneRecord = 1ULL << 20,
  kManyRecords = 1ULL << 21,
  kCountsRecords = 1ULL << 22,
  kSharesRecord = 1ULL << 23,  // among the groups of a dispatch
  kCompletesRecords = 1ULL << 24,
  kNodeOutput = 1ULL << 25,
  kEmptyNodeOutput = 1ULL << 26,
  kNodeArray = 1ULL << 27,
  kHitObject = 1ULL << 28,
  // These change how a method works, not whether it exists.
  kLayered = 1ULL << 29,
  kCube = 1ULL << 30,
  kCombined = 1ULL << 31,  // has its own sampler
  kOrdered = 1ULL << 32,   // a rasterizer-ordered view
};

struct ObjectTraits {
  uint64_t traits = 0;
  uint8_t dimensions = 0;  // of an image's coordinates, without the layer

  bool Has(uint64_t any_of) const { return (traits & any_of) != 0; }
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
