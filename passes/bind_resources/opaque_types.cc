#include "passes/bind_resources/opaque_types.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/layout/image_formats.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::bind_resources {
namespace {

using Kind = DeclaredType::Kind;
using enum spv::ImageFormat;

using Format = layout::ImageFormat;

spv::Dim DimensionOf(const ObjectKind& image) {
  using enum spv::Dim;
  // By ObjectKind::Shape.
  constexpr spv::Dim kDimensions[] = {Max, Dim1D, Dim2D, Dim3D, Cube, Buffer, SubpassData};
  return kDimensions[static_cast<size_t>(image.shape)];
}

struct Texel {
  DeclaredType scalar;
  uint64_t components;
};

// A struct's scalars are all of one type.
Texel TexelOf(DeclaredType type) {
  if (type.Is(Kind::kVoid)) return {DeclaredType::Scalar(type.context(), Kind::kFloat), 4};
  if (type.Is(Kind::kStruct) && type.count() != 0) {
    Texel texel = {TexelOf(type.field(0).type()).scalar, 0};
    for (const Declaration field : type.fields())
      texel.components += TexelOf(field.type()).components;
    return texel;
  }
  if (!type.Is(Kind::kVector) && !type.Is(Kind::kMatrix) && !type.Is(Kind::kArray))
    return {type, 1};
  Texel texel = TexelOf(type.element());
  texel.components *= uint64_t{type.count()} * (type.Is(Kind::kMatrix) ? type.columns() : 1);
  return texel;
}

// Vulkan's images give 32 or 64 bits, whatever they hold.
DeclaredType SampledType(DeclaredType scalar) {
  if (scalar.Is(Kind::kBool)) return DeclaredType::Scalar(scalar.context(), Kind::kUint);
  return DeclaredType::Scalar(scalar.context(), scalar.kind(), std::max(scalar.width(), 32U));
}

spv::ImageFormat ImpliedFormat(Texel texel) {
  const Attributes attributes = texel.scalar.attributes();
  const unsigned width =
      attributes.Has(Attr::kRelaxed) || attributes.Has(Attr::kHalf) ? 16 : texel.scalar.width();
  for (const Format& row : layout::ImageFormats()) {
    if (texel.scalar.Is(row.kind) && row.components == texel.components && row.width == width) {
      return row.format;
    }
  }
  return Unknown;
}

std::optional<spv::ImageFormat> NamedFormat(Unit& unit, Declaration declaration,
                                            llvm::StringRef name, DeclaredType sampled) {
  if (name.equals_insensitive("unknown")) return Unknown;
  const Format* row = layout::FindImageFormat(name);
  if (row == nullptr) {
    unit.Error(declaration.location(), "unknown image format '" + name + "'");
    return std::nullopt;
  }
  if (!sampled.Is(row->kind) || (sampled.width() == 64) != (row->width == 64)) {
    unit.Error(declaration.location(),
               "image format '" + name + "' does not hold '" + sampled.ToString() + "'");
    return std::nullopt;
  }
  return row->format;
}

DeclaredType SpirvType(llvm::LLVMContext& context, spv::Op opcode,
                       llvm::ArrayRef<AttributeArgument> operands = {}) {
  return DeclaredType::Spirv(context, static_cast<unsigned>(opcode), operands);
}

std::optional<DeclaredType> ImageType(Unit& unit, const Resource& resource) {
  const Declaration declaration = resource.declaration;
  const ObjectKind& kind = resource.kind();
  const spv::Dim dimension = DimensionOf(kind);
  const Texel texel = TexelOf(declaration.type().Innermost().element());
  if (!texel.scalar.IsScalar() || (texel.scalar.Is(Kind::kFloat) && texel.scalar.width() == 64)) {
    unit.Error(declaration.location(), "Vulkan has no image of '" + texel.scalar.ToString() + "'");
    return std::nullopt;
  }
  const DeclaredType sampled = SampledType(texel.scalar);
  const bool is_writable = kind.Has(ObjectKind::kWritable);
  std::optional<spv::ImageFormat> format = Unknown;
  if (const std::optional<llvm::StringRef> name =
          declaration.attributes().String(Attr::kVkImageFormat)) {
    format = NamedFormat(unit, declaration, *name, sampled);
    if (!format) return std::nullopt;
  } else if ((is_writable || dimension == spv::Dim::Buffer) && !unit.options.unknown_image_format) {
    format = ImpliedFormat(texel);
  }
  constexpr int kMayBeDepth = 2;
  const int usage = is_writable || dimension == spv::Dim::SubpassData ? 2 : 1;
  const DeclaredType image =
      SpirvType(sampled.context(), spv::Op::OpTypeImage,
                {sampled, dimension, kMayBeDepth, kind.Has(ObjectKind::kLayered),
                 kind.Has(ObjectKind::kMultisampled), usage, *format});
  const bool is_combined =
      kind.Has(ObjectKind::kCombined) ||
      (kind.IsTexture() && declaration.attributes().Has(Attr::kVkCombinedImageSampler));
  return is_combined ? SpirvType(sampled.context(), spv::Op::OpTypeSampledImage, {image}) : image;
}

llvm::Value* Padded(llvm::IRBuilderBase& builder, llvm::Value* texel, unsigned components) {
  llvm::Type* type = texel->getType();
  llvm::Value* padded =
      llvm::Constant::getNullValue(llvm::FixedVectorType::get(type->getScalarType(), components));
  if (!type->isVectorTy()) return builder.CreateInsertElement(padded, texel, uint64_t{0});
  for (unsigned i = 0; i < PartCount(type); ++i) {
    padded = InsertPart(builder, padded, ExtractPart(builder, texel, i), i);
  }
  return padded;
}

}  // namespace

void PadWrittenTexels(const Resource& image) {
  const auto name = image.declaration.attributes().String(Attr::kVkImageFormat);
  const Format* format = name ? layout::FindImageFormat(*name) : nullptr;
  if (format == nullptr || format->components == 1) return;
  for (llvm::User* handle : image.global->users()) {
    for (llvm::User* user : handle->users()) {
      if (!IsOperation(user, IrOp::kWrite) && !IsOperation(user, IrOp::kSpirvImageWrite)) continue;
      auto* write = llvm::cast<llvm::CallInst>(user);
      llvm::Value* texel = write->arg_size() > 2 ? write->getArgOperand(2) : nullptr;
      if (texel == nullptr ||
          !llvm::VectorType::isValidElementType(texel->getType()->getScalarType()) ||
          PartCount(texel->getType()) >= format->components) {
        continue;
      }
      llvm::IRBuilder<> builder(write);
      write->setArgOperand(2, Padded(builder, texel, format->components));
    }
  }
}

std::optional<DeclaredType> OpaqueType(Unit& unit, const Resource& resource) {
  const ObjectKind& kind = resource.kind();
  llvm::LLVMContext& context = resource.declaration.context();
  if (kind.Is(ObjectKind::Class::kSampler)) return SpirvType(context, spv::Op::OpTypeSampler);
  if (kind.Is(ObjectKind::Class::kAccelerationStructure)) {
    return SpirvType(context, spv::Op::OpTypeAccelerationStructureKHR);
  }
  if (kind.Is(ObjectKind::Class::kImage)) return ImageType(unit, resource);
  unit.Error(resource.declaration.location(), "Vulkan has no resource like '" + kind.name + "'");
  return std::nullopt;
}

}  // namespace weft::bind_resources
