// LLVM's types for resources, and what HLSL calls each.

#ifndef PASSES_IMPORT_RESOURCES_OBJECTS_H_
#define PASSES_IMPORT_RESOURCES_OBJECTS_H_

#include <optional>

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "pipeline/ir/declaration.h"

namespace weft::import_resources {

// Whether this is a type for a buffer, an image or a sampler.
bool IsResourceType(llvm::Type* type);
bool IsImage(llvm::Type* type);

// Nothing if weft has no such resource.
std::optional<DeclaredType> ObjectType(llvm::Type* type, const llvm::DataLayout& layout);

// The type that addresses into a buffer go by.
llvm::Type* ContentsOf(llvm::Type* buffer);

// An image's format as `[[vk::image_format]]` names it, or nothing where its texels imply it.
std::optional<llvm::StringRef> FormatName(llvm::Type* image);

}  // namespace weft::import_resources

#endif  // PASSES_IMPORT_RESOURCES_OBJECTS_H_
