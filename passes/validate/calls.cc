#include "passes/validate/calls.h"

#include "llvm/ADT/SetVector.h"

namespace weft::validate {
namespace {

using spv::Op;

struct Function {
  llvm::SmallVector<Id, 2> callees;
  size_t callers = 0;
};
using Functions = llvm::DenseMap<Id, Function>;

// Takes away the functions that nothing calls, until none or only cycles are left.
bool HasRecursion(Functions& functions) {
  std::vector<const Function*> uncalled;
  for (const auto& [id, function] : functions) {
    if (function.callers == 0) uncalled.push_back(&function);
  }
  for (size_t i = 0; i < uncalled.size(); ++i) {
    for (const Id id : uncalled[i]->callees) {
      if (Function& callee = functions[id]; --callee.callers == 0) uncalled.push_back(&callee);
    }
  }
  return uncalled.size() != functions.size();
}

}  // namespace

std::optional<ReachedFunctions> FindReachedFunctions(const Module& module,
                                                     const Definitions& definitions) {
  Functions functions;
  Id caller = 0;
  for (const Instruction& it : module[Section::kFunctions]) {
    if (it.opcode == Op::OpFunction) caller = it.result;
    if (it.opcode != Op::OpFunctionCall) continue;
    const Instruction& callee = definitions[OperandAt(it, 0)];
    if (callee.opcode != Op::OpFunction) return std::nullopt;
    functions[caller].callees.push_back(callee.result);
    ++functions[callee.result].callers;
  }
  ReachedFunctions all;
  size_t work = 0;
  for (const Instruction& entry_point : module[Section::kEntryPoints]) {
    const auto root = functions.find(definitions[OperandAt(entry_point, 1)].result);
    if (root == functions.end() || all.contains(root->first)) continue;
    if (root->second.callers != 0) return std::nullopt;
    llvm::SetVector<Id, std::vector<Id>> reached;
    reached.insert_range(root->second.callees);
    for (size_t i = 0; i < reached.size(); ++i) {
      reached.insert_range(functions.at(reached[i]).callees);
    }
    if ((work += reached.size()) > module[Section::kFunctions].size()) return std::nullopt;
    all[root->first] = reached.takeVector();
  }
  if (HasRecursion(functions)) return std::nullopt;
  return all;
}

}  // namespace weft::validate
