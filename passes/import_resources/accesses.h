// Clang reaches into buffers by pointer arithmetic on its own padded and packed types. This reads
// each address as a sum of offsets, and spells it as a path through the declared type instead.

#ifndef PASSES_IMPORT_RESOURCES_ACCESSES_H_
#define PASSES_IMPORT_RESOURCES_ACCESSES_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace weft::import_resources {

// An offset from a pointer that no `getelementptr` or cast made.
struct Address {
  llvm::Value* root = nullptr;
  int64_t offset = 0;
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;  // indices, with their strides
};
Address AddressOf(llvm::Value* pointer, const llvm::DataLayout& layout);

// What a root points to.
struct Memory {
  llvm::Type* clang_type = nullptr;
  llvm::Value* buffer = nullptr;  // an `hlsl.buffer`
  llvm::Type* buffer_type = nullptr;
  llvm::Value* index = nullptr;  // of the element or member, if it is not the whole buffer
};

// Null, or false, if the access does not meet the memory's scalars.
llvm::Value* Load(llvm::IRBuilderBase& builder, const Memory& memory, const Address& address,
                  llvm::Type* type);
bool Store(llvm::IRBuilderBase& builder, const Memory& memory, const Address& address,
           llvm::Value* value);
llvm::Value* PointerTo(llvm::IRBuilderBase& builder, const Memory& memory, const Address& address,
                       llvm::Type* type);

// The same for a texel of the image `handle`, whose type Clang gives as `image`.
struct Texel {
  llvm::TargetExtType* image;
  llvm::Value* handle;
  llvm::Value* coordinate;
};
llvm::Value* Load(llvm::IRBuilderBase& builder, const Texel& texel, const Address& address,
                  llvm::Type* type);
bool Store(llvm::IRBuilderBase& builder, const Texel& texel, const Address& address,
           llvm::Value* value);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_ACCESSES_H_
