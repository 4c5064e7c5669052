// From a script's values to operands of the IR. These refuse what could corrupt LLVM's memory, such
// as a value of another type or unit.

#ifndef LUA_BINDINGS_IR_OPERANDS_H_
#define LUA_BINDINGS_IR_OPERANDS_H_

#include <string>

#include "lua/bindings/ir_handles.h"

namespace weft::lua {

std::string TypeText(const llvm::Type* type);

// The function of an instruction, block or parameter; otherwise null.
const llvm::Function* OwnerOf(const llvm::Value* value);

// A call's arguments, or all the operands of another instruction.
llvm::MutableArrayRef<llvm::Use> VisibleOperands(llvm::Instruction& instruction);

// From a number or boolean, which fills a vector; a list, for the parts of a vector, array or
// struct; or a constant's handle.
llvm::Expected<llvm::Constant*> ReadConstant(Slot slot, llvm::Type* type);

// A handle that `user` can use, or else a constant: an `i32`, a `float` or an `i1`.
llvm::Expected<llvm::Value*> ReadOperand(Slot slot, const llvm::Function& user);

// The same, of this type.
llvm::Expected<llvm::Value*> ReadOperand(Slot slot, const llvm::Function& user, llvm::Type* type);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_OPERANDS_H_
