// Turns the checked tree into LLVM IR, in the conventions of docs/ir.md. Only what an entry point
// or an exported function reaches is generated. The checker evaluates constant expressions here
// too, so that a constant has exactly the value that the same code would compute.

#ifndef PASSES_PARSE_HLSL_GENERATE_GENERATOR_H_
#define PASSES_PARSE_HLSL_GENERATE_GENERATOR_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "passes/parse_hlsl/generate/debug_locations.h"
#include "passes/parse_hlsl/generate/debug_variables.h"
#include "passes/parse_hlsl/generate/declarations.h"
#include "passes/parse_hlsl/syntax/program.h"
#include "passes/parse_hlsl/types/value_builder.h"

namespace weft::hlsl {

// Where an expression's value is, so that part of it can be read or written.
struct Place {
  enum class Kind : uint8_t {
    kValue,      // nowhere: `ir` is the value
    kMemory,     // at the pointer `ir`
    kTexel,      // in the image `ir`, at `index`
    kResources,  // in the global array `ir` of resources, from element `index` on
  };

  Kind kind = Kind::kValue;
  llvm::Value* ir = nullptr;
  const Type* type = nullptr;  // of the whole, whichever part is meant
  llvm::Value* index = nullptr;
  const Expr* subscript = nullptr;  // that gave the texel

  // At most one of these narrows it to a part.
  const Field* bits = nullptr;
  llvm::SmallVector<int, 4> components = {};
  llvm::Value* component = nullptr;  // chosen at run time

  bool is_whole() const { return bits == nullptr && components.empty() && component == nullptr; }
};

// Whether an argument for this parameter is a pointer.
bool IsPassedByAddress(const Variable& parameter);

class Generator final : public ValueBuilder {
 public:
  Generator(Program& program, llvm::Module& module);

  // The value of a constant expression, or null if it has none.
  llvm::Constant* Evaluate(const Expr& expr);

  void GenerateModule();

  void Error(const llvm::Twine& message) override { program_.reporter.Error(position_, message); }
  DeclaredType Declare(const Type* type) override { return declarations_.Of(type); }

 private:
  struct JumpTargets {
    llvm::BasicBlock* on_break = nullptr;
    llvm::BasicBlock* on_continue = nullptr;
    llvm::SwitchInst* labels = nullptr;
    llvm::BasicBlock* last_label = nullptr;
  };

  // module.cc
  llvm::Function* FunctionFor(const Function& function);
  llvm::Function* NewFunction(llvm::FunctionType* type, const llvm::Twine& name);
  void Describe(const Function& function);
  void BeginFunction(llvm::Function& function, llvm::StringRef name, Position position);
  void GenerateFunction(const Function& function);
  void GenerateInitializer(const Variable& variable);
  void GenerateStaticInitializer();
  void MoveTo(Position position);
  void NoteFeatures(Annotations annotations);
  Declaration ForDebugger(const Variable& variable);
  void ShowLocal(const Variable& variable, unsigned parameter = 0);
  void ShowParameters(const Function& function);

  // globals.cc
  llvm::Constant* ConstantOf(const Variable& variable);
  Place GlobalPlace(const Variable& variable);
  llvm::GlobalVariable* GlobalFor(const Variable& variable, bool is_used = true);
  llvm::GlobalVariable* NewGlobal(llvm::Type* type, llvm::Constant* initializer,
                                  const llvm::Twine& name);
  llvm::GlobalVariable* NewResource(const Variable& variable, bool is_used);
  llvm::GlobalVariable* NewStatic(const Variable& variable);
  llvm::GlobalVariable* ConstantGlobal(llvm::Constant* value);
  llvm::Value* Handle(llvm::Value* resource, const Type* type, llvm::Value* index);
  llvm::Value* HeapHandle(const Expr& element, const Type* type);
  Place UniformPlace(const Variable& variable);
  llvm::Value* BundleValue(const Variable& variable);
  llvm::Value* BundlePart(llvm::ArrayRef<llvm::GlobalVariable*>& resources, const Type* type,
                          const Place* data);
  void DeclareBundle(const Variable& variable, const Type* type, const std::string& name,
                     const Variable* field, uint64_t& binding, bool is_used);
  void OrderGlobals();

