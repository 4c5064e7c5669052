#include "pipeline/layout/image_formats.h"

#include <array>

#include "llvm/ADT/STLExtras.h"

namespace weft::layout {
namespace {

using Kind = DeclaredType::Kind;
using enum spv::ImageFormat;

constexpr auto kFormats = std::to_array<ImageFormat>({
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

const ImageFormat* Find(auto matches) {
  const auto* row = llvm::find_if(ImageFormats(), matches);
  return row != ImageFormats().end() ? row : nullptr;
}

}  // namespace

llvm::ArrayRef<ImageFormat> ImageFormats() { return kFormats; }

const ImageFormat* FindImageFormat(llvm::StringRef name) {
  return Find([&](const ImageFormat& row) { return name.equals_insensitive(row.name); });
}

const ImageFormat* FindImageFormat(spv::ImageFormat format) {
  return Find([&](const ImageFormat& row) { return row.format == format; });
}

}  // namespace weft::layout
