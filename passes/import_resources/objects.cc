#include "passes/import_resources/objects.h"

#include <cstdint>

#include "llvm/ADT/STLExtras.h"
#include "passes/import_resources/shapes.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/layout/image_formats.h"

namespace weft::import_resources {
namespace {

using Class = ObjectKind::Class;
using Kind = DeclaredType::Kind;
using Shape = ObjectKind::Shape;

// The integer parameters of `spirv.Image`, `spirv.VulkanBuffer` and `spirv.Layout`.
enum ImageParameter : uint8_t { kDim, kDepth, kArrayed, kMultisampled, kSampled, kFormat, kCount };
enum BufferParameter : uint8_t { kStorageClass, kWritable };
enum LayoutParameter : uint8_t { kSize, kFirstOffset };

// By spv::Dim. HLSL has no rectangles.
constexpr Shape kShapes[] = {Shape::k1D,   Shape::k2D,     Shape::k3D,     Shape::kCube,
                             Shape::kNone, Shape::kBuffer, Shape::kSubpass};

bool Is(llvm::Type* type, llvm::StringRef name) { return AsExtension(type, name) != nullptr; }

const layout::ImageFormat* FormatOf(const llvm::TargetExtType& image) {
  return layout::FindImageFormat(static_cast<spv::ImageFormat>(image.getIntParameter(kFormat)));
}

const ObjectKind* ImageKind(const llvm::TargetExtType& image) {
  if (image.getIntParameter(kDim) >= std::size(kShapes)) return nullptr;
  const Shape shape = kShapes[image.getIntParameter(kDim)];
  const auto flag_if = [](bool condition, uint16_t flag) { return condition ? flag : 0; };
  const unsigned flags =
      flag_if(image.getIntParameter(kSampled) != 1 && shape != Shape::kSubpass,
              ObjectKind::kWritable) |
      flag_if(image.getIntParameter(kArrayed) != 0, ObjectKind::kLayered) |
      flag_if(image.getIntParameter(kMultisampled) != 0, ObjectKind::kMultisampled) |
      flag_if(image.getName() == "spirv.SampledImage", ObjectKind::kCombined);
  const auto* row = llvm::find_if(ObjectTable(), [&](const ObjectKind& kind) {
    return kind.Is(Class::kImage) && kind.shape == shape && kind.flags == flags;
  });
  return row != ObjectTable().end() ? row : nullptr;
}

std::optional<DeclaredType> ImageObject(llvm::TargetExtType& image,
                                        const llvm::DataLayout& layout) {
  std::optional<DeclaredType> texel = Declare(image.getTypeParameter(0), layout);
  if (!texel || !texel->IsScalar() || image.getNumIntParameters() < kCount) return std::nullopt;
  const ObjectKind* kind = ImageKind(image);
  if (kind == nullptr) return std::nullopt;
  // Vulkan wants the sign of the format.
  const layout::ImageFormat* format = FormatOf(image);
  if (texel->Is(Kind::kUint) &&
      (format != nullptr ? format->kind == Kind::kInt : image.getName() == "spirv.SignedImage")) {
    texel = DeclaredType::Scalar(image.getContext(), Kind::kInt, texel->width());
  }
  const unsigned count = format != nullptr ? format->components : 4;
  return DeclaredType::Object(*kind, count == 1 ? *texel : DeclaredType::Vector(*texel, count));
}

// `spirv.Layout` gives the offset of each of a struct's members.
std::optional<DeclaredType> WithOffsets(DeclaredType type, const llvm::TargetExtType& offsets) {
  if (!type.Is(Kind::kStruct) || offsets.getNumIntParameters() != kFirstOffset + type.count()) {
    return std::nullopt;
  }
  llvm::SmallVector<Declaration, 8> fields = type.fields();
  for (auto [index, field] : llvm::enumerate(fields)) {
    field = field.With(Attr::kVkOffset, {offsets.getIntParameter(kFirstOffset + index)});
  }
  return type.WithFields(fields);
}

std::optional<DeclaredType> BufferObject(llvm::TargetExtType& buffer,
                                         const llvm::DataLayout& layout) {
  if (buffer.getNumIntParameters() <= kWritable) return std::nullopt;
  llvm::Type* contents = ContentsOf(&buffer);
  const uint16_t flags = buffer.getIntParameter(kWritable) != 0 ? ObjectKind::kWritable : 0;
  const bool is_constant =
      buffer.getIntParameter(kStorageClass) == static_cast<unsigned>(spv::StorageClass::Uniform);
  if (is_constant && !contents->isStructTy()) return std::nullopt;
  if (contents->isArrayTy() && contents->getArrayElementType()->isIntegerTy(8)) {
    return DeclaredType::Object(ObjectWith(Class::kByteBuffer, flags),
                                DeclaredType::Scalar(buffer.getContext(), Kind::kVoid));
  }
  // A counter or a lone struct lies as the first of an array does.
  std::optional<DeclaredType> element =
      Declare(contents->isArrayTy() ? contents->getArrayElementType() : contents, layout,
              is_constant ? Packing::kRegisters : Packing::kPlain);
  if (auto* offsets = AsExtension(buffer.getTypeParameter(0), "spirv.Layout"); offsets && element) {
    element = WithOffsets(*element, *offsets);
  }
  if (!element) return std::nullopt;
  return DeclaredType::Object(is_constant ? ObjectWith(Class::kConstantBuffer, ObjectKind::kUnnamed)
                                          : ObjectWith(Class::kStructuredBuffer, flags),
                              *element);
}

}  // namespace

bool IsImage(llvm::Type* type) { return Is(type, "spirv.Image") || Is(type, "spirv.SignedImage"); }

bool IsResourceType(llvm::Type* type) {
  if (!type->isTargetExtTy()) return false;
  if (type->getNumContainedTypes() != 1) return Is(type, "spirv.Sampler");
  return IsImage(type) || Is(type, "spirv.VulkanBuffer") || Is(type, "spirv.SampledImage");
}

std::optional<DeclaredType> ObjectType(llvm::Type* type, const llvm::DataLayout& layout) {
  if (!IsResourceType(type)) return std::nullopt;
  if (Is(type, "spirv.Sampler")) {
    return DeclaredType::Object(ObjectWith(Class::kSampler),
                                DeclaredType::Scalar(type->getContext(), Kind::kVoid));
  }
  return (Is(type, "spirv.VulkanBuffer") ? BufferObject : ImageObject)(
      *llvm::cast<llvm::TargetExtType>(type), layout);
}

llvm::Type* ContentsOf(llvm::Type* buffer) {
  llvm::Type* contents = buffer->getContainedType(0);
  const bool is_laid_out = Is(contents, "spirv.Layout") && contents->getNumContainedTypes() == 1;
  return is_laid_out ? contents->getContainedType(0) : contents;
}

std::optional<llvm::StringRef> FormatName(llvm::Type* image) {
  const layout::ImageFormat* format = FormatOf(*llvm::cast<llvm::TargetExtType>(image));
  if (format == nullptr) return "unknown";
  // Clang gives a vector of 64-bit numbers the format of 32-bit ones, which cannot hold them.
  if (image->getContainedType(0)->getScalarSizeInBits() == 64) return std::nullopt;
  return format->name;
}

}  // namespace weft::import_resources
