// The table of HLSL's built-in object types: resources, streams, patches and the like. The front
// end derives an object's methods from its row, and the passes its descriptor and its SPIR-V type.

#ifndef PIPELINE_IR_OBJECTS_H_
#define PIPELINE_IR_OBJECTS_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace weft {

// An object type before its template arguments, such as Texture2D. Rows compare by address.
struct ObjectKind {
  enum class Class : uint8_t {
    // Resources: a handle, which takes a binding as a global.
    kImage,  // a texture, a typed buffer or a subpass input
    kStructuredBuffer,
    kByteBuffer,
    kCounter,  // of a structured buffer, once it is a buffer of its own
    kAccelerationStructure,
    kSampler,
    kConstantBuffer,  // its element's members are reached with `.`

    kStream,       // a handle that only an entry point's parameter makes
    kNodeInput,    // likewise: the records that a node of a work graph is launched with
    kNodeOutput,   // likewise: another node, or with kLayered an array of them
    kNodeRecords,  // a handle of records that are allocated for an output
    kHitObject,    // an i32 that only operations make sense of; 0 is the object without a hit
    kPatch,        // an array of `count` elements
    kRayQuery,     // lives in a variable, and is passed by reference; `count` has its flags
    kPointer,      // vk::BufferPointer, a 64-bit address; `count` is its alignment
  };

  enum class Shape : uint8_t { kNone, k1D, k2D, k3D, kCube, kBuffer, kSubpass };

  enum Flag : uint16_t {
    kWritable = 1 << 0,  // an unordered-access view; of a patch, the hull shader's output
    kOrdered = 1 << 1,   // a rasterizer-ordered view
    kLayered = 1 << 2,
    kMultisampled = 1 << 3,
    kCombined = 1 << 4,  // has its own sampler
    kCompares = 1 << 5,  // of a sampler
    kAppends = 1 << 6,
    kConsumes = 1 << 7,
    kTextureBuffer = 1 << 8,  // a constant buffer that is bound as a read-only view
    kUnnamed = 1 << 9,        // the source cannot use it as a type: `cbuffer`, `tbuffer`, a counter
    // Of a node's records.
    kEmpty = 1 << 10,       // they hold nothing, and only their number counts
    kOfGroup = 1 << 11,     // a group shares them, and not one thread
    kOfDispatch = 1 << 12,  // all groups of a dispatch share one
  };

  // What the first template argument is.
  enum class Element : uint8_t {
    kNone,
    kAny,    // required
    kTexel,  // a scalar or vector; float4 if left out
  };

  bool Is(Class wanted) const { return object_class == wanted; }
  bool Has(uint16_t any_of) const { return (flags & any_of) != 0; }
  bool IsResource() const { return object_class <= Class::kConstantBuffer; }
  bool IsOfNode() const {
    return Is(Class::kNodeInput) || Is(Class::kNodeOutput) || Is(Class::kNodeRecords);
  }
  // Whether its methods take its address.
  bool IsAddressed() const { return Is(Class::kRayQuery) || Is(Class::kHitObject); }
  // Whether `hlsl.buffer` points into it.
  bool IsBuffer() const {
    return Is(Class::kStructuredBuffer) || Is(Class::kByteBuffer) || Is(Class::kCounter) ||
           Is(Class::kConstantBuffer);
  }
  // Whether a sampler can be used with it.
  bool IsTexture() const { return shape >= Shape::k1D && shape <= Shape::kCube && !Has(kWritable); }

  Element element() const;
  // Whether a number may follow the element among the template arguments.
  bool takes_count() const;
  // Of an image's coordinates, without the layer.
  unsigned dimensions() const;
  // The letter of its registers in Direct3D: b, s, t or u.
  char register_class() const;

  llvm::StringLiteral name;  // with its "vk::", if any
  Class object_class;
  uint16_t flags = 0;
  Shape shape = Shape::kNone;  // of an image
  uint8_t vertices = 0;        // of each of a stream's primitives
};

llvm::ArrayRef<ObjectKind> ObjectTable();

// The row with this name, or null.
const ObjectKind* ObjectNamed(llvm::StringRef name);
// The row with just these properties, which must exist.
const ObjectKind& ObjectWith(ObjectKind::Class object_class, uint16_t flags = 0,
                             ObjectKind::Shape shape = ObjectKind::Shape::kNone);

}  // namespace weft

#endif  // PIPELINE_IR_OBJECTS_H_
