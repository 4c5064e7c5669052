#include "pipeline/execute/sim/job.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/scalars.h"
#include "pipeline/spirv/validation.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::Twine;
using spirv::Place;
using spirv::Type;
using spirv::Variable;
using spirv::VariableKind;
using spv::Op;

constexpr uint64_t kDefaultElements = 1024;  // of a buffer that is not set
constexpr uint32_t kDefaultSide = 4;         // of an image
constexpr uint32_t kDefaultDescriptors = 4;  // of an unbounded array
constexpr uint32_t kMaxDescriptors = 256;
constexpr uint64_t kMaxValues = 1 << 24;
constexpr uint64_t kMaxBytes = 1 << 28;

llvm::Error Failure(const Twine& message) { return llvm::createStringError(message); }

// The runtime array that a type ends with, if any.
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

const Type* ImageOf(const Variable& variable) {
  const Type* type =
      variable.type->Is(Op::OpTypeSampledImage) ? variable.type->element : variable.type;
  return type->Is(Op::OpTypeImage) ? type : nullptr;
}

uint32_t Components(spv::ImageFormat format) {
  const StringRef name =
      spirv::EnumerantName(spirv::OperandKind::kImageFormat, spirv::Word(format));
  if (name == "R11fG11fB10f") return 3;
  if (name.starts_with("Rgb") || !name.starts_with("R")) return 4;
  return name.starts_with("Rg") ? 2 : 1;
}

std::array<uint32_t, 3> DefaultExtent(const spirv::ImageTraits& image) {
  if (image.dim == spv::Dim::Buffer) return {kDefaultElements, 1, 1};
  if (image.dim == spv::Dim::Cube) return {kDefaultSide, kDefaultSide, 6};
  const int dimensions = (image.dim == spv::Dim::Dim1D   ? 1
                          : image.dim == spv::Dim::Dim3D ? 3
                                                         : 2) +
                         image.arrayed;
  return {kDefaultSide, dimensions > 1 ? kDefaultSide : 1, dimensions > 2 ? kDefaultSide : 1};
}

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

llvm::Expected<std::array<uint32_t, 3>> ParseExtent(StringRef text) {
  std::array<uint32_t, 3> extent = {1, 1, 1};
  StringRef rest = text;
  for (uint32_t& side : extent) {
    if (rest.consumeInteger(10, side) || side == 0 || side > 65536) break;
    if (rest.empty()) return extent;
    if (!rest.consume_front("x")) break;
  }
  return Failure("'" + text + "' is not a size such as 4x4");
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

}  // namespace

uint64_t Resource::ScalarCount() const { return CountScalars(Contents(), bytes->size()); }

uint64_t Resource::Read(const Place& scalar) const {
  uint64_t bits = 0;
  if (scalar.type->size <= sizeof bits && scalar.offset + scalar.type->size <= bytes->size()) {
    std::memcpy(&bits, bytes->data() + scalar.offset, scalar.type->size);
  }
  return bits;
}

llvm::Expected<Job> Job::Create(llvm::ArrayRef<uint32_t> words, StringRef function) {
  Job job;
  if (llvm::Error error = spirv::Decode(words).moveInto(job.module)) return error;
  if (const auto violation = spirv::Validate(words))
    return Failure("invalid SPIR-V: " + violation->message);
  if (llvm::Error error = spirv::Reflect(job.module).moveInto(job.reflection)) return error;
  if (llvm::Error error = job.ChooseFunction(function)) return error;

  for (const Variable& variable : job.reflection.variables) {
    const bool is_stage =
        variable.kind == VariableKind::kInput || variable.kind == VariableKind::kOutput;
    if (is_stage && job.entry_point && !llvm::is_contained(job.entry_point->interface, variable.id))
      continue;
    const uint32_t count = variable.count == 0 ? kDefaultDescriptors : variable.count;
    for (uint32_t i = 0; i < std::min(count, kMaxDescriptors); ++i) job.AddResource(variable, i);
  }
  job.AddParameters();
  for (const Resource& resource : job.resources) {
    if (resource.type->size > kMaxBytes) return Failure(resource.name + " is larger than 256 MB");
  }
  return job;
}

