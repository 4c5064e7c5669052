// A job's images and a pixel shader's outputs as pictures.

#include <algorithm>
#include <cmath>
#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/spirv/scalars.h"

namespace weft {
namespace {

using llvm::formatv;
using spirv::Place;
using spirv::VariableKind;
using spv::Op;

constexpr uint32_t kChannels = 4;
constexpr uint32_t kCubeFaces = 6;

template <typename... Arguments>
llvm::Error Failure(const char* format, const Arguments&... arguments) {
  return llvm::createStringError(formatv(format, arguments...).str());
}

uint64_t ChannelsOf(const Resource& resource) { return resource.type->element->scalars; }

// What a picture that has `white` holds for a scalar, before rounding.
double SampleOf(const Resource& resource, const Place& scalar, double white) {
  const uint64_t bits = resource.Read(scalar);
  const spirv::Type& type = *scalar.type;
  const double value = type.Is(Op::OpTypeFloat) ? spirv::FloatValue(bits, type.width) * white
                       : type.is_signed ? static_cast<double>(llvm::SignExtend64(bits, type.width))
                                        : static_cast<double>(bits);
  return std::fmin(std::fmax(value, 0), white);
}

// The position across the rectangle, as (u, v, 0, 1).
void FillWithCoordinates(Resource& input) {
  for (uint32_t corner = 0; corner < Rectangle::kCorners; ++corner) {
    const uint32_t coordinates[kChannels] = {corner % 2, corner / 2, 0, 1};
    for (uint64_t i = 0; i < ChannelsOf(input); ++i) {
      const Place scalar = input.Contents().Part(corner).Scalar(i);
      if (!scalar.type->Is(Op::OpTypeFloat)) continue;
      input.Write(scalar, spirv::FloatBits(coordinates[i % kChannels], scalar.type->width));
    }
  }
}

}  // namespace

llvm::Error Job::Cover(const Rectangle& rectangle) {
  if (!entry_point || entry_point->model != spv::ExecutionModel::Fragment)
    return Failure("only a pixel shader runs over pixels");
  const auto& [width, height, only] = rectangle;
  if (only && ((*only)[0] >= width || (*only)[1] >= height))
    return Failure("pixel ({0},{1}) is outside {2}x{3}", (*only)[0], (*only)[1], width, height);
  pixels = rectangle;
  const spirv::Annotations annotations(module);
  for (Resource& resource : resources) {
    const spirv::Variable& variable = resource.variable;
    if (variable.kind == VariableKind::kOutput) {
      if (!only) resource.extent = {width, height, 1};
      const uint64_t size =
          SizeWith(*resource.type, uint64_t{resource.extent[0]} * resource.extent[1]);
      if (size > kMaxResourceBytes)
        return Failure("{0} would be larger than 256 MB", resource.name);
      resource.bytes->assign(size, 0);
    } else if (variable.kind == VariableKind::kInput &&
               (!variable.built_in || variable.built_in == spv::BuiltIn::FragCoord)) {
      resource.bytes->assign(SizeWith(*resource.type, Rectangle::kCorners), 0);
      if (!annotations.Find(variable.id, spv::Decoration::Flat)) FillWithCoordinates(resource);
    }
  }
  return llvm::Error::success();
}

llvm::Error Job::SpreadToCorners(Resource& input) const {
  std::vector<uint8_t>& bytes = *input.bytes;
  const uint64_t size = input.type->stride;
  const bool is_flat = spirv::Annotations(module).Find(input.variable.id, spv::Decoration::Flat) ||
                       !input.Contents().Scalar(0).type->Is(Op::OpTypeFloat);
  if (bytes.size() == size) {
    bytes.resize(Rectangle::kCorners * size);
    for (size_t i = size; i < bytes.size(); ++i) bytes[i] = bytes[i - size];
  } else if (is_flat) {
    return Failure("{0} is not interpolated, so it takes {1} values", input.name,
                   ChannelsOf(input));
  } else if (bytes.size() != Rectangle::kCorners * size) {
    return Failure("{0} takes {1} values, or {2} for the four corners", input.name,
                   ChannelsOf(input), Rectangle::kCorners * ChannelsOf(input));
  }
  return llvm::Error::success();
}

bool Job::IsPicture(const Resource& resource) const {
  if (const spirv::Type* image = resource.Image()) return DimensionsOf(image->image) > 1;
  return pixels && resource.variable.kind == VariableKind::kOutput &&
         ChannelsOf(resource) <= kChannels;
}

std::string Job::NameChannel(const Resource& picture, uint64_t scalar) const {
  constexpr char kNames[kChannels][6] = {"red", "green", "blue", "alpha"};
  const uint64_t pixel = scalar / ChannelsOf(picture);
  std::array<uint64_t, 2> at = {pixel % picture.extent[0], pixel / picture.extent[0]};
  if (!picture.Image() && pixels->only) at = {(*pixels->only)[0], (*pixels->only)[1]};
  return formatv("the {0} of pixel ({1},{2})",
                 llvm::StringRef(kNames[scalar % ChannelsOf(picture)]), at[0], at[1]);
}

llvm::Error Job::SetPicture(llvm::StringRef name, const Picture& picture) {
  llvm::Expected<Target> target = Find(name, Use::kFill);
  if (!target) return target.takeError();
  Resource& image = *target->resource;
  if (!image.Image() || !IsPicture(image)) return Failure("{0} is no image of pixels", name);

  // What has layers takes a column of squares apart.
  const spirv::ImageTraits& traits = image.Image()->image;
  const bool has_layers = traits.arrayed || traits.dim != spv::Dim::Dim2D;
  const uint32_t layers =
      has_layers && picture.height % picture.width == 0 ? picture.height / picture.width : 1;
  if (traits.dim == spv::Dim::Cube && layers % kCubeFaces != 0)
    return Failure("{0} is a cube, and takes its six square faces below each other", name);
  image.extent = {picture.width, picture.height / layers, layers};
  image.levels = image.MostLevels();
  const uint64_t size = SizeWith(*image.type, image.LevelAt(image.levels).first);
  if (size > kMaxResourceBytes) return Failure("{0} would be larger than 256 MB", name);
  image.bytes->assign(size, 0);

  const uint64_t channels = ChannelsOf(image);
  for (uint64_t i = 0; i < picture.samples.size() / kChannels * channels; ++i) {
    const Place scalar = image.Contents().Scalar(i);
    const uint16_t sample = picture.samples[i / channels * kChannels + i % channels];
    const double fraction = static_cast<double>(sample) / picture.white;
    image.Write(scalar, scalar.type->Is(Op::OpTypeFloat)
                            ? spirv::FloatBits(fraction, scalar.type->width)
                            : sample);
  }
  image.ComputeLevels(1);
  image.is_set = true;
  return llvm::Error::success();
}

// One channel is shown as grey.
llvm::Expected<Picture> Job::GetPicture(llvm::StringRef name) {
  llvm::Expected<const Resource*> found = Result(name);
  if (!found) return found.takeError();
  const Resource& resource = **found;
  if (!IsPicture(resource)) {
    return Failure("{0} is neither an image nor the output of a pixel shader with --pixels", name);
  }
  Picture picture = {resource.extent[0], resource.extent[1] * resource.extent[2]};
  const uint64_t channels = ChannelsOf(resource);
  for (uint64_t pixel = 0; pixel < uint64_t{picture.width} * picture.height; ++pixel) {
    for (uint32_t channel = 0; channel < kChannels; ++channel) {
      const bool is_alpha = channel == kChannels - 1;
      const uint32_t from = channels == 1 && !is_alpha ? 0 : channel;
      const Place scalar = resource.Contents().Part(pixel).Scalar(from);
      picture.samples.push_back(from < channels
                                    ? std::lround(SampleOf(resource, scalar, picture.white))
                                    : is_alpha * picture.white);
    }
  }
  return picture;
}

llvm::Error Job::ExpectPicture(llvm::StringRef name, const Picture& picture, double tolerance) {
  llvm::Expected<const Resource*> found = Result(name);
  if (!found) return found.takeError();
  const Resource& resource = **found;
  if (!IsPicture(resource)) return GetPicture(name).takeError();
  const uint64_t count = uint64_t{resource.extent[0]} * resource.extent[1] * resource.extent[2];
  const Rectangle whole =
      resource.Image() ? Rectangle{resource.extent[0], resource.extent[1] * resource.extent[2]}
                       : *pixels;
  if (picture.width != whole.width || picture.height != whole.height) {
    return Failure("{0} has {1}x{2} pixels, not {3}x{4}", name, whole.width, whole.height,
                   picture.width, picture.height);
  }

  const uint64_t first =
      whole.only ? uint64_t{(*whole.only)[1]} * whole.width + (*whole.only)[0] : 0;
  const uint64_t channels = ChannelsOf(resource);
  const auto expected = [&](uint64_t i) {
    return picture.samples[(first + i / channels) * kChannels + i % channels];
  };
  uint64_t wrong = 0, last_wrong = count, worst = 0;
  double most = 0;
  for (uint64_t i = 0; i < count * channels; ++i) {
    const Place scalar = resource.Contents().Scalar(i);
    const bool is_nan = scalar.type->Is(Op::OpTypeFloat) &&
                        std::isnan(spirv::FloatValue(resource.Read(scalar), scalar.type->width));
    const double off =
        is_nan ? HUGE_VAL : std::abs(SampleOf(resource, scalar, picture.white) - expected(i));
    if (off <= 0.5 + tolerance * picture.white) continue;
    wrong += std::exchange(last_wrong, i / channels) != i / channels;
    if (off <= most) continue;
    most = off;
    worst = i;
  }
  if (wrong == 0) return llvm::Error::success();

  const Place scalar = resource.Contents().Scalar(worst);
  const double unit = scalar.type->Is(Op::OpTypeFloat) ? picture.white : 1;
  return Failure(
      "{0} differs from the picture in {1} of {2} pixels, most in {3}: it is {4}, not {5}", name,
      wrong, count, NameChannel(resource, worst),
      spirv::FormatScalar(resource.Read(scalar), *scalar.type),
      llvm::format("%.4g", expected(worst) / unit));
}

}  // namespace weft
