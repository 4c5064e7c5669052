#include "passes/validate/calls.h"

#include <algorithm>
#include <utility>
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace weft::validate {
namespace {

using spv::Op;

struct Function {
  llvm::SmallVector<Id, 2> callees;  // each once
  size_t callers = 0;
  Id last_caller = 0;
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

// Gives nothing if there is recursion, if something other than a function is called, or an entry
// point, or if that takes more steps than the code has instructions.
std::optional<ReachedFunctions> FindReachedFunctions(const Module& module,
                                                     const Definitions& definitions) {
  Functions functions;
  Id caller = 0;
  for (const Instruction& it : module[Section::kFunctions]) {
    if (it.opcode == Op::OpFunction) caller = it.result;
    if (it.opcode != Op::OpFunctionCall) continue;
    const Instruction& callee = definitions[OperandAt(it, 0)];
    if (caller == 0 || callee.opcode != Op::OpFunction) return std::nullopt;
    if (std::exchange(functions[callee.result].last_caller, caller) == caller) continue;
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
      const llvm::ArrayRef<Id> callees = functions.at(reached[i]).callees;
      if ((work += 1 + callees.size()) > module[Section::kFunctions].size()) return std::nullopt;
      reached.insert_range(callees);
    }
    all[root->first] = reached.takeVector();
  }
  if (HasRecursion(functions)) return std::nullopt;
  return all;
}

}  // namespace

Calls::Calls(const Module& module, const Definitions& definitions, const Marks& marks,
             const Dialect& dialect, const PlainTypes& types, const ValueRules& rules)
    : functions_(module[Section::kFunctions]),
      definitions_(definitions),
      marks_(marks),
      dialect_(dialect),
      types_(types),
      rules_(rules),
      reached_(FindReachedFunctions(module, definitions)) {}

bool Calls::Prove(const Instruction& call) const {
  if (!reached_ || marks_[call.result] != 0) return false;
  const Instruction& callee = definitions_[call.operands[0]];
  const std::optional<llvm::ArrayRef<Id>> parameters = PlainParameters(callee);
  return parameters && callee.type == call.type &&
         std::ranges::equal(llvm::drop_begin(call.operands), *parameters,
                            [&](Id argument, Id parameter) { return Fits(argument, parameter); });
}

Calls::MadeUp Calls::From(Id function, Module& digest, Declarations& declarations) const {
  MadeUp made_up;
  if (!reached_) return made_up;
  llvm::SmallDenseMap<Id, Id> variables;
  const auto argument = [&](Id type) {
    if (!IsLocalPointer(type)) return declarations.Undefined(type);
    Id& variable = variables[type];
    if (variable == 0) {
      variable = digest.NewId();
      made_up.variables.push_back(
          {Op::OpVariable, type, variable, {spirv::Word(spv::StorageClass::Function)}});
    }
    return variable;
  };
  for (const Id callee : reached_->lookup(function)) {
    const std::optional<llvm::ArrayRef<Id>> parameters = PlainParameters(definitions_[callee]);
    if (!parameters) continue;
    Instruction call = {Op::OpFunctionCall, definitions_[callee].type, digest.NewId(), {callee}};
    for (const Id type : *parameters) call.operands.push_back(argument(type));
    made_up.calls.push_back(std::move(call));
  }
  return made_up;
}

// The types of a function's parameters, if an entry point can call it with made-up arguments.
std::optional<llvm::ArrayRef<Id>> Calls::PlainParameters(const Instruction& function) const {
  const Instruction& type = definitions_[OperandAt(function, 1)];
  if (type.opcode != Op::OpTypeFunction || OperandAt(type, 0) != function.type ||
      (!types_[function.type].is_value && definitions_[function.type].opcode != Op::OpTypeVoid)) {
    return std::nullopt;
  }
  const llvm::ArrayRef<Id> parameters = llvm::ArrayRef(type.operands).drop_front();
  const auto is_plain = [&](Id id) {
    return types_[id].is_value || IsLocalPointer(id) ||
           (dialect_.has_addresses && definitions_[id].opcode == Op::OpTypePointer);
  };
  return llvm::all_of(parameters, is_plain) ? std::optional(parameters) : std::nullopt;
}

bool Calls::IsLocalPointer(Id type) const {
  return types_[type].Is(Op::OpTypePointer) && types_[type].storage == spv::StorageClass::Function;
}

// With logical addressing, a pointer must be to a whole variable.
bool Calls::Fits(Id argument, Id parameter) const {
  if (types_[parameter].is_value) return rules_.TypeOfValue(argument) == parameter;
  const Instruction& pointer = definitions_[argument];
  if (pointer.type != parameter) return false;
  return pointer.opcode == Op::OpVariable || pointer.opcode == Op::OpFunctionParameter ||
         (dialect_.has_addresses && pointer.opcode != Op::OpFunction &&
          !marks_.IsSingledOut(argument) && IsAmong(pointer, functions_));
}

}  // namespace weft::validate