llvm::Error Job::ChooseFunction(StringRef name) {
  std::vector<std::string> names;
  for (const spirv::EntryPoint& entry : reflection.entry_points) {
    names.push_back(entry.name);
    if (name.empty() ? reflection.entry_points.size() == 1 : name == entry.name) {
      entry_point = &entry;
      function = entry.function;
      return llvm::Error::success();
    }
  }
  const spirv::Annotations notes(module);
  for (const spirv::Instruction& it : module[spirv::Section::kFunctions]) {
    if (it.opcode != Op::OpFunction) continue;
    for (const StringRef candidate :
         {notes.Name(it.result), notes.Text(it.result, spv::Decoration::LinkageAttributes)}) {
      if (candidate.empty()) continue;
      if (candidate == name) function = it.result;
      if (!llvm::is_contained(names, candidate)) names.push_back(candidate.str());
    }
  }
  if (function != 0) return llvm::Error::success();
  return Failure(
      (name.empty() ? "name the function to run" : "there is no function '" + name.str() + "'") +
      "; the module has " + (names.empty() ? "none" : llvm::join(names, ", ")));
}

void Job::AddParameters() {
  const std::vector<spirv::Instruction>& code = module[spirv::Section::kFunctions];
  auto it = std::ranges::find(code, function, &spirv::Instruction::result);
  if (const Type& type = reflection.types[it->type]; !type.Is(Op::OpTypeVoid)) {
    AddResource({.id = function,
                 .name = "return",
                 .kind = VariableKind::kOutput,
                 .type = &type,
                 .writable = true},
                0);
  }
  for (unsigned index = 0; it->opcode != Op::OpLabel && it->opcode != Op::OpFunctionEnd; ++it) {
    if (it->opcode != Op::OpFunctionParameter) continue;
    Variable parameter = {.id = it->result,
                          .name = "arg" + std::to_string(index++),
                          .type = &reflection.types[it->type]};
    parameter.writable = parameter.type->Is(Op::OpTypePointer);
    if (parameter.writable) parameter.type = parameter.type->element;
    if (entry_point) {
      // A kernel's threads share its arguments.
      parameter.kind =
          parameter.writable ? VariableKind::kStorageBuffer : VariableKind::kPushConstant;
      if (parameter.writable) parameter.type = &reflection.types.RuntimeArrayOf(*parameter.type);
    }
    AddResource(parameter, 0);
  }
}

void Job::AddResource(const Variable& variable, uint32_t element) {
  Resource resource = {
      .name = variable.name, .variable = variable, .element = element, .type = variable.type};
  if (!variable.semantic.empty()) resource.name = variable.semantic;
  if (resource.name.empty() && variable.IsDescriptor()) {
    resource.name = (Twine(variable.set) + "." + Twine(variable.binding)).str();
  }
  if (resource.name.empty()) resource.name = "%" + std::to_string(variable.id);
  if (variable.count != 1) resource.name += "[" + std::to_string(element) + "]";

  uint64_t elements = kDefaultElements;
  if (const Type* image = ImageOf(variable)) {
    spirv::Types& types = reflection.types;
    resource.type =
        &types.RuntimeArrayOf(types.VectorOf(*image->element, Components(image->image.format)));
    resource.extent = DefaultExtent(image->image);
    elements = uint64_t{resource.extent[0]} * resource.extent[1] * resource.extent[2];
  } else if (variable.kind == VariableKind::kInput || variable.kind == VariableKind::kOutput) {
    resource.type = &reflection.types.RuntimeArrayOf(*variable.type);
    elements = 0;
  }
  resource.bytes = std::make_shared<std::vector<uint8_t>>();
  if (variable.kind == VariableKind::kStorageBuffer ||
      variable.kind == VariableKind::kUniformBuffer) {
    // A kernel's arguments have no descriptors.
    const std::array<uint32_t, 4> slot = {variable.set, variable.binding, element,
                                          spirv::Word(variable.kind)};
    if (variable.type->Is(Op::OpTypeStruct))
      resource.bytes = buffers_.insert({slot, resource.bytes}).first->second;
  }
  const uint64_t size = std::min(SizeWith(*resource.type, elements), kMaxBytes);
  if (size > resource.bytes->size()) resource.bytes->resize(size);
  if (variable.kind == VariableKind::kSpecializationConstant) {
    std::memcpy(resource.bytes->data(), &variable.default_bits,
                std::min(resource.bytes->size(), sizeof(uint64_t)));
  }
  resources.push_back(std::move(resource));
}

