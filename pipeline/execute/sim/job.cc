#include "pipeline/execute/sim/job.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"
#include "pipeline/execute/sim/debug_info.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/grammar.h"
#include "pipeline/spirv/validation.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::Twine;
using spirv::Type;
using spirv::Variable;
using spirv::VariableKind;
using spv::Op;

constexpr uint64_t kDefaultElements = 1024;  // of a buffer that is not set
constexpr uint32_t kDefaultSide = 4;         // of an image
constexpr uint32_t kDefaultDescriptors = 4;  // of an unbounded array
constexpr uint32_t kMaxDescriptors = 256;
constexpr uint32_t kMaxHeapIndex = 1'000'000;  // as in Direct3D

uint32_t MostElements(const Variable& array) {
  return array.heap ? kMaxHeapIndex : kMaxDescriptors;
}

llvm::Error Failure(const Twine& message) { return llvm::createStringError(message); }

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
  const size_t dimensions = DimensionsOf(image) + image.arrayed;
  return {kDefaultSide, dimensions > 1 ? kDefaultSide : 1, dimensions > 2 ? kDefaultSide : 1};
}

// A semantic without an index has the index 0.
bool IsSemantic(StringRef name, StringRef semantic) {
  const auto whole = [](StringRef it) {
    return (it + (llvm::isDigit(it.back()) ? "" : "0")).str();
  };
  return !name.empty() && !semantic.empty() &&
         StringRef(whole(name)).equals_insensitive(whole(semantic));
}

}  // namespace

