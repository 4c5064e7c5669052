// Images, kept simple: one level and one sample, with each component as wide as the shader sees it.
// Every sampler takes the nearest texel, clamps to the edge, and compares with "less or equal".

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "pipeline/execute/sim/machine.h"

namespace weft::sim {
namespace {

using Position = std::array<int64_t, 3>;
using Point = std::array<double, 3>;
using Texel = std::array<Cell, 4>;

// Where a direction meets a cube: two normalized coordinates, and the face.
Point OnFace(const Point& direction) {
  const auto [x, y, z] = direction;
  const auto face = [](double s, double t, double major, int first) -> Point {
    return {(s / std::abs(major) + 1) / 2, (t / std::abs(major) + 1) / 2,
            first + (major < 0 ? 1.0 : 0.0)};
  };
  if (std::abs(z) >= std::max(std::abs(x), std::abs(y))) return face(z < 0 ? -x : x, -y, z, 4);
  if (std::abs(y) >= std::abs(x)) return face(x, y < 0 ? -z : z, y, 2);
  return face(x < 0 ? z : -z, -y, x, 0);
}

class Image {
 public:
  // `object` is that of the image, whose type is `type`.
  Image(const Step& step, uint64_t object, const Type& type)
      : step_(step),
        type_(type.Is(Op::OpTypeSampledImage) ? *type.element : type),
        object_(object < step.machine.objects.size() ? object : 0),
        resource_(step.machine.objects[object_].resource) {
    if (resource_ && !resource_->type->Is(Op::OpTypeRuntimeArray)) resource_ = nullptr;
  }

  size_t Dimensions() const {
    const spv::Dim dim = type_.image.dim;
    return dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer ? 1 : dim == spv::Dim::Dim3D ? 3 : 2;
  }
  bool IsCube() const { return type_.image.dim == spv::Dim::Cube; }
  bool HasLayers() const { return type_.image.arrayed || IsCube(); }
  int64_t Extent(size_t axis) const { return resource_ && axis < 3 ? resource_->extent[axis] : 1; }

  // The integer coordinates in an operand, plus any offset among the image operands at `mask`.
  Position Coordinates(size_t operand, size_t mask) const {
    const Row row = step_.Operand(operand);
    Position position = Offset(mask);
    for (size_t i = 0; i < std::min<size_t>({Dimensions() + HasLayers(), row.size(), 3}); ++i) {
      step_.machine.RequireDefined(row[i], step_.at, step_.thread, "indexes with");
      position[i] += llvm::SignExtend64<32>(row.Unsigned(i));
    }
    return position;
  }

  // The texel that holds a normalized point, once that is moved by `shift` texels.
  Position Nearest(size_t mask, Point shift = {}) const {
    const Row row = step_.Operand(1);
    Point point = {row.Float(0), row.Float(1), row.Float(2)};
    if (IsCube()) {
      point = OnFace(point);
      if (type_.image.arrayed) point[2] += 6 * std::nearbyint(row.Float(3));
    }
    Position position = Offset(mask);
    for (size_t i = 0; i < std::min<size_t>(Dimensions() + HasLayers(), 3); ++i) {
      const auto extent = static_cast<double>(Extent(i));
      const double at =
          i < Dimensions() ? std::floor(point[i] * extent + shift[i]) : std::nearbyint(point[i]);
      position[i] = static_cast<int64_t>(
          std::fmin(std::fmax(at + static_cast<double>(position[i]), 0), extent - 1));
    }
    return position;
  }

  Cell Pointer(const Position& position) const {
    uint64_t index = 0;
    for (const size_t axis : {2, 1, 0}) {
      if (!resource_ || position[axis] < 0 || position[axis] >= Extent(axis))
        return PointerTo(object_, kOutOfBounds);
      index = index * Extent(axis) + position[axis];
    }
    return PointerTo(object_, index * resource_->type->stride);
  }

  // The components that the format lacks read as 0, 0 and 1.
  Texel Read(const Position& position) const {
    Texel texel = {};
    const Type& scalar = *type_.element;
    texel[3].bits = scalar.Is(Op::OpTypeFloat) ? spirv::FloatBits(1, scalar.width) : 1;
    Load(step_, Pointer(position), TexelType(), Cells(texel).first(TexelType().scalars));
    return texel;
  }

  void Write(const Position& position, Cells texel) const {
    Store(step_, Pointer(position), TexelType(),
          texel.first(std::min<size_t>(texel.size(), TexelType().scalars)));
  }

 private:
  const Type& TexelType() const { return resource_ ? *resource_->type->element : *type_.element; }

