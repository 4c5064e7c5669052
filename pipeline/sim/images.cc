// Images, kept simple: one level and one sample, with each component as wide as the shader sees it.
// Every sampler takes the nearest texel, clamps to the edge, and compares with "less or equal".

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "pipeline/sim/machine.h"

namespace weft::sim {
namespace {

using Position = std::array<int64_t, 3>;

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
  int64_t Extent(size_t axis) const { return resource_ && axis < 3 ? resource_->extent[axis] : 1; }

  // The integer coordinates in an operand, plus any offset among the image operands at `mask`.
  Position Coordinates(size_t operand, size_t mask) const {
    const Row row = step_.Operand(operand);
    Position position = Offset(mask);
    for (size_t i = 0;
         i < std::min<size_t>({Dimensions() + (type_.image.arrayed || IsCube()), row.size(), 3});
         ++i) {
      step_.machine.RequireDefined(row[i], step_.at, step_.thread, "indexes with");
      position[i] += llvm::SignExtend64<32>(row.Unsigned(i));
    }
    return position;
  }

  // The texel that holds a normalized point, once that is moved by `shift` texels.
  Position Nearest(size_t mask, std::array<double, 3> shift = {}) const {
    const Row row = step_.Operand(1);
    Position position = Offset(mask);
    for (size_t i = 0; i < std::min<size_t>(Dimensions() + type_.image.arrayed, 3); ++i) {
      const auto extent = static_cast<double>(Extent(i));
      const double at = i < Dimensions() ? std::floor(row.Float(i) * extent + shift[i])
                                         : std::nearbyint(row.Float(i));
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
  std::array<Cell, 4> Read(const Position& position) const {
    std::array<Cell, 4> texel = {};
    const Type& scalar = *type_.element;
    texel[3].bits = scalar.Is(Op::OpTypeFloat) ? spirv::FloatBits(1, scalar.width) : 1;
    Load(step_, Pointer(position), Texel(), Cells(texel).first(Texel().scalars));
    return texel;
  }

  void Write(const Position& position, Cells texel) const {
    Store(step_, Pointer(position), Texel(),
          texel.first(std::min<size_t>(texel.size(), Texel().scalars)));
  }

 private:
  const Type& Texel() const { return resource_ ? *resource_->type->element : *type_.element; }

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

void Gather(const Step& step, const Image& image) {
  constexpr std::array<double, 3> kCorners[] = {{-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}};
  const bool compares = step.at.opcode == Op::OpImageDrefGather;
  for (size_t i = 0; i < 4; ++i) {
    const std::array<Cell, 4> texel = image.Read(image.Nearest(3, kCorners[i]));
    step.Result()[i] = compares ? Compare(step, texel[0]) : texel[step.Operand(2).Unsigned(0) % 4];
  }
}

bool Sample(const Step& step, const Image& image) {
  if (image.IsCube()) return false;
  switch (step.at.opcode) {
    case Op::OpImageSampleImplicitLod:
    case Op::OpImageSampleExplicitLod: {
      std::array<Cell, 4> texel = image.Read(image.Nearest(2));
      step.Result().Assign({texel, 32});
      return true;
    }
    case Op::OpImageSampleDrefImplicitLod:
    case Op::OpImageSampleDrefExplicitLod:
      step.Result()[0] = Compare(step, image.Read(image.Nearest(3))[0]);
      return true;
    case Op::OpImageGather:
    case Op::OpImageDrefGather:
      if (step.Word(3) & spirv::Word(spv::ImageOperandsMask::ConstOffsets)) return false;
      Gather(step, image);
      return true;
    default:
      return false;
  }
}

}  // namespace

bool ExecuteImage(const Step& step) {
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
    case Op::OpImageRead:
    case Op::OpImageFetch: {
      std::array<Cell, 4> texel = image.Read(image.Coordinates(1, 2));
      result.Assign({texel, result.width});
      return true;
    }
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
      return Sample(step, image);
  }
}

}  // namespace weft::sim