llvm::Expected<Job> Job::Create(llvm::ArrayRef<uint32_t> words, StringRef function) {
  Job job;
  if (llvm::Error error = spirv::Decode(words).moveInto(job.module)) return error;
  if (const auto violation = spirv::Validate(words))
    return Failure("invalid SPIR-V: " + violation->message);
  if (llvm::Error error = spirv::Reflect(job.module).moveInto(job.reflection)) return error;
  if (llvm::Error error = job.ChooseFunction(function)) return error;

  job.FindViews();
  const spirv::Node* node = job.reflection.graph.NodeOf(job.function);
  for (const Variable& variable : job.reflection.variables) {
    const bool is_stage =
        variable.kind == VariableKind::kInput || variable.kind == VariableKind::kOutput;
    if (is_stage && job.entry_point && !node &&
        !llvm::is_contained(job.entry_point->interface, variable.id))
      continue;
    job.AddElements(variable);
  }
  job.AddParameters();
  if (node) job.AddRecords(*node);
  job.AddProgramVariables();
  for (const Resource& resource : job.resources) {
    if (resource.type->size > kMaxResourceBytes)
      return Failure(resource.name + " is larger than 256 MB");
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
  // A module does not name a function's namespace.
  const StringRef unqualified =
      name.empty() && names.empty() ? "main" : name.substr(name.rfind(':') + 1);
  const spirv::Annotations notes(module);
  llvm::SmallSetVector<spirv::Id, 2> matches;
  for (const spirv::Instruction& it : module[spirv::Section::kFunctions]) {
    if (it.opcode != Op::OpFunction || reflection.graph.NodeOf(it.result)) continue;
    for (const StringRef candidate :
         {notes.Name(it.result), notes.Text(it.result, spv::Decoration::LinkageAttributes)}) {
      if (candidate.empty()) continue;
      if (candidate == name || candidate == unqualified) matches.insert(it.result);
      if (!llvm::is_contained(names, candidate)) names.push_back(candidate.str());
    }
  }
  if (matches.size() > 1)
    return Failure("the module has several functions named '" + unqualified.str() + "'");
  if (!matches.empty()) {
    function = matches.front();
    return llvm::Error::success();
  }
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
  const spirv::Definitions definitions(module);
  const spirv::Annotations notes(module);
  const std::vector<std::string> names = sim::DebugInfo(module, definitions).ParametersOf(function);
  for (unsigned index = 0; it->opcode != Op::OpLabel && it->opcode != Op::OpFunctionEnd; ++it) {
    if (it->opcode != Op::OpFunctionParameter) continue;
    Variable parameter = {.id = it->result,
                          .name = "arg" + std::to_string(index),
                          .type = &reflection.types[it->type]};
    parameter.writable = parameter.type->Is(Op::OpTypePointer);
    if (parameter.writable) parameter.type = parameter.type->element;
    if (entry_point) DescribeKernelParameter(definitions, parameter);
    AddResource(parameter, 0);
    if (index < names.size() && !names[index].empty()) {
      resources.back().name = names[index];
    } else if (IsKernel() && !notes.Name(it->result).empty()) {
      resources.back().name = notes.Name(it->result);
    }
    ++index;
  }
}

// Those that start a work graph, and those that leave it for a node that the module lacks.
void Job::AddRecords(const spirv::Node& first) {
  if (first.input) {
    AddResource({.id = first.input_variable,
                 .name = std::string(spirv::Annotations(module).Name(first.input_variable)),
                 .kind = VariableKind::kNodeInput,
                 .type = first.input->array},
                0);
  }
  llvm::StringSet<> names;
  for (const spirv::Node& node : reflection.graph.nodes) names.insert(node.id.name);
  for (const spirv::Records& output : reflection.graph.outputs) {
    if (output.array->element->scalars == 0 || !names.insert(output.first_node.name).second)
      continue;
    AddResource({.id = output.array->id,
                 .name = output.first_node.name,
                 .kind = VariableKind::kNodeOutput,
                 .type = output.array,
                 .writable = true},
                0);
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

  if (views_.contains(variable.id)) resource.taken = indices_.at(variable.id).TakenAt(element);

  uint64_t elements = kDefaultElements;
  if (const Type* image = resource.Image()) {
    spirv::Types& types = reflection.types;
    resource.type =
        &types.RuntimeArrayOf(types.VectorOf(*image->element, Components(image->image.format)));
    resource.extent = DefaultExtent(image->image);
    elements = uint64_t{resource.extent[0]} * resource.extent[1] * resource.extent[2];
  } else if (variable.kind == VariableKind::kInput || variable.kind == VariableKind::kOutput) {
    resource.type = &reflection.types.RuntimeArrayOf(*variable.type);
    elements = 0;
  } else if (variable.kind == VariableKind::kNodeInput ||
             variable.kind == VariableKind::kNodeOutput) {
    elements = variable.kind == VariableKind::kNodeInput;
  }
  resource.bytes = std::make_shared<std::vector<uint8_t>>();
  if (variable.kind == VariableKind::kStorageBuffer ||
      variable.kind == VariableKind::kUniformBuffer) {
    // A kernel's arguments have no descriptors.
    if (variable.type->Is(Op::OpTypeStruct) && !IsKernel())
      resource.bytes =
          buffers_.insert({{resource.slot(), variable.kind}, resource.bytes}).first->second;
  }
  const uint64_t size = std::min(SizeWith(*resource.type, elements), kMaxResourceBytes);
  if (size > resource.bytes->size()) resource.bytes->resize(size);
  if (variable.kind == VariableKind::kSpecializationConstant) {
    std::memcpy(resource.bytes->data(), &variable.default_bits,
                std::min(resource.bytes->size(), sizeof(uint64_t)));
  }
  resources.push_back(std::move(resource));
}

void Job::AddElements(const Variable& variable) {
  const auto indices = indices_.find(variable.id);
  const uint32_t count = variable.count == 0 ? kDefaultDescriptors : variable.count;
  if (!variable.heap || indices->second.is_dynamic) {
    for (uint32_t i = 0; i < std::min(count, kMaxDescriptors); ++i) AddResource(variable, i);
  }
  if (indices == indices_.end()) return;
  for (const uint64_t element : indices->second.constants) {
    if (element < MostElements(variable)) ElementOf(variable, element);
  }
}

Resource& Job::ElementOf(const Variable& array, uint32_t element) {
  uint32_t count = 0;
  for (Resource& resource : resources) {
    if (resource.variable.id != array.id) continue;
    if (resource.element == element) return resource;
    ++count;
  }
  const Variable copy = array;  // which may be a resource's
  for (uint32_t i = copy.heap ? element : count; i <= element; ++i) AddResource(copy, i);
  return resources.back();
}

llvm::Expected<Job::Target> Job::Find(StringRef name, Use use) {
  const auto whole = [](Resource& resource) { return Target{&resource, resource.Contents()}; };
  auto [stem, subscript] = name.split('[');
  uint32_t element = 0;
  if (stem != name && (!subscript.consume_back("]") || subscript.getAsInteger(10, element)))
    stem = name;
  llvm::Expected<const Variable*> view = FindView(stem, element);
  if (!view) return view.takeError();
  if (*view && element < MostElements(**view)) return whole(ElementOf(**view, element));

  // An input and an output may share a semantic. The elements of a flattened array have subscripts
  // in their own names.
  Resource* named = nullptr;
  for (Resource& resource : resources) {
    if (resource.name != name && !IsSemantic(name, resource.variable.semantic)) continue;
    const bool is_output = resource.variable.kind == VariableKind::kOutput;
    if (!named ||
        (is_output == (use == Use::kRead) && named->variable.kind != resource.variable.kind))
      named = &resource;
  }
  if (named) return whole(*named);

  std::vector<std::string> names;
  for (Resource& resource : resources) {
    const Variable& variable = resource.variable;
    const std::string slot = (Twine(variable.set) + "." + Twine(variable.binding)).str();
    const bool matches = stem == variable.name || resource.name == stem ||
                         (variable.IsDescriptor() && !variable.heap && stem == slot);
    if (matches && !stem.empty() && resource.element == element) return whole(resource);
    if (matches && variable.count == 0 && element < kMaxDescriptors)
      return whole(ElementOf(variable, element));
    if ((resource.element == 0 || variable.heap) && !llvm::is_contained(names, resource.name))
      names.push_back(resource.name);
  }
  for (Resource& resource : resources) {
    if (resource.taken == Resource::Taken::kNo) continue;
    for (const auto [index, member] : llvm::enumerate(resource.type->members)) {
      if (member.name == name && !OpenEnd({member.type}))
        return Target{&resource, resource.Contents().Part(index)};
    }
  }
  return Failure("the shader uses nothing named '" + name + "'; it has " +
                 (names.empty() ? "no resources" : llvm::join(names, ", ")));
}

llvm::Expected<const Resource*> Job::Result(StringRef name) {
  llvm::Expected<Target> target = Find(name, Use::kRead);
  if (!target) return target.takeError();
  return target->resource;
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
