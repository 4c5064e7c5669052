#include "pipeline/debug/variable_names.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

namespace weft {
namespace {

using Variable = llvm::DebugVariable;
using Variables = llvm::SmallVector<Variable, 1>;

// Such as `light.color`, for a part of `light`.
std::string NameOf(const Variable& variable) {
  std::string name = variable.getVariable()->getName().str();
  const auto fragment = variable.getFragment();
  uint64_t offset = fragment ? fragment->OffsetInBits : 0;
  const llvm::DIType* type = variable.getVariable()->getType();
  while (fragment && type != nullptr && type->getSizeInBits() > fragment->SizeInBits) {
    const auto* whole = llvm::dyn_cast<llvm::DICompositeType>(std::exchange(type, nullptr));
    if (whole == nullptr) break;
    if (const llvm::DIType* element = whole->getBaseType(); element && element->getSizeInBits()) {
      name += "[" + std::to_string(offset / element->getSizeInBits()) + "]";
      offset %= element->getSizeInBits();
      type = element;
    }
    for (const llvm::DINode* node : whole->getElements()) {
      const auto* member = llvm::dyn_cast_or_null<llvm::DIDerivedType>(node);
      if (member == nullptr || offset - member->getOffsetInBits() >= member->getSizeInBits())
        continue;
      name += "." + member->getName().str();
      offset -= member->getOffsetInBits();
      type = member->getBaseType();
      break;
    }
  }
  return name;
}

struct Assignments {
  explicit Assignments(const llvm::Function& function) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      for (const llvm::DbgVariableRecord& record :
           llvm::filterDbgVars(instruction.getDbgRecordRange())) {
        const llvm::Value* value = record.hasArgList() ? nullptr : record.getVariableLocationOp(0);
        ++counts[Variable(&record)];
        if (value != nullptr && !llvm::isa<llvm::Constant>(value))
          held[value].emplace_back(&record);
      }
    }
  }

  // No record names a phi, which is no assignment. It joins a variable that is assigned in several
  // places, and that all of its operands are, as far as they are any.
  void NamePhi(const llvm::PHINode& phi) {
    Variables common;
    for (const llvm::Value* incoming : phi.incoming_values()) {
      const auto found = held.find(incoming);
      if (found == held.end()) continue;
      const bool is_first = common.empty();
      if (is_first) common = found->second;
      llvm::erase_if(common, [&](const Variable& variable) {
        return is_first ? counts.lookup(variable) < 2
                        : !llvm::is_contained(found->second, variable);
      });
      if (common.empty()) return;
    }
    if (common.empty()) return;
    Variables& own = held[&phi];
    own.insert(own.begin(), common.back());
  }

  llvm::DenseMap<const llvm::Value*, Variables> held;
  llvm::DenseMap<Variable, unsigned> counts;
};

}  // namespace

VariableNameMap VariableNames(const llvm::Module& module) {
  VariableNameMap names;
  for (const llvm::Function& function : module) {
    Assignments assignments(function);
    for (const llvm::BasicBlock& block : function) {
      for (const llvm::PHINode& phi : block.phis()) assignments.NamePhi(phi);
    }
    for (const auto& [value, variables] : assignments.held)
      names[value] = NameOf(variables.front());
  }
  return names;
}

}  // namespace weft
