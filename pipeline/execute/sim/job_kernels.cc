// What an OpenCL kernel has in place of descriptors: its parameters, which all its threads share,
// and the variables of the program.

#include <cstddef>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "pipeline/execute/sim/job.h"

namespace weft {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spirv::Section;
using spirv::Type;
using spirv::VariableKind;
using spv::Op;
using spv::StorageClass;

// The values and variables that an image may reach, through memory and calls.
llvm::SetVector<Id> Holders(const spirv::Module& module, const spirv::Definitions& definitions,
                            Id image) {
  llvm::DenseMap<Id, llvm::SmallVector<Id, 2>> flows;
  for (const Instruction& it : module[Section::kFunctions]) {
    if (it.opcode == Op::OpStore) {
      flows[OperandAt(it, 1)].push_back(OperandAt(it, 0));
    } else if (it.opcode == Op::OpFunctionCall) {
      const Instruction* parameter = &definitions[OperandAt(it, 0)];
      for (size_t i = 1; i < it.operands.size(); ++i) {
        while ((++parameter)->opcode != Op::OpFunctionParameter) {
        }
        flows[it.operands[i]].push_back(parameter->result);
      }
    } else if (const Op type = definitions[it.type].opcode;
               type == Op::OpTypeImage || type == Op::OpTypeSampledImage) {
      spirv::ForEachId(it, definitions,
                       [&](size_t i) { flows[it.operands[i]].push_back(it.result); });
    }
  }
  llvm::SetVector<Id> holders;
  holders.insert(image);
  for (size_t i = 0; i < holders.size(); ++i) holders.insert_range(flows.lookup(holders[i]));
  return holders;
}

// An image's type does not say what its texels are, so the first access has to.
const Type& WithTexels(const spirv::Module& module, const spirv::Definitions& definitions,
                       spirv::Types& types, Id image) {
  const Type& type = types[definitions[image].type];
  const bool is_depth = OperandAt(definitions[type.id], 2) == 1;
  const llvm::SetVector<Id> holders = Holders(module, definitions, image);
  for (const Instruction& it : module[Section::kFunctions]) {
    const bool writes = it.opcode == Op::OpImageWrite;
    const bool reads = it.opcode == Op::OpImageRead || it.opcode == Op::OpImageSampleExplicitLod;
    if ((!reads && !writes) || !holders.contains(it.operands[0])) continue;
    const Instruction& texel = writes ? definitions.TypeOf(it.operands[2]) : definitions[it.type];
    const bool is_unsigned =
        (OperandAt(it, writes ? 3 : 2) & spirv::Word(spv::ImageOperandsMask::ZeroExtend)) != 0;
    const Op scalar = definitions.Scalar(texel).opcode;
    return types.ImageOf(type, scalar, scalar == Op::OpTypeInt && !is_unsigned, is_depth);
  }
  return types.ImageOf(type, Op::OpTypeFloat, /*is_signed=*/false, is_depth);
}

}  // namespace

bool Job::IsKernel() const {
  const std::vector<Instruction>& models = module[Section::kMemoryModel];
  return !models.empty() && OperandAt<spv::MemoryModel>(models[0], 1) == spv::MemoryModel::OpenCL;
}

void Job::DescribeKernelParameter(const spirv::Definitions& definitions,
                                  spirv::Variable& parameter) {
  const Instruction& declared = definitions.TypeOf(parameter.id);
  parameter.kind = VariableKind::kPushConstant;
  parameter.writable = false;
  if (declared.opcode == Op::OpTypeSampler) {
    parameter.kind = VariableKind::kSampler;
  } else if (declared.opcode == Op::OpTypeImage) {
    parameter.writable =
        OperandAt<spv::AccessQualifier>(declared, 7) != spv::AccessQualifier::ReadOnly;
    parameter.kind = parameter.writable ? VariableKind::kStorageImage : VariableKind::kSampledImage;
    parameter.type = &WithTexels(module, definitions, reflection.types, parameter.id);
  } else if (declared.opcode == Op::OpTypePointer) {
    // A struct that is passed by value has a pointer to private memory.
    const auto storage = OperandAt<StorageClass>(declared, 0);
    if (storage == StorageClass::Function) return;
    parameter.kind = VariableKind::kStorageBuffer;
    parameter.writable =
        storage != StorageClass::Workgroup && storage != StorageClass::UniformConstant;
    parameter.type = &reflection.types.RuntimeArrayOf(*parameter.type);
  }
}

void Job::AddProgramVariables() {
  const spirv::Annotations notes(module);
  for (const Instruction& it : module[Section::kGlobals]) {
    if (it.opcode != Op::OpVariable ||
        OperandAt<StorageClass>(it, 0) != StorageClass::CrossWorkgroup)
      continue;
    AddResource({.id = it.result,
                 .name = std::string(notes.Name(it.result)),
                 .kind = VariableKind::kStorageBuffer,
                 .type = reflection.types[it.type].element,
                 .writable = !notes.Find(it.result, spv::Decoration::Constant)},
                0);
  }
}

}  // namespace weft
