// What a row's expander works with: one call, and a builder in front of it.

#ifndef TARGETS_EXPANSION_H_
#define TARGETS_EXPANSION_H_

#include <string_view>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "targets/table.h"

namespace weft {

class Expansion {
 public:
  using Operands = llvm::ArrayRef<llvm::Value*>;

  // Replaces `call` with what `spelling` makes of it, given the types of `operation`. Returns false
  // after an error.
  static bool Replace(Unit& unit, llvm::CallInst& call, const Spelling& spelling, IrOp operation);

  const Unit& unit() const { return unit_; }
  llvm::CallInst& call() const { return call_; }
  llvm::IRBuilder<>& ir() { return ir_; }

  llvm::Value* operator[](unsigned index) const { return call_.getArgOperand(index); }
  llvm::SmallVector<llvm::Value*, 12> operands() const {
    return {call_.arg_begin(), call_.arg_end()};
  }
  llvm::Type* result() const { return call_.getType(); }
  std::string_view instruction() const { return spelling_.instruction; }

  // Calls `spirv.NAME` with the row's effect, and the call's convergence token.
  llvm::Value* Emit(std::string_view name, llvm::Type* result, Operands operands);
  // The row's own instruction, with the call's result type.
  llvm::Value* Emit(Operands operands) { return Emit(instruction(), result(), operands); }
  // The same with another effect.
  llvm::Value* Emit(std::string_view name, llvm::Type* result, Operands operands, Effect effect);
  // Calls `spirv.NAME`, which is a function of its operands.
  llvm::Value* Pure(std::string_view name, llvm::Type* result, Operands operands) {
    return Emit(name, result, operands, Effect::kPure);
  }

  // Calls an intrinsic that depends on the other lanes, with the call's convergence token.
  llvm::Value* Convergent(llvm::Intrinsic::ID intrinsic, llvm::Type* overload, Operands operands);

  // An i32 for a number or an enumerant.
  llvm::ConstantInt* Word(auto value) { return ir_.getInt32(static_cast<uint32_t>(value)); }
  // The call's result, from one scalar for each component of its operands.
  llvm::Value* ByComponent(llvm::function_ref<llvm::Value*(Operands)> function);

  // Reports an error at the call, and returns null.
  llvm::Value* Fail(const llvm::Twine& message);

 private:
  Expansion(Unit& unit, llvm::CallInst& call, const Spelling& spelling)
      : unit_(unit), call_(call), spelling_(spelling), ir_(&call) {}

  Unit& unit_;
  llvm::CallInst& call_;
  const Spelling& spelling_;
  llvm::IRBuilder<> ir_;
  bool has_failed_ = false;
};

// A row's spelling that is only an expander.
constexpr Spelling Expand(Expander expand, Effect effect = Effect::kPure,
                          std::string_view types = {}) {
  return {{}, effect, expand, types};
}

// A row's spelling whose expander emits `instruction`.
constexpr Spelling Adapt(std::string_view instruction, Expander expand,
                         Effect effect = Effect::kPure, std::string_view types = {}) {
  return {instruction, effect, expand, types};
}

// The number of a vector's components; 1 for any other type.
unsigned ComponentCount(const llvm::Type* type);

}  // namespace weft

#endif  // TARGETS_EXPANSION_H_
