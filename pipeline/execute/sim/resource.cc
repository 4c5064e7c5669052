#include "pipeline/execute/sim/resource.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "pipeline/spirv/scalars.h"

namespace weft {
namespace {

using spirv::Place;
using spirv::Type;
using spv::Op;

template <typename Enum>
struct Word {
  char text[16];
  Enum value;
};

constexpr Word<Sampler::Filter> kFilters[] = {{"nearest", Sampler::Filter::kNearest},
                                              {"linear", Sampler::Filter::kLinear}};
constexpr Word<Sampler::Filter> kMipFilters[] = {{"mip-nearest", Sampler::Filter::kNearest},
                                                 {"mip-linear", Sampler::Filter::kLinear}};
constexpr Word<Sampler::Address> kAddresses[] = {{"clamp", Sampler::Address::kClamp},
                                                 {"wrap", Sampler::Address::kWrap},
                                                 {"mirror", Sampler::Address::kMirror},
                                                 {"border", Sampler::Address::kBorder}};
constexpr Word<bool> kCoordinates[] = {{"normalized", true}, {"unnormalized", false}};
constexpr Word<Sampler::Comparison> kComparisons[] = {
    {"less", Sampler::Comparison::kLess},
    {"less-equal", Sampler::Comparison::kLessEqual},
    {"greater", Sampler::Comparison::kGreater},
    {"greater-equal", Sampler::Comparison::kGreaterEqual}};

Resource::Extent PositionOf(uint64_t texel, const Resource::Extent& extent) {
  return {static_cast<uint32_t>(texel % extent[0]),
          static_cast<uint32_t>(texel / extent[0] % extent[1]),
          static_cast<uint32_t>(texel / extent[0] / extent[1])};
}

}  // namespace

llvm::Expected<Sampler> Sampler::Parse(llvm::StringRef words) {
  Sampler sampler;
  std::optional<Filter> mip_filter;
  for (const llvm::StringRef word : llvm::split(words, ',')) {
    std::vector<llvm::StringRef> others;
    const auto take = [&](const auto& table, auto& field) {
      for (const auto& [text, value] : table) {
        others.emplace_back(text);
        if (word.trim() != text) continue;
        field = value;
        return true;
      }
      return false;
    };
    if (!take(kFilters, sampler.filter) && !take(kMipFilters, mip_filter) &&
        !take(kAddresses, sampler.address) && !take(kComparisons, sampler.comparison) &&
        !take(kCoordinates, sampler.normalized)) {
      return llvm::createStringError("a sampler cannot be '" + word + "'; it takes " +
                                     llvm::join(others, ", "));
    }
  }
  sampler.mip_filter = mip_filter.value_or(sampler.filter);
  return sampler;
}

uint64_t Resource::ScalarCount() const { return CountScalars(Contents(), bytes->size()); }

uint64_t Resource::Read(const Place& scalar) const {
  uint64_t bits = 0;
  if (scalar.type->size <= sizeof bits && scalar.offset + scalar.type->size <= bytes->size()) {
    std::memcpy(&bits, bytes->data() + scalar.offset, scalar.type->size);
  }
  return bits;
}

// NOLINTNEXTLINE(readability-make-member-function-const): the bytes are the resource's own.
void Resource::Write(const Place& scalar, uint64_t bits) {
  if (scalar.offset + scalar.type->size > bytes->size()) return;
  std::memcpy(bytes->data() + scalar.offset, &bits, std::min(scalar.type->size, sizeof bits));
}

std::string Resource::NameAt(uint64_t offset) const {
  if (extent[1] == 1 && extent[2] == 1) return name + PathAt(*type, offset);
  const auto [x, y, z] = PositionOf(offset / type->stride, extent);
  return llvm::formatv(/*Validate=*/false,
                       extent[2] == 1 ? "{0}[{2},{3}]{1}" : "{0}[{2},{3},{4}]{1}", name,
                       PathAt(*type->element, offset % type->stride), x, y, z);
}

const Type* Resource::Image() const {
  const Type* image =
      variable.type->Is(Op::OpTypeSampledImage) ? variable.type->element : variable.type;
  return image->Is(Op::OpTypeImage) ? image : nullptr;
}

Resource::Level Resource::LevelAt(uint32_t level) const {
  Level at = {extent, 0};
  for (; level > 0; --level) {
    at.first += uint64_t{at.extent[0]} * at.extent[1] * at.extent[2];
    for (size_t axis = 0; axis < DimensionsOf(Image()->image); ++axis) {
      at.extent[axis] = std::max(at.extent[axis] / 2, 1U);
    }
  }
  return at;
}

uint32_t Resource::MostLevels() const {
  const spirv::ImageTraits& image = Image()->image;
  if (image.storage || image.multisampled || image.dim == spv::Dim::Buffer) return 1;
  return std::bit_width(*std::max_element(extent.begin(), extent.begin() + DimensionsOf(image)));
}

// Integers have no average, so they take the first of their texels.
void Resource::ComputeLevels(uint32_t first) {
  const Type& scalar = *Image()->element;
  const uint64_t components = type->element->scalars;
  const size_t dimensions = DimensionsOf(Image()->image);
  const uint32_t sources = scalar.Is(Op::OpTypeFloat) ? 1U << dimensions : 1;
  for (uint32_t level = first; level < levels; ++level) {
    const Level from = LevelAt(level - 1), to = LevelAt(level);
    const uint64_t count = (LevelAt(level + 1).first - to.first) * components;
    for (uint64_t i = 0; i < count; ++i) {
      uint64_t bits = 0;
      double sum = 0;
      for (uint32_t corner = 0; corner < sources; ++corner) {
        Extent at = PositionOf(i / components, to.extent);
        for (size_t axis = 0; axis < dimensions; ++axis) {
          at[axis] = std::min(2 * at[axis] + (corner >> axis & 1), from.extent[axis] - 1);
        }
        const uint64_t texel = (uint64_t{at[2]} * from.extent[1] + at[1]) * from.extent[0] + at[0];
        bits = Read(Contents().Scalar((from.first + texel) * components + i % components));
        if (sources > 1) sum += spirv::FloatValue(bits, scalar.width);
      }
      if (sources > 1) bits = spirv::FloatBits(sum / sources, scalar.width);
      Write(Contents().Scalar(to.first * components + i), bits);
    }
  }
}

size_t DimensionsOf(const spirv::ImageTraits& image) {
  if (image.dim == spv::Dim::Dim1D || image.dim == spv::Dim::Buffer) return 1;
  return image.dim == spv::Dim::Dim3D ? 3 : 2;
}

std::optional<Place> OpenEnd(Place place) {
  while (!place.type->members.empty()) place = place.Part(place.type->members.size() - 1);
  if (!place.type->Is(Op::OpTypeRuntimeArray)) return std::nullopt;
  return place;
}

uint64_t CountScalars(const Place& place, uint64_t bytes) {
  const std::optional<Place> end = OpenEnd(place);
  if (!end || bytes < end->offset) return place.type->scalars;
  return place.type->scalars +
         (bytes - end->offset) / end->type->stride * end->type->element->scalars;
}

uint64_t SizeWith(const Type& type, uint64_t elements) {
  const std::optional<Place> end = OpenEnd({&type});
  return end ? end->offset + elements * end->type->stride : type.size;
}

std::string PathAt(const Type& type, uint64_t offset) {
  std::string path;
  for (const Type* part = &type; part->IsComposite() && !part->Is(Op::OpTypeMatrix);) {
    if (part->Is(Op::OpTypeStruct)) {
      const auto member = llvm::find_if(part->members, [&](const spirv::Member& it) {
        return offset >= it.offset && (offset - it.offset < it.type->size || OpenEnd({it.type}));
      });
      if (member == part->members.end()) break;
      if (!member->name.empty()) path += "." + member->name;
      offset -= member->offset;
      part = member->type;
      continue;
    }
    const uint64_t index = offset / part->stride;
    path += part->Is(Op::OpTypeVector) && index < 4 ? std::string{'.', "xyzw"[index]}
                                                    : "[" + std::to_string(index) + "]";
    offset %= part->stride;
    part = part->element;
  }
  return path;
}

}  // namespace weft
