// Clang reaches into a typed buffer through a pointer, as if it were memory. This spells such an
// access as an image instruction.

#ifndef PASSES_IMPORT_RESOURCES_TEXELS_H_
#define PASSES_IMPORT_RESOURCES_TEXELS_H_

#include "llvm/IR/IRBuilder.h"
#include "pipeline/transform/byte_address.h"

namespace weft::import_resources {

// A texel of the image `handle`, whose type Clang gives as `image`.
struct Texel {
  llvm::TargetExtType* image;
  llvm::Value* handle;
  llvm::Value* coordinate;
};

// Null, or false, if the access does not meet the texel's components.
llvm::Value* Load(llvm::IRBuilderBase& builder, const Texel& texel, const ByteOffset& offset,
                  llvm::Type* type);
bool Store(llvm::IRBuilderBase& builder, const Texel& texel, const ByteOffset& offset,
           llvm::Value* value);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_TEXELS_H_
