// Derives a module's preamble from its instructions: the capabilities and extensions, the
// addressing and memory models, and each entry point's interface. Each capability is a demand on
// the user's device, so only those in use are added. What the module declares already stays.
//
//                                                  OpCapability Shader
//                                                  OpCapability GroupNonUniformVote
//                                                  OpMemoryModel Logical GLSL450
//   OpEntryPoint GLCompute %main "main"      =>    OpEntryPoint GLCompute %main "main" %id
//   %x = OpLoad %v3uint %id                        ...
//   %y = OpGroupNonUniformAll %bool ...
//
// What the target's version or -fspv-extension rules out is an error at the line that needs it.

#include <array>
#include <cstddef>
#include <vector>

#include "passes/declare_capabilities/entry_points.h"
#include "passes/declare_capabilities/flat_inputs.h"
#include "passes/declare_capabilities/memory_model.h"
#include "passes/declare_capabilities/requirements.h"
#include "passes/declare_capabilities/rules.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {
namespace {

using spirv::Instruction;
using spirv::Section;
using spirv::Word;
using spv::Capability;

constexpr size_t kAddressing = 0, kMemory = 1;  // the operands of OpMemoryModel

Instruction DefaultMemoryModel(const Target& target) {
  using enum spv::AddressingModel;
  const bool is_kernel = target.HasPhysicalPointers();
  const spv::AddressingModel addressing = !is_kernel                  ? Logical
                                          : target.pointer_bits == 32 ? Physical32
                                                                      : Physical64;
  const spv::MemoryModel memory = is_kernel ? spv::MemoryModel::OpenCL : spv::MemoryModel::GLSL450;
  return {.opcode = spv::Op::OpMemoryModel, .operands = {Word(addressing), Word(memory)}};
}

bool DeclareRequirements(Unit& unit) {
  spirv::Module& module = unit.spirv;
  Instruction& model = module[Section::kMemoryModel].front();
  const auto memory = static_cast<spv::MemoryModel>(model.operands[kMemory]);

  Requirements requirements(unit);
  requirements.Need(memory == spv::MemoryModel::OpenCL ? Capability::Kernel : Capability::Shader,
                    model);
  if (memory == spv::MemoryModel::Vulkan) requirements.Need(Capability::VulkanMemoryModel, model);
  if (module[Section::kEntryPoints].empty()) requirements.Need(Capability::Linkage, model);
  CollectRequirements(module, requirements);
  if (!requirements.Resolve()) return false;

  if (requirements.Has(Capability::PhysicalStorageBufferAddresses)) {
    model.operands[kAddressing] = Word(spv::AddressingModel::PhysicalStorageBuffer64);
  }
  const bool upgrade =
      memory == spv::MemoryModel::GLSL450 &&
      (unit.options.vulkan_memory_model || requirements.Has(Capability::VulkanMemoryModel) ||
       requirements.Has(Capability::CooperativeMatrixKHR));
  if (!upgrade) {
    requirements.Declare();
    return true;
  }
  model.operands[kMemory] = Word(spv::MemoryModel::Vulkan);
  UpgradeMemoryModel(module);
  return DeclareRequirements(unit);
}

// The sections that show whether the pass changed anything.
std::array<std::vector<Instruction>, 5> Preamble(const spirv::Module& module) {
  return {module[Section::kCapabilities], module[Section::kExtensions],
          module[Section::kMemoryModel], module[Section::kEntryPoints],
          module[Section::kExecutionModes]};
}

Outcome Run(Unit& unit, const PassArguments&) {
  const auto before = Preamble(unit.spirv);
  std::vector<Instruction>& models = unit.spirv[Section::kMemoryModel];
  if (models.empty() || models.front().operands.size() != 2)
    models = {DefaultMemoryModel(unit.target())};
  if (!CompleteEntryPoints(unit)) return Outcome::kFailed;
  UnflattenVertexInputs(unit.spirv);
  if (!DeclareRequirements(unit)) return Outcome::kFailed;
  return ChangedIf(Preamble(unit.spirv) != before);
}

// Whether the declarations are enough is for the validator to say: a script may have its reasons.
Flaw Verify(const Unit& unit) {
  if (unit.spirv[Section::kMemoryModel].empty()) return "there is no OpMemoryModel";
  if (unit.spirv[Section::kCapabilities].empty()) return "there is no OpCapability";
  return std::nullopt;
}

}  // namespace

const Pass& DeclareCapabilities() {
  static constexpr Pass kPass = {
      .name = "declare-capabilities",
      .summary = "Declare the capabilities, extensions, memory model and interfaces in use",
      .takes = Form::kSpirv,
      .provides = {Property::kDeclared},
      .verify = Verify,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
