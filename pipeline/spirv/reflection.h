// What a module shows to the application. It is read from the binary alone, so it cannot disagree
// with it. docs/reflection.md describes the JSON.

#ifndef PIPELINE_SPIRV_REFLECTION_H_
#define PIPELINE_SPIRV_REFLECTION_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/spirv/module.h"
#include "pipeline/spirv/nodes.h"
#include "pipeline/spirv/types.h"

namespace weft::spirv {

// Those before kPushConstant are descriptors, named and ordered as in VkDescriptorType.
enum class VariableKind : uint8_t {
  kSampler,
  kCombinedImageSampler,
  kSampledImage,
  kStorageImage,
  kUniformTexelBuffer,
  kStorageTexelBuffer,
  kUniformBuffer,
  kStorageBuffer,
  kInputAttachment,
  kAccelerationStructure,
  kPushConstant,
  kShaderRecord,
  kSpecializationConstant,
  kNodeInput,  // only a job makes variables of these two
  kNodeOutput,
  kInput,
  kOutput,
};

struct Variable {
  bool IsDescriptor() const { return kind < VariableKind::kPushConstant; }

  Id id = 0;
  std::string name;
  VariableKind kind = VariableKind::kInput;
  const Type* type = nullptr;  // of one descriptor, where it is an array of them

  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;  // of descriptors; 0 if unbounded
  bool writable = false;
  // In place of a set and a binding: the built-in heap that the shader takes this type from. Then
  // `id` is the type's.
  std::optional<spv::BuiltIn> heap;
  std::optional<uint32_t> input_attachment_index;

  uint32_t constant_id = 0;
  uint64_t default_bits = 0;

  std::string semantic;
  std::optional<spv::BuiltIn> built_in;
  std::optional<uint32_t> location;
  uint32_t component = 0;
  uint32_t index = 0;  // for dual-source blending
};

struct EntryPoint {
  std::string name;
  spv::ExecutionModel model = spv::ExecutionModel::GLCompute;
  Id function = 0;
  std::optional<std::array<uint32_t, 3>> workgroup_size;
  std::vector<spv::ExecutionMode> modes;
  std::vector<Id> interface;
};

struct Reflection {
  uint32_t version = 0;
  std::vector<spv::Capability> capabilities;
  std::vector<std::string> extensions;
  std::vector<EntryPoint> entry_points;
  std::vector<Variable> variables;  // in the module's order
  Graph graph;
  Types types;
};

llvm::Expected<Reflection> Reflect(const Module& module);

std::string ToJson(const Reflection& reflection);
llvm::Expected<std::string> ReflectAsJson(llvm::ArrayRef<uint32_t> words);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_REFLECTION_H_
