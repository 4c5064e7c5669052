#include "pipeline/run/properties.h"

#include "llvm/ADT/STLExtras.h"
#include "pipeline/analysis/verify_flow.h"
#include "pipeline/core/property.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/operations.h"
#include "pipeline/spirv/operands.h"

namespace weft {
namespace {

std::optional<std::string> VerifyDispatched(llvm::Module& module) {
  const Target& target = TargetOf(module.getTargetTriple());
  for (const llvm::Function& function : module) {
    if (function.use_empty() || target.CanCall(function)) continue;
    const llvm::StringRef operation = OperationName(&function);
    return "there is a call to " + (operation.empty() ? function.getName() : operation).str();
  }
  return std::nullopt;
}

constexpr PropertyRow kProperties[] = {
    {Property::kTokens, "tokens", "a convergence token on every convergent call", VerifyTokens},
    {Property::kDispatched, "dispatched", "the target's operations in place of HLSL's",
     VerifyDispatched},
    {Property::kReducible, "reducible", "reducible control flow with legal branches",
     VerifyReducible},
    {Property::kStructured, "structured", "structured control flow", VerifyStructured},
};

constexpr FormRow kForms[] = {
    {Form::kSource, "source", "source text"},
    {Form::kIr, "ir", "LLVM IR"},
    {Form::kSpirv, "spirv", "SPIR-V instructions"},
    {Form::kBinary, "binary", "a SPIR-V binary"},
};

}  // namespace

llvm::ArrayRef<PropertyRow> PropertyTable() { return kProperties; }

std::vector<llvm::StringRef> PropertyNames(Properties properties) {
  std::vector<llvm::StringRef> names;
  for (const PropertyRow& row : kProperties) {
    if (properties.Has(row.property)) names.push_back(row.name);
  }
  return names;
}

std::optional<std::string> VerifyIds(const spirv::Module& module) {
  const spirv::Definitions definitions(module);
  for (const std::vector<spirv::Instruction>& section : module.sections) {
    for (const spirv::Instruction& instruction : section) {
      if (instruction.result != 0 && &definitions[instruction.result] != &instruction) {
        return "%" + std::to_string(instruction.result) + " has two definitions";
      }
      spirv::Id missing = definitions[instruction.type].result == 0 ? instruction.type : 0;
      spirv::ForEachId(instruction, definitions, [&](size_t index) {
        const spirv::Id id = instruction.operands[index];
        if (definitions[id].result == 0) missing = id;
      });
      if (missing == 0) continue;
      return std::string(spirv::OpcodeName(instruction.opcode)) + " uses %" +
             std::to_string(missing) + ", which has no definition";
    }
  }
  return std::nullopt;
}

llvm::ArrayRef<FormRow> FormTable() { return kForms; }

std::optional<Form> FormNamed(llvm::StringRef name) {
  for (const FormRow& row : kForms) {
    if (row.name == name) return row.form;
  }
  return std::nullopt;
}

}  // namespace weft
