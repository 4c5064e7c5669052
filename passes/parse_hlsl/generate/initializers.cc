#include "passes/parse_hlsl/generate/initializers.h"

#include <algorithm>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/walk.h"

namespace weft::hlsl {
namespace {

llvm::Function* BeginProcedure(Builder& b, llvm::StringRef name, Position position) {
  llvm::Function* function =
      b.NewFunction(llvm::FunctionType::get(b.ir().getVoidTy(), false), name);
  b.BeginFunction(*function, name, position);
  return function;
}

struct Schedule {
  void Call(llvm::Function* initializer) {
    if (!called.insert(initializer).second) return;
    if (!instances.empty()) CallInstancesIn(initializer);
    b.CallFunction(initializer, {});
  }

  void CallInstancesIn(llvm::Function* initializer) {
    llvm::SetVector<llvm::Function*> reached;
    reached.insert(initializer);
    for (size_t i = 0; i < reached.size(); ++i) {
      for (llvm::Instruction& instruction : InstructionsOf(*reached[i])) {
        for (llvm::Value* operand : instruction.operands()) {
          auto* callee = llvm::dyn_cast<llvm::Function>(operand);
          if (callee != nullptr && !searched.contains(callee)) reached.insert(callee);
          if (llvm::Function* instance = instances.lookup(operand)) Call(instance);
        }
      }
    }
    searched.insert_range(reached);
  }

  Builder& b;
  llvm::DenseMap<const llvm::Value*, llvm::Function*> instances{0};  // by their globals
  llvm::DenseSet<llvm::Function*> called{0};
  llvm::DenseSet<llvm::Function*> searched{0};  // all that these read has its value
};

}  // namespace

Initializer GenerateInitializer(Frame f, const Variable& variable) {
  llvm::Function* function =
      BeginProcedure(f.builder, "initialize." + QualifiedName(variable), variable.position);
  const Place place = {Place::Kind::kMemory, f.globals.GlobalFor(variable), variable.type};
  Store(f.builder, place,
        variable.storage == Variable::Storage::kUniform
            ? Load(f.builder, f.globals.UniformPlace(variable))
            : EmitInitializer(f, variable));
  f.ir().CreateRetVoid();
  return {&variable, function};
}

void CallInOrder(Builder& b, Globals& globals, std::vector<Initializer> initializers) {
  if (initializers.empty()) return;
  std::ranges::stable_sort(initializers, {},
                           [](const Initializer& one) { return one.variable->order; });
  BeginProcedure(b, kStaticInitializer, initializers.front().variable->position);
  Schedule schedule = {b};
  for (const auto& [variable, function] : initializers) {
    if (variable->is_instance) schedule.instances[globals.GlobalFor(*variable)] = function;
  }
  for (const Initializer& initializer : initializers) schedule.Call(initializer.function);
  b.ir().CreateRetVoid();
}

}  // namespace weft::hlsl
