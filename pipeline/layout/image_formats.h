// How a storage image may hold its texels.

#ifndef PIPELINE_LAYOUT_IMAGE_FORMATS_H_
#define PIPELINE_LAYOUT_IMAGE_FORMATS_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/ir/declaration.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::layout {

struct ImageFormat {
  llvm::StringLiteral name;  // as in [[vk::image_format]]
  spv::ImageFormat format;
  DeclaredType::Kind kind;
  unsigned components;
  unsigned width = 0;  // of the scalars of the element type that implies it, if one does
};

llvm::ArrayRef<ImageFormat> ImageFormats();

// Null for `Unknown`, and for what is no format.
const ImageFormat* FindImageFormat(llvm::StringRef name);
const ImageFormat* FindImageFormat(spv::ImageFormat format);

}  // namespace weft::layout

#endif  // PIPELINE_LAYOUT_IMAGE_FORMATS_H_
