// Reads and writes values where they are: in memory, in an image, or in an array of resources.

#ifndef PASSES_PARSE_HLSL_GENERATE_PLACES_H_
#define PASSES_PARSE_HLSL_GENERATE_PLACES_H_

#include <cstdint>

#include "llvm/ADT/SmallVector.h"
#include "passes/parse_hlsl/generate/builder.h"

namespace weft::hlsl {

// Where an expression's value is, so that part of it can be read or written.
struct Place {
  enum class Kind : uint8_t {
    kValue,      // nowhere: `ir` is the value
    kMemory,     // at the pointer `ir`
    kTexel,      // in the image `ir`, at `index`
    kResources,  // in the global array `ir` of resources, from element `index` on
  };

  Kind kind = Kind::kValue;
  llvm::Value* ir = nullptr;
  const Type* type = nullptr;  // of the whole, whichever part is meant
  llvm::Value* index = nullptr;
  const Expr* subscript = nullptr;  // that gave the texel
  llvm::Value* sample = nullptr;    // of the texel, if the subscript names one

  // At most one of these narrows it to a part.
  const Field* bits = nullptr;
  llvm::SmallVector<int, 4> components = {};
  llvm::Value* component = nullptr;  // chosen at run time
  const Type* corner = nullptr;      // the smaller matrix that `components` make, if it has rows

  bool is_whole() const { return bits == nullptr && components.empty() && component == nullptr; }
};

// Of a struct or an array; `type` is the member's.
Place MemberPlace(Builder& b, const Place& whole, unsigned index, const Type* type);
// Of a vector.
Place ComponentPlace(Builder& b, Place whole, llvm::Value* index);
llvm::Value* ElementAddress(Builder& b, const Place& whole, llvm::ArrayRef<llvm::Value*> indices);

// A pointer to the place's value, which is a copy unless the place is memory of that shape.
llvm::Value* Address(Builder& b, const Place& place, const Type* type);
llvm::Value* Load(Builder& b, const Place& place);
void Store(Builder& b, const Place& place, llvm::Value* value);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_PLACES_H_
