// How scripts change the IR. Each edit refuses what could corrupt LLVM's memory, such as a value of
// another type or unit. What is merely invalid is left to the verifier, which runs after the pass.

#ifndef LUA_BINDINGS_IR_EDITS_H_
#define LUA_BINDINGS_IR_EDITS_H_

#include "lua/bindings/ir_handles.h"

namespace weft::lua {

// A call's arguments, or all the operands of another instruction.
llvm::MutableArrayRef<llvm::Use> VisibleOperands(llvm::Instruction& instruction);

// A `value` is a handle, or a Lua number or boolean that takes the type of what it replaces.
llvm::Error SetOperand(Call& call, const InstructionHandle& self, int64_t position, Slot value);
llvm::Error ReplaceUses(Call& call, const InstructionHandle& self, Slot value);
llvm::Error ReplaceInstruction(Call& call, const InstructionHandle& self, Slot value);
llvm::Error EraseInstruction(Call& call, const InstructionHandle& self);

// `text` is one instruction in LLVM's syntax, where $1, $2... are the call's further arguments.
llvm::Expected<Datum> InsertBefore(Call& call, const InstructionHandle& self, llvm::StringRef text);
llvm::Expected<Datum> InsertAfter(Call& call, const InstructionHandle& self, llvm::StringRef text);
llvm::Expected<Datum> AppendInstruction(Call& call, const BlockHandle& self, llvm::StringRef text);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_EDITS_H_