  // places.cc
  Place PlaceOf(const Expr& expr);
  Place VariablePlace(const Variable& variable);
  Place MemberPlace(const Place& whole, unsigned index, const Type* type);
  Place ElementPlace(const Expr& expr);
  Place ComponentPlace(Place whole, llvm::Value* index);
  Place SwizzlePlace(const Expr& expr);
  llvm::Value* Index(const Expr& expr);
  llvm::Value* ElementAddress(const Place& whole, llvm::ArrayRef<llvm::Value*> indices);
  llvm::Value* ComponentAddress(const Place& whole, int component);
  llvm::Value* Address(const Place& place, const Type* type);
  llvm::Value* Load(const Place& place);
  llvm::Value* LoadWhole(const Place& place);
  llvm::Value* LoadResources(const Place& place);
  void Store(const Place& place, llvm::Value* value);
  void StoreWhole(const Place& place, llvm::Value* value);
  llvm::Value* Merge(const Place& place, llvm::Value* whole, llvm::Value* part);
  llvm::Value* Spill(llvm::Value* value);

  // expressions.cc
  llvm::Value* Emit(const Expr& expr);
  llvm::Value* EmitUnrelaxed(const Expr& expr);
  Value Typed(const Expr& expr) { return {Emit(expr), expr.type}; }
  llvm::Value* EmitConstruct(const Expr& expr);
  llvm::Value* EmitUnary(const Expr& expr);
  llvm::Value* EmitBinary(const Expr& expr);
  llvm::Value* Arithmetic(Tok op, const Type* type, llvm::Value* left, llvm::Value* right);
  llvm::Value* EmitLogical(const Expr& expr);
  llvm::Value* EmitConditional(const Expr& expr);
  llvm::Value* EmitSelect(const Expr& expr);
  llvm::Value* EmitAssign(const Expr& expr);
  llvm::Value* EmitIncrement(const Expr& expr);
  llvm::Value* Precise(llvm::Value* value, bool is_precise);

  // calls.cc
  class Arguments;
  llvm::Value* EmitCall(const Expr& expr);
  llvm::Value* CallFunction(llvm::Function* callee, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* CallInlineSpirv(const Function& function, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* EmitBuiltinCall(const Expr& expr);

  // statements.cc
  void Emit(const Stmt& stmt);
  void Define(const Variable& variable, llvm::Value* value);
  void EmitDeclaration(const Variable& variable);
  void EmitBlock(const Stmt& stmt);
  void EmitIf(const Stmt& stmt);
  void EmitLoop(const Stmt& stmt);
  void EmitSwitch(const Stmt& stmt);
  void EmitLabel(const Stmt& stmt);
  void EmitReturn(const Stmt& stmt);
  llvm::BasicBlock* NewBlock();
  void Enter(llvm::BasicBlock* block);
  void Join(llvm::BasicBlock* block);
  void Jump(llvm::BasicBlock* target);
  llvm::Instruction* Branch(llvm::Value* condition, llvm::BasicBlock* yes, llvm::BasicBlock* no);
  bool is_reachable() { return ir().GetInsertBlock() != nullptr; }

  Program& program_;
  Declarations declarations_;
  DebugLocations locations_;
  std::optional<DebugVariables> debug_;  // only when a debugger is to see variables

  llvm::DenseMap<const Function*, llvm::Function*> functions_;
  std::deque<const Function*> pending_functions_;
  std::deque<const Variable*> pending_initializers_;
  std::vector<std::pair<unsigned, llvm::Function*>> initializers_;
  llvm::DenseMap<const Variable*, llvm::GlobalVariable*> globals_;
  llvm::DenseMap<const Variable*, std::vector<llvm::GlobalVariable*>> bundles_;
  llvm::DenseMap<const Variable*, llvm::Constant*> constants_;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> constant_globals_;
  llvm::MapVector<const Type*, llvm::GlobalVariable*> heaps_;
  llvm::DenseMap<const Function*, std::pair<unsigned, llvm::GlobalVariable*>> inline_spirv_;
  llvm::SmallVector<Attribute, 0> features_;  // capabilities and extensions that the code names
  llvm::Function* scratch_ = nullptr;         // holds what does not fold during Evaluate
  bool is_evaluating_ = false;

  // Of the function being generated.
  const Function* source_ = nullptr;
  llvm::Function* function_ = nullptr;
  llvm::DenseMap<const Variable*, Place> locals_;
  JumpTargets jumps_;
  Position position_ = Position::kNone;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_GENERATOR_H_
