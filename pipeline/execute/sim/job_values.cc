// A job's resources as text: lists of values going in, and results and mismatches coming out.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/spirv/scalars.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::Twine;
using spirv::Place;
using spirv::Type;
using spirv::VariableKind;
using spv::Op;

constexpr uint64_t kMaxValues = 1 << 24;

llvm::Error Failure(const Twine& message) { return llvm::createStringError(message); }

// Expands `V*N` and `A..B`.
llvm::Expected<std::vector<std::string>> SplitValues(StringRef text) {
  std::vector<std::string> values;
  if (text.empty()) return values;
  for (StringRef item : llvm::split(text, ',')) {
    item = item.trim();
    const auto [value, times] = item.split('*');
    const auto [from, to] = item.split("..");
    int64_t count = 1;
    int32_t first = 0, last = 0;
    if (!to.empty()) {
      if (from.getAsInteger(10, first) || to.getAsInteger(10, last))
        return Failure("'" + item + "' is not a range");
      count = std::abs(int64_t{last} - first) + 1;
    } else if (value != item && (times.getAsInteger(10, count) || count < 0)) {
      return Failure("'" + times + "' is not a count");
    }
    if (static_cast<uint64_t>(count) > kMaxValues - values.size()) {
      return Failure("more than " + Twine(kMaxValues) + " values");
    }
    for (int64_t i = 0; i < count; ++i) {
      values.push_back(to.empty() ? value.str() : std::to_string(first + (first <= last ? i : -i)));
    }
  }
  return values;
}

// "4x4", or "4x4/3" with three levels.
llvm::Error SetShape(Resource& image, StringRef text) {
  const auto [size, levels] = text.split('/');
  if (llvm::Error error = ParseExtent(size).moveInto(image.extent)) return error;
  if (size == text) return llvm::Error::success();
  if (levels.getAsInteger(10, image.levels) || image.levels == 0 ||
      image.levels > image.MostLevels()) {
    image.levels = 1;
    return Failure(image.name + " can have 1 to " + Twine(image.MostLevels()) + " levels at " +
                   size + ", not '" + levels + "'");
  }
  return llvm::Error::success();
}

llvm::Expected<uint64_t> Parse(StringRef text, const Type& type, StringRef name, size_t index) {
  if (const std::optional<uint64_t> bits = spirv::ParseScalar(text, type)) return *bits;
  return Failure("'" + text + "' does not fit value " + Twine(index) + " of " + name);
}

bool IsNear(uint64_t actual, uint64_t expected, uint32_t width, double tolerance) {
  const double a = spirv::FloatValue(actual, width), e = spirv::FloatValue(expected, width);
  if (std::isnan(e)) return std::isnan(a);
  return std::isfinite(e) && std::abs(a - e) <= tolerance * std::max(std::abs(e), 1.0);
}

std::vector<std::string> Format(const Resource& resource, const Place& place, uint64_t count) {
  std::vector<std::string> values;
  for (uint64_t i = 0; i < count; ++i) {
    const Place scalar = place.Scalar(i);
    values.push_back(spirv::FormatScalar(resource.Read(scalar), *scalar.type));
  }
  return values;
}

