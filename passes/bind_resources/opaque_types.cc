#include "passes/bind_resources/opaque_types.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::bind_resources {
namespace {

using Kind = DeclaredType::Kind;
using enum spv::ImageFormat;

struct Format {
  llvm::StringLiteral name;  // as in [[vk::image_format]]
  spv::ImageFormat format;
  Kind kind;
  unsigned components;
  unsigned width = 0;  // of the scalars of the element type that implies it, if one does
};

constexpr auto kFormats = std::to_array<Format>({
    {"rgba32f", Rgba32f, Kind::kFloat, 4, 32},
    {"rg32f", Rg32f, Kind::kFloat, 2, 32},
    {"r32f", R32f, Kind::kFloat, 1, 32},
    {"rgba16f", Rgba16f, Kind::kFloat, 4, 16},
    {"rg16f", Rg16f, Kind::kFloat, 2, 16},
    {"r16f", R16f, Kind::kFloat, 1, 16},
    {"r11g11b10f", R11fG11fB10f, Kind::kFloat, 3},
    {"rgb10a2", Rgb10A2, Kind::kFloat, 4},
    {"rgba16", Rgba16, Kind::kFloat, 4},
    {"rg16", Rg16, Kind::kFloat, 2},
    {"r16", R16, Kind::kFloat, 1},
    {"rgba8", Rgba8, Kind::kFloat, 4},
    {"rg8", Rg8, Kind::kFloat, 2},
    {"r8", R8, Kind::kFloat, 1},
    {"rgba16snorm", Rgba16Snorm, Kind::kFloat, 4},
    {"rg16snorm", Rg16Snorm, Kind::kFloat, 2},
    {"r16snorm", R16Snorm, Kind::kFloat, 1},
    {"rgba8snorm", Rgba8Snorm, Kind::kFloat, 4},
    {"rg8snorm", Rg8Snorm, Kind::kFloat, 2},
    {"r8snorm", R8Snorm, Kind::kFloat, 1},
    {"rgba32i", Rgba32i, Kind::kInt, 4, 32},
    {"rg32i", Rg32i, Kind::kInt, 2, 32},
    {"r32i", R32i, Kind::kInt, 1, 32},
    {"rgba16i", Rgba16i, Kind::kInt, 4, 16},
    {"rg16i", Rg16i, Kind::kInt, 2, 16},
    {"r16i", R16i, Kind::kInt, 1, 16},
    {"rgba8i", Rgba8i, Kind::kInt, 4},
    {"rg8i", Rg8i, Kind::kInt, 2},
    {"r8i", R8i, Kind::kInt, 1},
    {"r64i", R64i, Kind::kInt, 1, 64},
    {"rgba32ui", Rgba32ui, Kind::kUint, 4, 32},
    {"rg32ui", Rg32ui, Kind::kUint, 2, 32},
    {"r32ui", R32ui, Kind::kUint, 1, 32},
    {"rgba16ui", Rgba16ui, Kind::kUint, 4, 16},
    {"rg16ui", Rg16ui, Kind::kUint, 2, 16},
    {"r16ui", R16ui, Kind::kUint, 1, 16},
    {"rgb10a2ui", Rgb10a2ui, Kind::kUint, 4},
    {"rgba8ui", Rgba8ui, Kind::kUint, 4},
    {"rg8ui", Rg8ui, Kind::kUint, 2},
    {"r8ui", R8ui, Kind::kUint, 1},
    {"r64ui", R64ui, Kind::kUint, 1, 64},
});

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
  for (const Format& row : kFormats) {
    if (texel.scalar.Is(row.kind) && row.components == texel.components && row.width == width) {
      return row.format;
    }
  }
  return Unknown;
}

const Format* FindFormat(llvm::StringRef name) {
  const auto* row =
      llvm::find_if(kFormats, [&](const Format& f) { return name.equals_insensitive(f.name); });
  return row != kFormats.end() ? row : nullptr;
}

std::optional<spv::ImageFormat> NamedFormat(Unit& unit, Declaration declaration,
                                            llvm::StringRef name, DeclaredType sampled) {
  if (name.equals_insensitive("unknown")) return Unknown;
  const Format* row = FindFormat(name);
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
  const Format* format = name ? FindFormat(*name) : nullptr;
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
