// Images, with one sample and with each component as wide as the shader sees it. Sampling follows
// the formulas of the Vulkan specification exactly, where a device may round; it is isotropic.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <optional>

#include "pipeline/execute/sim/machine.h"
#include "pipeline/maths/maths.h"

namespace weft::sim {
namespace {

using Mask = spv::ImageOperandsMask;
using Position = std::array<int64_t, 3>;
using Point = std::array<double, 3>;
using Texel = std::array<Cell, 4>;

constexpr int kFaces = 6;

// For each face of a cube, the directions of its two coordinates and the one that it faces.
constexpr std::array<Point, 3> kFaceAxes[kFaces] = {
    {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}}, {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
    {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},   {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
    {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},  {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}};

double Dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

int FaceOf(const Point& direction) {
  const auto [x, y, z] = direction;
  if (std::abs(z) >= std::max(std::abs(x), std::abs(y))) return 4 + (z < 0);
  return std::abs(y) >= std::abs(x) ? 2 + (y < 0) : x < 0;
}

// Where a direction meets the plane of a face: two normalized coordinates, and the face.
Point OnFace(const Point& direction, int face) {
  const auto& [s, t, out] = kFaceAxes[face];
  const double distance = Dot(direction, out);
  return {(Dot(direction, s) / distance + 1) / 2, (Dot(direction, t) / distance + 1) / 2,
          static_cast<double>(face)};
}

// Rounds down; what is too large or no number gives some integer.
int64_t Floor(double value) {
  constexpr double kLimit = 1LL << 40;
  return static_cast<int64_t>(std::floor(std::fmin(std::fmax(value, -kLimit), kLimit)));
}

Point PointOf(const Row& row) { return {row.Float(0), row.Float(1), row.Float(2)}; }

// Only its resource knows the texels of a kernel's image.
const Type& TypeOf(const Step& step, uint64_t handle, const Type& type) {
  const Resource* resource =
      ObjectOf(step.machine, PointerTo(static_cast<uint32_t>(handle))).resource;
  if (step.machine.is_kernel && resource && resource->Image()) return *resource->Image();
  return type.Is(Op::OpTypeSampledImage) ? *type.element : type;
}

// A kernel may take an image's texels as halves or as narrow integers.
Texel Resize(Texel texel, const Type& scalar, uint32_t from, uint32_t to) {
  for (Cell& cell : texel) {
    if (from == to || from == 0 || to == 0) break;
    cell.bits = scalar.Is(Op::OpTypeFloat)
                    ? spirv::FloatBits(spirv::FloatValue(cell.bits, from), to)
                : scalar.is_signed ? llvm::SignExtend64(cell.bits, from) & llvm::maxUIntN(to)
                                   : cell.bits & llvm::maxUIntN(to);
  }
  return texel;
}

// An image as one instruction uses it.
class Image {
 public:
  // `handle` has the type `type`. The instruction's image operands start at `mask`.
  Image(const Step& step, uint64_t handle, const Type& type, size_t mask)
      : step_(step),
        type_(TypeOf(step, handle, type)),
        object_(PointerTo(static_cast<uint32_t>(handle))),
        resource_(ObjectOf(step.machine, object_).resource),
        mask_(mask) {
    if (resource_ && !resource_->Image()) resource_ = nullptr;
    const Resource* sampler = handle >> 32 ? ObjectOf(step.machine, {handle}).resource : resource_;
    if (sampler) sampler_ = sampler->sampler;
    if (!type_.element->Is(Op::OpTypeFloat))
      sampler_.filter = sampler_.mip_filter = Sampler::Filter::kNearest;
  }

  size_t Dimensions() const { return DimensionsOf(type_.image); }
  bool IsCube() const { return type_.image.dim == spv::Dim::Cube; }
  size_t Axes() const {
    return std::min<size_t>(Dimensions() + (type_.image.arrayed || IsCube()), 3);
  }
  uint32_t Levels() const { return resource_ ? resource_->levels : 1; }
  // An image that was given one level has it at every number.
  Resource::Level Level(uint64_t level) const {
    if (!resource_) return {{1, 1, 1}, 0};
    if (Levels() > 1 && level >= Levels()) return {};
    return resource_->LevelAt(Levels() > 1 ? level : 0);
  }

  // Marked as out of bounds outside the image.
  Cell Pointer(const Position& position, const Resource::Level& level) const {
    uint64_t index = 0;
    for (const size_t axis : {2, 1, 0}) {
      if (!resource_ || position[axis] < 0 || position[axis] >= level.extent[axis])
        return {object_.bits | kOutOfBounds};
      index = index * level.extent[axis] + position[axis];
    }
    return {object_.bits | (level.first + index) * resource_->type->stride};
  }

  // The texel at the instruction's integer coordinates.
  Cell Pointer(size_t coordinates = 1) const {
    const Row row = step_.Operand(coordinates);
    Position position = Offset();
    for (size_t i = 0; i < std::min(Axes(), row.size()); ++i) {
      step_.machine.RequireDefined(row[i], step_.at, step_.thread, "indexes with");
      position[i] += llvm::SignExtend64<32>(row.Unsigned(i));
    }
    const std::optional<size_t> lod = Find(Mask::Lod);
    return Pointer(position, Level(lod ? step_.Operand(*lod).Unsigned(0) : 0));
  }

  // The components that the format lacks read as 0, 0 and 1.
  Texel Read(const Cell& pointer) const {
    Texel texel = {};
    const Type& scalar = *type_.element;
    texel[3].bits = scalar.Is(Op::OpTypeFloat) ? spirv::FloatBits(1, scalar.width) : 1;
    Load(step_, pointer, TexelType(), Cells(texel).first(TexelType().scalars));
    return texel;
  }

  void Write(const Row& value) const {
    Texel texel;
    Row{texel, value.width}.Assign(value);
    texel = Resize(texel, *type_.element, value.width, type_.element->width);
    Store(step_, Pointer(), TexelType(),
          Cells(texel).first(std::min<size_t>(value.size(), TexelType().scalars)));
  }

  // As OpenCL numbers them.
  uint32_t ChannelType() const {
    using enum spv::ImageChannelDataType;
    const Type& scalar = *type_.element;
    return spirv::Word(scalar.Is(Op::OpTypeFloat) ? Float
                       : scalar.is_signed         ? SignedInt32
                                                  : UnsignedInt32);
  }
  uint32_t ChannelOrder() const {
    return spirv::Word(TexelType().scalars == 1 ? spv::ImageChannelOrder::Depth
                                                : spv::ImageChannelOrder::RGBA);
  }

  // The level that the instruction asks for, which may lie outside the image's; or nothing if that
  // takes lanes which are not active.
  std::optional<double> Lod() const {
    double lod = 0;
    if (const auto given = Find(Mask::Lod)) {
      lod = step_.Operand(*given).Float(0);
    } else if (const auto gradients = Find(Mask::Grad)) {
      lod = LodOf(PointOf(step_.Operand(*gradients)), PointOf(step_.Operand(*gradients + 1)));
    } else {
      std::array<Point, 3> quad;
      for (uint32_t corner = 0; corner < quad.size(); ++corner) {
        Thread* other = FindLane(*step_.machine.active, step_.thread.lane / 4 * 4 + corner);
        if (!other) return std::nullopt;
        quad[corner] = PointOf(Step{step_.machine, *other, step_.at}.Operand(1));
        for (size_t i = 0; corner != 0 && i < 3; ++i) quad[corner][i] -= quad[0][i];
      }
      lod = LodOf(quad[1], quad[2]);
    }
    if (const auto bias = Find(Mask::Bias)) lod += step_.Operand(*bias).Float(0);
    if (const auto least = Find(Mask::MinLod)) lod = std::fmax(lod, step_.Operand(*least).Float(0));
    return lod;
  }

  // The level that is read, with a fraction if the next is mixed in.
  double LevelFor(double lod) const {
    const double level = std::fmin(std::fmax(lod, 0), Levels() - 1);
    return sampler_.mip_filter == Sampler::Filter::kLinear ? level : std::ceil(level + 0.5) - 1;
  }

  Texel Sample(bool compares) const {
    const std::optional<double> lod = Levels() == 1 ? 0 : Lod();
    const double level = LevelFor(lod.value_or(0)), fraction = level - std::floor(level);
    Taps taps;
    AddTaps(taps, Level(Floor(level)), 1 - fraction, compares);
    if (fraction != 0) AddTaps(taps, Level(Floor(level) + 1), fraction, compares);

    Texel mixed = taps.front().first;
    const uint32_t width = type_.element->width;
    for (size_t i = 0; i < mixed.size() && taps.size() > 1; ++i) {
      double sum = 0;
      for (const auto& [texel, weight] : taps)
        sum += weight * spirv::FloatValue(texel[i].bits, width);
      mixed[i].bits = spirv::FloatBits(sum, width);
    }
    return Tainted(mixed, lod ? 0 : step_.at.result);
  }

  Texel Gather(bool compares) const {
    constexpr Position kCorners[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const std::optional<size_t> offsets = Find(Mask::ConstOffsets);
    const Point point = InTexels(Level(0), /*shift=*/-0.5);
    Texel gathered;
    for (size_t i = 0; i < gathered.size(); ++i) {
      Position position = {Floor(point[0]), Floor(point[1]), Floor(point[2])};
      for (size_t axis = 0; axis < 2; ++axis) {
        position[axis] += offsets
                              ? static_cast<int32_t>(step_.Operand(*offsets).Unsigned(2 * i + axis))
                              : kCorners[i][axis];
      }
      const Texel texel = Tap(position, Level(0), compares, /*crosses_faces=*/true);
      gathered[i] = texel[compares ? 0 : step_.Operand(2).Unsigned(0) % 4];
    }
    return Tainted(gathered, 0);
  }

 private:
  using Taps = llvm::SmallVector<std::pair<Texel, double>, 8>;  // with their weights

  const Type& TexelType() const { return resource_ ? *resource_->type->element : *type_.element; }

  // The operand for a bit of the mask. They come in the order of the bits, and Grad has two.
  std::optional<size_t> Find(Mask bit) const {
    const uint32_t mask = step_.Word(mask_), before = mask & (spirv::Word(bit) - 1);
    if ((mask & spirv::Word(bit)) == 0) return std::nullopt;
    return mask_ + 1 + std::popcount(before) + ((before & spirv::Word(Mask::Grad)) != 0);
  }

  Position Offset() const {
    Position offset = {};
    std::optional<size_t> operand = Find(Mask::ConstOffset);
    if (!operand) operand = Find(Mask::Offset);
    if (!operand) return offset;
    const Row row = step_.Operand(*operand);
    for (size_t i = 0; i < std::min<size_t>(row.size(), 3); ++i)
      offset[i] = llvm::SignExtend64<32>(row.Signed(i));
    return offset;
  }

  // What is sampled at an undefined place is undefined.
  Texel Tainted(Texel texel, uint32_t undefined) const {
    undefined = std::max(undefined, step_.Operand(1).Undefined());
    for (size_t i = 2; i < step_.at.operands.size(); ++i) {
      if (i != mask_) undefined = std::max(undefined, step_.Operand(i).Undefined());
    }
    for (Cell& cell : texel) cell.undefined = undefined;
    return texel;
  }

  double LodOf(const Point& along_x, const Point& along_y) const {
    const Point here = PointOf(step_.Operand(1));
    double most = 0;
    for (Point change : {along_x, along_y}) {
      if (IsCube()) {
        const auto& [s, t, out] = kFaceAxes[FaceOf(here)];
        const double distance = Dot(here, out);
        const auto slope = [&, &out = out](const Point& axis) {
          return (Dot(change, axis) - Dot(here, axis) * Dot(change, out) / distance) / distance / 2;
        };
        change = {slope(s), slope(t), 0};
      }
      for (size_t i = 0; i < 3; ++i)
        change[i] = i < Dimensions() ? change[i] * Level(0).extent[i] : 0;
      most = std::max(most, Dot(change, change));
    }
    return maths::Log2(most) / 2;
  }

  // The instruction's normalized coordinates in texels, with its offset, and then the layer.
  Point InTexels(const Resource::Level& level, double shift) const {
    const Row row = step_.Operand(1);
    Point point = PointOf(row);
    const spirv::Definitions& definitions = step_.machine.definitions;
    if (definitions.Scalar(definitions.TypeOf(step_.Word(1))).opcode == Op::OpTypeInt) {
      for (size_t i = 0; i < point.size(); ++i) point[i] = static_cast<double>(row.Signed(i));
    }
    if (IsCube()) {
      point = OnFace(point, FaceOf(point));
      const uint32_t cubes = std::max(level.extent[2] / kFaces, 1U);
      if (type_.image.arrayed)
        point[2] += kFaces * std::fmin(std::fmax(std::nearbyint(row.Float(3)), 0), cubes - 1);
    }
    const Position offset = Offset();
    for (size_t i = 0; i < point.size(); ++i) {
      const double extent = level.extent[i];
      point[i] = i < Dimensions() ? point[i] * (sampler_.normalized ? extent : 1) +
                                        static_cast<double>(offset[i]) + shift
                 : i < Axes()     ? std::fmin(std::fmax(std::nearbyint(point[i]), 0), extent - 1)
                                  : 0;
    }
    return point;
  }

  void AddTaps(Taps& taps, const Resource::Level& level, double weight, bool compares) const {
    const bool is_linear = sampler_.filter == Sampler::Filter::kLinear;
    const Point point = InTexels(level, is_linear ? -0.5 : 0);
    for (uint32_t corner = 0; corner < (is_linear ? 1U << Dimensions() : 1); ++corner) {
      Position position = {Floor(point[0]), Floor(point[1]), Floor(point[2])};
      double share = weight;
      for (size_t i = 0; is_linear && i < Dimensions(); ++i) {
        const double fraction = point[i] - std::floor(point[i]);
        position[i] += corner >> i & 1;
        share *= corner >> i & 1 ? fraction : 1 - fraction;
      }
      if (share != 0 || corner == 0)
        taps.emplace_back(Tap(position, level, compares, /*crosses_faces=*/is_linear), share);
    }
  }

  // Beyond an edge of a cube's face lies the next face.
  static void CrossFaces(Position& position, int64_t side) {
    if (std::min(position[0], position[1]) >= 0 && std::max(position[0], position[1]) < side)
      return;
    const auto& [s, t, out] = kFaceAxes[position[2] % kFaces];
    const auto extent = static_cast<double>(side);
    const auto centred = [&](int64_t at) { return static_cast<double>(2 * at + 1) / extent - 1; };
    Point direction = out;
    for (size_t i = 0; i < direction.size(); ++i)
      direction[i] += centred(position[0]) * s[i] + centred(position[1]) * t[i];
    const int face = FaceOf(direction);
    const Point point = OnFace(direction, face);
    position = {Floor(point[0] * extent), Floor(point[1] * extent),
                position[2] / kFaces * kFaces + face};
  }

  // Brings a position into the image. Returns false if it is on the border.
  bool Wrap(Position& position, const Resource::Level& level) const {
    const Sampler::Address address = IsCube() ? Sampler::Address::kClamp : sampler_.address;
    for (size_t i = 0; i < position.size(); ++i) {
      const int64_t extent = level.extent[i];
      int64_t& at = position[i];
      if (i >= Dimensions() || address == Sampler::Address::kClamp) {
        at = std::clamp<int64_t>(at, 0, extent - 1);
      } else if (address == Sampler::Address::kWrap) {
        at = llvm::mod(at, extent);
      } else if (address == Sampler::Address::kMirror) {
        at = llvm::mod(at, 2 * extent);
        at = std::min(at, 2 * extent - 1 - at);
      } else if (at < 0 || at >= extent) {
        return false;
      }
    }
    return true;
  }

  Texel Tap(Position position, const Resource::Level& level, bool compares,
            bool crosses_faces) const {
    if (IsCube() && crosses_faces) CrossFaces(position, level.extent[0]);
    const Texel texel = Wrap(position, level) ? Read(Pointer(position, level)) : Texel();
    if (!compares) return texel;
    // Vulkan's numbers for comparisons are masks of the outcomes that pass.
    const double reference = step_.Operand(2).Float(0),
                 depth = spirv::FloatValue(texel[0].bits, 32);
    const int outcome = (reference < depth) | (reference == depth) << 1 | (reference > depth) << 2;
    const auto passing =
        static_cast<int>(sampler_.comparison.value_or(Sampler::Comparison::kLessEqual));
    return {Cell{spirv::FloatBits((outcome & passing) != 0 ? 1 : 0, 32)}};
  }

  const Step& step_;
  const Type& type_;
  Cell object_;  // a pointer to it
  const Resource* resource_;
  size_t mask_;
  Sampler sampler_;
};

std::optional<Texel> ReadTexel(const Step& step) {
  const auto image = [&](size_t mask) {
    return Image(step, step.Operand(0).Unsigned(0), step.TypeAt(0), mask);
  };
  switch (step.at.opcode) {
    case Op::OpImageRead:
    case Op::OpImageFetch:
    case Op::OpImageSparseRead:
    case Op::OpImageSparseFetch:
      return image(2).Read(image(2).Pointer());
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSparseSampleImplicitLod:
    case Op::OpImageSparseSampleExplicitLod:
      return image(2).Sample(/*compares=*/false);
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleDrefExplicitLod:
    case Op::OpImageSparseSampleDrefImplicitLod:
    case Op::OpImageSparseSampleDrefExplicitLod:
      return image(3).Sample(/*compares=*/true);
    case Op::OpImageGather:
    case Op::OpImageSparseGather:
      return image(3).Gather(/*compares=*/false);
    case Op::OpImageDrefGather:
    case Op::OpImageSparseDrefGather:
      return image(3).Gather(/*compares=*/true);
    default:
      return std::nullopt;
  }
}

bool Query(const Step& step, const Image& image) {
  const Row result = step.Result();
  switch (step.at.opcode) {
    case Op::OpImageQuerySize:
    case Op::OpImageQuerySizeLod: {
      const bool has_level = step.at.opcode == Op::OpImageQuerySizeLod;
      const Resource::Level level = image.Level(has_level ? step.Operand(1).Unsigned(0) : 0);
      for (size_t i = 0; i < std::min<size_t>(result.size(), 3); ++i) {
        result[i] = {level.extent[i] / (image.IsCube() && i == 2 ? kFaces : 1U),
                     level.extent[i] == 0 ? step.at.result : 0};
      }
      return true;
    }
    case Op::OpImageQueryLevels:
      result[0] = {image.Levels()};
      return true;
    case Op::OpImageQueryFormat:
      result[0] = {image.ChannelType()};
      return true;
    case Op::OpImageQueryOrder:
      result[0] = {image.ChannelOrder()};
      return true;
    case Op::OpImageQuerySamples:
      result[0] = {1};
      return true;
    case Op::OpImageQueryLod: {
      const std::optional<double> lod = image.Lod();
      result[0] = result[1] = {.undefined = lod ? step.Operand(1).Undefined() : step.at.result};
      result.SetFloat(0, image.LevelFor(lod.value_or(0)));
      result.SetFloat(1, lod.value_or(0));
      return true;
    }
    default:
      return false;
  }
}

}  // namespace

bool ExecuteImage(const Step& step) {
  if (step.at.opcode == Op::OpImageSparseTexelsResident) {
    step.Result()[0] = {1, step.Operand(0).Undefined()};
    return true;
  }
  const size_t no_mask = step.at.operands.size();
  if (step.at.opcode == Op::OpUntypedImageTexelPointerEXT) {
    const Type& type = step.machine.types[step.Word(0)];
    step.Result()[0] = Image(step, step.Operand(1).Unsigned(0) >> 32, type, no_mask).Pointer(2);
    return true;
  }
  const uint64_t handle = step.Operand(0).Unsigned(0);
  if (step.at.opcode == Op::OpImageTexelPointer) {
    step.Result()[0] = Image(step, handle >> 32, *step.TypeAt(0).element, no_mask).Pointer();
    return true;
  }
  if (!step.TypeAt(0).Is(Op::OpTypeImage) && !step.TypeAt(0).Is(Op::OpTypeSampledImage))
    return false;
  if (step.at.opcode == Op::OpImageWrite) {
    Image(step, handle, step.TypeAt(0), 3).Write(step.Operand(2));
    return true;
  }

  std::optional<Texel> texel = ReadTexel(step);
  if (!texel) return Query(step, Image(step, handle, step.TypeAt(0), no_mask));
  // A sparse result starts with its residency code.
  const bool is_sparse = step.ResultType().Is(Op::OpTypeStruct);
  const Row result = step.Result();
  if (step.machine.is_kernel) {
    const Type& scalar = *TypeOf(step, handle, step.TypeAt(0)).element;
    texel = Resize(*texel, scalar, scalar.width, result.width);
  }
  result[0] = {};
  Row{result.cells.subspan(is_sparse), result.width}.Assign({*texel, result.width});
  return true;
}

}  // namespace weft::sim