llvm::Expected<Job::Target> Job::Find(StringRef name) {
  auto [stem, subscript] = name.split('[');
  uint32_t element = 0;
  if (stem != name && (!subscript.consume_back("]") || subscript.getAsInteger(10, element)))
    stem = name;

  std::vector<std::string> names;
  for (Resource& resource : resources) {
    const Variable& variable = resource.variable;
    const std::string slot = (Twine(variable.set) + "." + Twine(variable.binding)).str();
    const bool matches = stem == variable.name || resource.name == stem ||
                         stem.equals_insensitive(variable.semantic) ||
                         (variable.IsDescriptor() && stem == slot);
    if (matches && !stem.empty() && resource.element == element)
      return Target{&resource, resource.Contents()};
    if (matches && variable.count == 0 && element < kMaxDescriptors) {
      const Variable array = variable;
      const auto last =
          llvm::count_if(resources, [&](const Resource& it) { return it.variable.id == array.id; });
      if (element < last) continue;
      for (uint32_t i = last; i <= element; ++i) AddResource(array, i);
      return Target{&resources.back(), resources.back().Contents()};
    }
    if (resource.element == 0) names.push_back(resource.name);
  }
  for (Resource& resource : resources) {
    for (const auto [index, member] : llvm::enumerate(resource.type->members)) {
      if (member.name == name && !OpenEnd({member.type}))
        return Target{&resource, resource.Contents().Part(index)};
    }
  }
  return Failure("the shader uses nothing named '" + name + "'; it has " +
                 (names.empty() ? "no resources" : llvm::join(names, ", ")));
}

llvm::Error Job::Set(StringRef name, StringRef text) {
  llvm::Expected<Target> target = Find(name);
  if (!target) return target.takeError();
  Resource& resource = *target->resource;
  const Place place = target->place;

  const Type* image = ImageOf(resource.variable);
  const bool has_extent = image && text.contains(':');
  if (has_extent) {
    if (llvm::Error error = ParseExtent(text.split(':').first).moveInto(resource.extent))
      return error;
    text = text.split(':').second;
  }
  llvm::Expected<std::vector<std::string>> values = SplitValues(text);
  if (!values) return values.takeError();

  if (const std::optional<Place> end = OpenEnd(place)) {
    uint64_t elements =
        llvm::divideCeil(values->size() - std::min<uint64_t>(values->size(), place.type->scalars),
                         std::max<uint64_t>(end->type->element->scalars, 1));
    if (image && !has_extent)
      resource.extent = {static_cast<uint32_t>(std::max<uint64_t>(elements, 1)), 1, 1};
    if (image) elements = uint64_t{resource.extent[0]} * resource.extent[1] * resource.extent[2];
    if (elements > kMaxBytes / end->type->stride)
      return Failure(name + " would be larger than 256 MB");
    resource.bytes->assign(SizeWith(*resource.type, elements), 0);
  }
  const uint64_t room = CountScalars(place, resource.bytes->size());
  if (values->size() > room)
    return Failure(name + " holds " + Twine(room) + " values, not " + Twine(values->size()));

  for (const auto [index, value] : llvm::enumerate(*values)) {
    const Place scalar = place.Scalar(index);
    if (value == "_" || scalar.offset + scalar.type->size > resource.bytes->size()) continue;
    llvm::Expected<uint64_t> bits = Parse(value, *scalar.type, name, index);
    if (!bits) return bits.takeError();
    std::memcpy(resource.bytes->data() + scalar.offset, &*bits,
                std::min(scalar.type->size, sizeof *bits));
  }
  resource.is_set = true;
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> Job::Get(StringRef name) {
  llvm::Expected<Target> target = Find(name);
  if (!target) return target.takeError();
  return Format(*target->resource, target->place,
                CountScalars(target->place, target->resource->bytes->size()));
}

llvm::Error Job::Expect(StringRef name, StringRef text, double tolerance) {
  llvm::Expected<Target> target = Find(name);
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
        "\n  " + name + " = " +
        llvm::join(Format(resource, target->place, std::min<uint64_t>(values->size(), 256)), ","));
  }
  return llvm::Error::success();
}

std::string Job::Results() const {
  std::string text;
  for (const Resource& resource : resources) {
    if (!resource.variable.writable) continue;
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

llvm::Error Job::Specialize() {
  bool changed = false;
  for (const Resource& resource : resources) {
    if (resource.variable.kind != VariableKind::kSpecializationConstant || !resource.is_set)
      continue;
    spirv::Instruction& constant = *std::ranges::find(
        module[spirv::Section::kGlobals], resource.variable.id, &spirv::Instruction::result);
    uint64_t bits = resource.Read(resource.Contents());
    if (resource.type->is_signed) bits = llvm::SignExtend64(bits, resource.type->width);
    if (constant.opcode != Op::OpSpecConstant)
      constant.opcode = bits ? Op::OpSpecConstantTrue : Op::OpSpecConstantFalse;
    for (const auto [index, word] : llvm::enumerate(constant.operands)) word = bits >> (32 * index);
    changed = true;
  }
  if (!changed) return llvm::Error::success();
  llvm::Expected<spirv::Reflection> specialized = spirv::Reflect(module);
  if (!specialized) return specialized.takeError();
  for (const auto [entry, now] : llvm::zip(reflection.entry_points, specialized->entry_points)) {
    entry.workgroup_size = now.workgroup_size;
  }
  return llvm::Error::success();
}

}  // namespace weft