// Gives what ends in a runtime array the size for so many values, and clears it.
llvm::Error Resize(Resource& resource, const Place& place, uint64_t values, bool has_shape) {
  const std::optional<Place> end = OpenEnd(place);
  if (!end) return llvm::Error::success();
  uint64_t elements = llvm::divideCeil(values - std::min(values, place.type->scalars),
                                       std::max<uint64_t>(end->type->element->scalars, 1));
  if (resource.Image()) {
    if (!has_shape)
      resource.extent = {static_cast<uint32_t>(std::max<uint64_t>(elements, 1)), 1, 1};
    elements = resource.LevelAt(resource.levels).first;
  }
  if (elements > kMaxResourceBytes / end->type->stride)
    return Failure(resource.name + " would be larger than 256 MB");
  resource.bytes->assign(SizeWith(*resource.type, elements), 0);
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Resource::Extent> ParseExtent(StringRef text) {
  Resource::Extent extent = {1, 1, 1};
  StringRef rest = text;
  for (uint32_t& side : extent) {
    if (rest.consumeInteger(10, side) || side == 0 || side > 65536) break;
    if (rest.empty()) return extent;
    if (!rest.consume_front("x")) break;
  }
  return Failure("'" + text + "' is not a size such as 4x4");
}

llvm::Error Job::Set(StringRef name, StringRef text) {
  llvm::Expected<Target> target = Find(name, Use::kFill);
  if (!target) return target.takeError();
  Resource& resource = *target->resource;
  const Place place = target->place;

  const bool has_shape = resource.Image() && text.contains(':');
  const bool is_words = !text.empty() && text.find_first_of("0123456789_") == StringRef::npos;
  if (resource.variable.kind == VariableKind::kSampler ||
      (resource.variable.kind == VariableKind::kCombinedImageSampler && is_words)) {
    return Sampler::Parse(text).moveInto(resource.sampler);
  }
  resource.levels = 1;
  if (has_shape) {
    if (llvm::Error error = SetShape(resource, text.split(':').first)) return error;
    text = text.split(':').second;
  }
  llvm::Expected<std::vector<std::string>> values = SplitValues(text);
  if (!values) return values.takeError();
  if (llvm::Error error = Resize(resource, place, values->size(), has_shape)) return error;
  const uint64_t room = CountScalars(place, resource.bytes->size());
  if (values->size() > room)
    return Failure(name + " holds " + Twine(room) + " values, not " + Twine(values->size()));

  for (const auto [index, value] : llvm::enumerate(*values)) {
    const Place scalar = place.Scalar(index);
    if (value == "_") continue;
    llvm::Expected<uint64_t> bits = Parse(value, *scalar.type, name, index);
    if (!bits) return bits.takeError();
    resource.Write(scalar, *bits);
  }
  resource.is_set = true;
  for (uint32_t level = 1; level < resource.levels; ++level) {
    if (resource.LevelAt(level).first * resource.type->element->scalars < values->size()) continue;
    resource.ComputeLevels(level);
    break;
  }
  if (pixels && resource.variable.kind == VariableKind::kInput) return SpreadToCorners(resource);
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> Job::Get(StringRef name) {
  llvm::Expected<Target> target = Find(name, Use::kRead);
  if (!target) return target.takeError();
  return Format(*target->resource, target->place,
                CountScalars(target->place, target->resource->bytes->size()));
}

llvm::Error Job::Expect(StringRef name, StringRef text, double tolerance) {
  llvm::Expected<Target> target = Find(name, Use::kRead);
  if (!target) return target.takeError();
  llvm::Expected<std::vector<std::string>> values = SplitValues(text);
  if (!values) return values.takeError();
  const Resource& resource = *target->resource;
  const uint64_t room = CountScalars(target->place, resource.bytes->size());
  if (values->size() > room)
    return Failure(name + " holds " + Twine(room) + " values, not " + Twine(values->size()));

  for (const auto [index, value] : llvm::enumerate(*values)) {
    if (value == "_") continue;
    const Place scalar = target->place.Scalar(index);
    llvm::Expected<uint64_t> expected = Parse(value, *scalar.type, name, index);
    if (!expected) return expected.takeError();
    // The text says whether floats are compared: bits in hexadecimal never are.
    const bool is_float = !StringRef(value).starts_with_insensitive("0x") &&
                          scalar.type->width >= 16 &&
                          (scalar.type->Is(Op::OpTypeFloat) ||
                           StringRef(value).find_first_of(".n") != StringRef::npos);
    const uint64_t actual = resource.Read(scalar);
    if (actual == *expected ||
        (is_float && IsNear(actual, *expected, scalar.type->width, tolerance)))
      continue;

    const Type as_float = {.opcode = Op::OpTypeFloat, .width = scalar.type->width};
    return Failure(
        "value " + Twine(index) + " of " + name + " is " +
        spirv::FormatScalar(actual, is_float ? as_float : *scalar.type) + ", not " + value +
        (IsPicture(resource) ? ", in " + NameChannel(resource, index) : "") + "\n  " + name +
        " = " +
        llvm::join(Format(resource, target->place, std::min<uint64_t>(values->size(), 256)), ","));
  }
  return llvm::Error::success();
}

std::string Job::Results(llvm::ArrayRef<const Resource*> except) const {
  std::string text;
  for (const Resource& resource : resources) {
    if (!resource.variable.writable || resource.taken == Resource::Taken::kNo ||
        llvm::is_contained(except, &resource))
      continue;
    uint64_t count = resource.ScalarCount();
    // A size that nobody chose would show mostly zeros.
    if (resource.variable.IsDescriptor() && !resource.is_set) {
      while (count > 1 && resource.Read(resource.Contents().Scalar(count - 1)) == 0) --count;
    }
    text += resource.name + " = " + llvm::join(Format(resource, resource.Contents(), count), ",") +
            "\n";
  }
  return text;
}

std::optional<Place> FirstDifference(const Resource& a, const Resource& b, double tolerance) {
  const uint64_t count = std::min(a.ScalarCount(), b.ScalarCount());
  for (uint64_t i = 0; i < count; ++i) {
    const Place scalar = a.Contents().Scalar(i);
    const uint64_t mine = a.Read(scalar), theirs = b.Read(scalar);
    if (mine == theirs) continue;
    if (!scalar.type->Is(Op::OpTypeFloat) || !IsNear(mine, theirs, scalar.type->width, tolerance))
      return scalar;
  }
  return std::nullopt;
}

}  // namespace weft
