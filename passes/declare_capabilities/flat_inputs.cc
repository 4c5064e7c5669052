#include "passes/declare_capabilities/flat_inputs.h"

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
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

using Ids = llvm::SmallDenseSet<uint64_t, 16>;
using Copies = llvm::SmallDenseMap<uint64_t, Id, 4>;

Ids FlatInputs(const spirv::Module& module) {
  Ids flat;
  for (const Instruction& it : module[Section::kAnnotations]) {
    if (IsFlat(it)) flat.insert(it.operands[0]);
  }
  for (const Instruction& it : module[Section::kGlobals]) {
    if (OperandAt<spv::StorageClass>(it, 0) != spv::StorageClass::Input) flat.erase(it.result);
  }
  return flat;
}

void DefineCopies(spirv::Module& module, const Copies& copies) {
  for (Instruction it : std::vector(module[Section::kGlobals])) {
    it.result = copies.lookup(it.result);
    if (it.result != 0) module[Section::kGlobals].push_back(it);
  }
  for (Instruction it : std::vector(module[Section::kAnnotations])) {
    if (!copies.contains(OperandAt(it, 0)) || IsFlat(it)) continue;
    it.operands[0] = copies.at(it.operands[0]);
    module[Section::kAnnotations].push_back(it);
  }
}

void UseCopies(spirv::Module& module, const Ids& functions, const Copies& copies) {
  const spirv::Definitions definitions(module);
  bool is_wanted = false;
  for (Instruction& it : module[Section::kFunctions]) {
    if (it.opcode == Op::OpFunction) is_wanted = functions.contains(it.result);
    if (!is_wanted) continue;
    spirv::ForEachId(it, definitions, [&](size_t index) {
      it.operands[index] = copies.lookup_or(it.operands[index], it.operands[index]);
    });
  }
}

}  // namespace

void UnflattenVertexInputs(spirv::Module& module) {
  if (module[Section::kEntryPoints].size() < 2) return;
  const Ids flat = FlatInputs(module);
  Ids of_pixels;
  for (Instruction& entry_point : module[Section::kEntryPoints]) {
    of_pixels.insert_range(InterfaceOf(entry_point, spv::ExecutionModel::Fragment));
  }
  Ids unshared;
  Ids functions;
  Copies copies;
  for (Instruction& entry_point : module[Section::kEntryPoints]) {
    for (Id& variable : InterfaceOf(entry_point, spv::ExecutionModel::Vertex)) {
      if (!flat.contains(variable)) continue;
      if (!of_pixels.contains(variable)) {
        unshared.insert(variable);
        continue;
      }
      Id& copy = copies[variable];
      if (copy == 0) copy = module.NewId();
      variable = copy;
      functions.insert(OperandAt(entry_point, 1));
    }
  }
  std::erase_if(module[Section::kAnnotations], [&](const Instruction& it) {
    return IsFlat(it) && unshared.contains(it.operands[0]);
  });
  if (copies.empty()) return;
  DefineCopies(module, copies);
  UseCopies(module, functions, copies);
}

}  // namespace weft::passes
