#include "passes/declare_capabilities/flat_inputs.h"

#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::OperandAt;
using spirv::Section;
using spv::Op;

bool IsFlat(const Instruction& annotation) {
  return annotation.opcode == Op::OpDecorate &&
         OperandAt<spv::Decoration>(annotation, 1) == spv::Decoration::Flat;
}

llvm::MutableArrayRef<Id> InterfaceOf(Instruction& entry_point, spv::ExecutionModel model) {
  const size_t first = 2 + spirv::StringWords(spirv::StringAt(entry_point, 2));
  if (OperandAt(entry_point, 0) != spirv::Word(model) || first > entry_point.operands.size()) {
    return {};
  }
  return llvm::MutableArrayRef(entry_point.operands).drop_front(first);
}

Id CopyVariable(spirv::Module& module, Id variable) {
  const Id copy = module.NewId();
  std::vector<Instruction>& globals = module[Section::kGlobals];
  Instruction definition =
      *llvm::find_if(globals, [&](const Instruction& it) { return it.result == variable; });
  definition.result = copy;
  globals.push_back(definition);
  std::vector<Instruction>& annotations = module[Section::kAnnotations];
  for (Instruction annotation : std::vector(annotations)) {
    if (OperandAt(annotation, 0) != variable || IsFlat(annotation)) continue;
    annotation.operands[0] = copy;
    annotations.push_back(annotation);
  }
  return copy;
}

void ReplaceIn(spirv::Module& module, Id function, Id old, Id fresh) {
  const spirv::Definitions definitions(module);
  Id current = 0;
  for (Instruction& it : module[Section::kFunctions]) {
    if (it.opcode == Op::OpFunction) current = it.result;
    if (current != function || !llvm::is_contained(it.operands, old)) continue;
    spirv::ForEachId(it, definitions, [&](size_t index) {
      if (it.operands[index] == old) it.operands[index] = fresh;
    });
  }
}

bool IsFlatInput(const spirv::Module& module, Id variable) {
  const auto flattens = [&](const Instruction& it) {
    return IsFlat(it) && it.operands[0] == variable;
  };
  const auto is_input = [&](const Instruction& it) {
    return it.result == variable && OperandAt<spv::StorageClass>(it, 0) == spv::StorageClass::Input;
  };
  return llvm::any_of(module[Section::kAnnotations], flattens) &&
         llvm::any_of(module[Section::kGlobals], is_input);
}

}  // namespace

void UnflattenVertexInputs(spirv::Module& module) {
  if (module[Section::kEntryPoints].size() < 2) return;
  llvm::SmallDenseSet<uint64_t, 16> of_pixels;
  for (Instruction& entry_point : module[Section::kEntryPoints]) {
    of_pixels.insert_range(InterfaceOf(entry_point, spv::ExecutionModel::Fragment));
  }

  for (Instruction& entry_point : module[Section::kEntryPoints]) {
    for (Id& variable : InterfaceOf(entry_point, spv::ExecutionModel::Vertex)) {
      if (!IsFlatInput(module, variable)) continue;
      if (of_pixels.contains(variable)) {
        const Id copy = CopyVariable(module, variable);
        ReplaceIn(module, OperandAt(entry_point, 1), variable, copy);
        variable = copy;
      } else {
        std::erase_if(module[Section::kAnnotations], [&](const Instruction& it) {
          return IsFlat(it) && it.operands[0] == variable;
        });
      }
    }
  }
}

}  // namespace weft::passes
