// The function that is being generated, and the functions that generate its parts.

#ifndef PASSES_PARSE_HLSL_GENERATE_FRAME_H_
#define PASSES_PARSE_HLSL_GENERATE_FRAME_H_

#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/generate/builder.h"
#include "passes/parse_hlsl/generate/functions.h"
#include "passes/parse_hlsl/generate/globals.h"
#include "passes/parse_hlsl/generate/places.h"

namespace weft::hlsl {

struct JumpTargets {
  llvm::BasicBlock* on_break = nullptr;
  llvm::BasicBlock* on_continue = nullptr;
  unsigned loops = 0;                  // around the statement
  llvm::SwitchInst* labels = nullptr;  // null unless `break` leaves a switch
  llvm::BasicBlock* last_label = nullptr;
};

struct Frame {
  llvm::IRBuilder<>& ir() const { return builder.ir(); }

  Builder& builder;
  Globals& globals;
  Functions& functions;
  const Function* source = nullptr;  // null in a static's initializer
  llvm::DenseMap<const Variable*, Place> locals{0};
  JumpTargets jumps = {};
};

// expressions.cc
llvm::Value* Emit(Frame& f, const Expr& expr);
// What an assignment, `++` or `--` has written to, and its value.
struct Update {
  Place place;
  llvm::Value* value;
};
Update EmitUpdate(Frame& f, const Expr& expr);

// access.cc
// Whether it is, or is part of, a `precise` variable or field.
bool IsPrecise(const Expr& target);
Place PlaceOf(Frame& f, const Expr& expr);
// The value of a subscript, as a word.
llvm::Value* Index(Frame& f, const Expr& expr);

// calls.cc
llvm::Value* EmitCall(Frame& f, const Expr& expr);
llvm::Value* EmitBuiltinCall(Frame& f, const Expr& expr);

// locals.cc
// Gives a local its place; `value` is null if it has no initializer.
void Define(Frame& f, const Variable& variable, llvm::Value* value);
void DefineParameters(Frame& f);
llvm::Value* EmitInitializer(Frame& f, const Variable& variable);
void EmitDeclaration(Frame& f, const Variable& variable);

// statements.cc
void Emit(Frame& f, const Stmt& stmt);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_FRAME_H_
