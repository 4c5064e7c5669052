// What the files that each select one kind of instruction share: the id of every LLVM value.

#ifndef PASSES_SELECT_INSTRUCTIONS_SELECTOR_H_
#define PASSES_SELECT_INSTRUCTIONS_SELECTOR_H_

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"
#include "passes/select_instructions/code.h"
#include "passes/select_instructions/debug_graph.h"
#include "passes/select_instructions/functions.h"
#include "pipeline/ir/walk.h"

namespace weft::selection {

// The accesses that do not follow their memory's type, and the types at their roots.
struct UntypedAccesses {
  std::vector<llvm::Instruction*> accesses;
  llvm::DenseMap<const llvm::Value*, llvm::Type*> root_types;
};

class Selector : public Code {
 public:
  Selector(ModuleBuilder& builder, Types& types, Globals& globals, Functions& functions,
           DebugGraph* debug);

  // A value in the type that it happens to have: for a scalar or vector the plain type, signedness
  // aside; for an aggregate any type that matches; for a handle the pointer to its resource.
  Id Get(llvm::Value* value);
  Id Get(llvm::Value* value, const Type* type);
  Id GetPlain(llvm::Value* value) { return Get(value, PlainOf(value)); }
  // A logical pointer, or 0 if it has no typed path.
  Id GetPointer(llvm::Value* pointer);
  const Type* PlainOf(const llvm::Value* value) { return types.Plain(value->getType()); }

  // The id that an instruction or parameter has been given, or 0.
  Id Lookup(const llvm::Value* value) const { return values_.lookup(value); }
  void Set(const llvm::Value* value, Id id) { values_[value] = id; }
  void ForgetBlock() { constant_pointers_.clear(); }
  // Forgets the last function, and makes room for one of that many instructions.
  void StartFunction(size_t instructions) {
    values_.clear();
    values_.reserve(instructions);
    Reserve(instructions + instructions / 2);
    builder.ReserveIds(instructions + instructions / 2);
  }

  // Adds an access to `untyped`. Its result is left undefined, so the module is of no use.
  void SetAside(llvm::Instruction& access);

  // An error that quotes the instruction.
  Id Unsupported(const llvm::Instruction& instruction);

  Functions& functions;
  DebugGraph* const debug;  // null unless variables are to be described
  // Values that derive from `hlsl.non_uniform`.
  const llvm::DenseSet<const llvm::Value*> non_uniform;
  UntypedAccesses untyped;

 private:
  Id SelectConstantExpression(llvm::ConstantExpr* expression);

  InstructionMap<Id> values_;
  llvm::SmallDenseMap<const llvm::Value*, Id, 8> constant_pointers_;
};

// Each of these gives the id of the instruction's result, or 0 if it has none.

// arithmetic.cc
Id SelectUnary(Selector& s, llvm::UnaryOperator& instruction);
Id SelectBinary(Selector& s, llvm::BinaryOperator& instruction);
Id SelectComparison(Selector& s, llvm::CmpInst& comparison);
Id SelectCast(Selector& s, unsigned opcode, llvm::Value* operand, llvm::Type* type);
Id SelectChoice(Selector& s, llvm::SelectInst& choice);

// aggregates.cc
Id SelectExtractElement(Selector& s, llvm::ExtractElementInst& extract);
Id SelectInsertElement(Selector& s, llvm::InsertElementInst& insert);
Id SelectShuffle(Selector& s, llvm::ShuffleVectorInst& shuffle);
Id SelectExtractValue(Selector& s, llvm::ExtractValueInst& extract);
Id SelectInsertValue(Selector& s, llvm::InsertValueInst& insert);

// atomics.cc
Id SelectAtomic(Selector& s, llvm::Instruction& instruction);

// calls.cc
Id SelectCall(Selector& s, llvm::CallInst& call);

// inline_spirv.cc
Id SelectInlineSpirv(Selector& s, llvm::CallInst& call);

// operations.cc, for a callee that the grammar describes
Id SelectOperation(Selector& s, llvm::CallInst& call, const Callee& callee);
// The contents of a constant global that holds a string.
llvm::StringRef StringOperand(Selector& s, llvm::Value* operand);

// blocks.cc: everything between OpFunction's parameters and OpFunctionEnd
void SelectBody(Selector& s, llvm::Function& function);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_SELECTOR_H_
