// Constants and global variables. Each is made when it is first asked for.

#ifndef PASSES_SELECT_INSTRUCTIONS_GLOBALS_H_
#define PASSES_SELECT_INSTRUCTIONS_GLOBALS_H_

#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "passes/select_instructions/module_builder.h"
#include "passes/select_instructions/types.h"

namespace weft::selection {

class Globals {
 public:
  Globals(ModuleBuilder& builder, Types& types) : builder_(builder), types_(types) {}

  // A constant in any type that matches its own.
  Id Constant(llvm::Constant* constant, const Type* type);
  Id Undef(const Type* type);
  Id Null(const Type* type);
  // An integer, or a vector with that integer in each component.
  Id Splat(const Type* type, uint64_t bits);

  // The pointer to a variable, or the value of a specialization constant.
  Id Variable(llvm::GlobalVariable* global);
  // The same if it has been made, or 0.
  Id Existing(llvm::GlobalVariable* global) const { return variables_.lookup(global); }
  // A kernel's, by its SpecId and its default.
  Id SpecializationConstant(uint32_t number, llvm::Constant* value);
  // The Input variable for a built-in: the module's own if it declares one.
  Id BuiltIn(spv::BuiltIn built_in, const Type* type);
  // The untyped variable of a descriptor heap.
  Id Heap(spv::BuiltIn built_in);
  // A constant in its plain type, a node's name, or a variable.
  Id Operand(llvm::Constant* constant);

  // Gives `id` the decorations that the attributes list, which may name constants and globals.
  void Annotate(Id id, Attributes attributes);

  spv::StorageClass StorageOf(const llvm::GlobalVariable& global);

 private:
  Id MakeConstant(llvm::Constant* constant, const Type* type);
  Id MakeComposite(llvm::Constant* constant, const Type* type);
  Id MakeExpression(llvm::ConstantExpr* expression, const Type* type);
  Id Operation(Op opcode, const Type* type, llvm::ArrayRef<Id> operands);
  Id Retyped(Id pointer, const Type* type);
  Id MakeVariable(llvm::GlobalVariable* global, std::optional<Declaration> declaration);
  Id MakeSpecializationConstant(llvm::GlobalVariable* global, Declaration declaration);

  ModuleBuilder& builder_;
  Types& types_;
  llvm::DenseMap<std::pair<llvm::Constant*, const Type*>, Id> constants_;
  llvm::DenseMap<llvm::GlobalVariable*, Id> variables_;
  llvm::DenseMap<uint32_t, Id> built_ins_;
  llvm::DenseMap<std::pair<uint32_t, llvm::Constant*>, Id> specialized_;
  unsigned depth_ = 0;
};

bool IsSpecializationConstant(const llvm::GlobalVariable& global);

// Adds LinkageAttributes, as an export if the symbol is defined here.
void DecorateLinkage(ModuleBuilder& builder, Id id, llvm::StringRef name, bool defined);

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_GLOBALS_H_
