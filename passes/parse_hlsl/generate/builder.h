// Where generated code goes: the module, the current block, and the source position that errors
// and `!dbg` name.

#ifndef PASSES_PARSE_HLSL_GENERATE_BUILDER_H_
#define PASSES_PARSE_HLSL_GENERATE_BUILDER_H_

#include <functional>
#include <optional>

#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/constants/evaluator.h"
#include "passes/parse_hlsl/generate/debug_locations.h"
#include "passes/parse_hlsl/generate/debug_variables.h"
#include "passes/parse_hlsl/generate/declarations.h"
#include "passes/parse_hlsl/syntax/program.h"
#include "passes/parse_hlsl/values/value_builder.h"

namespace weft::hlsl {

class Builder final : public ValueBuilder {
 public:
  // `global_for` gives the global of a specialization constant that an attribute names.
  Builder(Program& program, llvm::Module& module,
          std::function<llvm::Constant*(const Variable&)> global_for);

  llvm::Module& module() override { return module_; }
  void Error(const llvm::Twine& message) override { program.reporter.Error(position_, message); }
  DeclaredType Declare(const Type* type) override { return declarations.Of(type); }
  llvm::StringRef Partitioning() const override;
  Declaration ForDebugger(const Variable& variable);

  llvm::Function* NewFunction(llvm::FunctionType* type, const llvm::Twine& name);
  // Continues at the start of `function`, which the source calls `name`.
  void BeginFunction(llvm::Function& function, llvm::StringRef name, Position position);
  llvm::Function* function() const { return function_; }
  void MoveTo(Position position);

  llvm::BasicBlock* NewBlock();
  // Continues in `block`, or nowhere if nothing leads to it.
  void Enter(llvm::BasicBlock* block);
  void Jump(llvm::BasicBlock* target);
  void Join(llvm::BasicBlock* block);
  llvm::Instruction* Branch(llvm::Value* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no);
  bool is_reachable() { return ir().GetInsertBlock() != nullptr; }

  llvm::GlobalVariable* NewGlobal(llvm::Type* type, llvm::Constant* initializer,
                                  const llvm::Twine& name);
  llvm::GlobalVariable* ConstantGlobal(llvm::Constant* value);
  // A temporary that holds `value`.
  llvm::Value* Spill(llvm::Value* value);
  // Without a type, the handle has that of the global.
  llvm::Value* Handle(llvm::Value* resource, const Type* type, llvm::Value* index);
  llvm::Value* CallFunction(llvm::Function* callee, llvm::ArrayRef<llvm::Value*> arguments);

  // Notes the capabilities and extensions of what leaves no declaration in the module. The entry
  // points carry them instead.
  void NoteFeatures(Annotations annotations);
  llvm::ArrayRef<Attribute> features() const { return features_; }

  Program& program;
  Evaluator evaluator;
  Declarations declarations;
  DebugLocations locations;
  std::optional<DebugVariables> debug;  // only when a debugger is to see variables

 private:
  llvm::Value* CallUnfolded(IrOp operation, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> operands) override {
    return CallOperation(ir(), operation, result, operands, token());
  }

  llvm::Module& module_;
  llvm::Function* function_ = nullptr;
  Position position_ = Position::kNone;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> constant_globals_;
  llvm::SmallVector<Attribute, 0> features_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_BUILDER_H_