  Position Offset(size_t mask_index) const {
    using enum spv::ImageOperandsMask;
    const uint32_t mask = step_.Word(mask_index);
    const auto has = [&](spv::ImageOperandsMask bits) { return (mask & spirv::Word(bits)) != 0; };
    Position offset = {};
    if (!has(ConstOffset | spv::ImageOperandsMask::Offset)) return offset;
    const Row row = step_.Operand(mask_index + 1 + has(Bias) + has(Lod) + 2 * has(Grad));
    for (size_t i = 0; i < std::min<size_t>(row.size(), 3); ++i)
      offset[i] = llvm::SignExtend64<32>(row.Signed(i));
    return offset;
  }

  const Step& step_;
  const Type& type_;
  uint64_t object_;
  const Resource* resource_;
};

Cell Compare(const Step& step, const Cell& depth) {
  const bool passes = step.Operand(2).Float(0) <= spirv::FloatValue(depth.bits, 32);
  return {spirv::FloatBits(passes ? 1 : 0, 32)};
}

Texel Gather(const Step& step, const Image& image, bool compares) {
  constexpr Point kCorners[] = {{-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}};
  const bool has_offsets = (step.Word(3) & spirv::Word(spv::ImageOperandsMask::ConstOffsets)) != 0;
  const Row offsets = step.Operand(step.at.operands.size() - 1);
  Texel gathered;
  for (size_t i = 0; i < gathered.size(); ++i) {
    Point shift = kCorners[has_offsets ? 3 : i];
    for (size_t axis = 0; has_offsets && axis < 2; ++axis) {
      shift[axis] += static_cast<int32_t>(offsets.Unsigned(2 * i + axis));
    }
    const Texel texel = image.Read(image.Nearest(3, shift));
    gathered[i] = compares ? Compare(step, texel[0]) : texel[step.Operand(2).Unsigned(0) % 4];
  }
  return gathered;
}

std::optional<Texel> ReadTexel(const Step& step, const Image& image) {
  switch (step.at.opcode) {
    case Op::OpImageRead:
    case Op::OpImageFetch:
    case Op::OpImageSparseRead:
    case Op::OpImageSparseFetch:
      return image.Read(image.Coordinates(1, 2));
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod:
    case Op::OpImageSparseSampleImplicitLod:
    case Op::OpImageSparseSampleExplicitLod:
      return image.Read(image.Nearest(2));
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleDrefExplicitLod:
    case Op::OpImageSparseSampleDrefImplicitLod:
    case Op::OpImageSparseSampleDrefExplicitLod:
      return Texel{Compare(step, image.Read(image.Nearest(3))[0])};
    case Op::OpImageGather:
    case Op::OpImageSparseGather:
      return Gather(step, image, /*compares=*/false);
    case Op::OpImageDrefGather:
    case Op::OpImageSparseDrefGather:
      return Gather(step, image, /*compares=*/true);
    default:
      return std::nullopt;
  }
}

}  // namespace

bool ExecuteImage(const Step& step) {
  if (step.at.opcode == Op::OpImageSparseTexelsResident) {
    step.Result()[0] = {1, step.Operand(0).Undefined()};
    return true;
  }
  const uint64_t bits = step.Operand(0).Unsigned(0);
  if (step.at.opcode == Op::OpImageTexelPointer) {
    const Image image(step, bits >> 32, *step.TypeAt(0).element);
    step.Result()[0] = image.Pointer(image.Coordinates(1, step.at.operands.size()));
    return true;
  }
  if (!step.TypeAt(0).Is(Op::OpTypeImage) && !step.TypeAt(0).Is(Op::OpTypeSampledImage))
    return false;

  const Image image(step, bits, step.TypeAt(0));
  const Row result = step.Result();
  switch (step.at.opcode) {
    case Op::OpImageWrite:
      image.Write(image.Coordinates(1, 3), step.Operand(2).cells);
      return true;
    case Op::OpImageQuerySize:
    case Op::OpImageQuerySizeLod:
      for (size_t i = 0; i < result.size(); ++i) {
        result[i] = {static_cast<uint64_t>(image.Extent(i)) / (image.IsCube() && i == 2 ? 6 : 1)};
      }
      return true;
    case Op::OpImageQueryLevels:
    case Op::OpImageQuerySamples:
      result[0] = {1};
      return true;
    default:
      break;
  }

  std::optional<Texel> texel = ReadTexel(step, image);
  if (!texel) return false;
  // A sparse result starts with its residency code.
  const bool is_sparse = step.ResultType().Is(Op::OpTypeStruct);
  result[0] = {};
  Row{result.cells.subspan(is_sparse), result.width}.Assign({*texel, result.width});
  return true;
}

}  // namespace weft::sim
