// How scripts change the code of a function. Each edit refuses what could corrupt LLVM's memory.
// What is merely invalid is left to the verifier, which runs after the pass.

#ifndef LUA_BINDINGS_IR_EDITS_H_
#define LUA_BINDINGS_IR_EDITS_H_

#include <optional>

#include "lua/bindings/ir_handles.h"

namespace weft::lua {

// A `value` is a handle, or a Lua constant that takes the type of what it replaces.
llvm::Error SetOperand(Call& call, const InstructionHandle& self, int64_t position, Slot value);
llvm::Error SetIncoming(Call& call, const InstructionHandle& self, const BlockHandle& from,
                        Slot value);
llvm::Error ReplaceUses(Call& call, const InstructionHandle& self, Slot value);
llvm::Error ReplaceInstruction(Call& call, const InstructionHandle& self, Slot value);
llvm::Error EraseInstruction(Call& call, const InstructionHandle& self);
llvm::Error MoveBefore(Call& call, const InstructionHandle& self, const InstructionHandle& other);

// `what` is a call as a table, or one instruction in LLVM's syntax, where $1, $2... are the further
// arguments.
llvm::Expected<Datum> InsertBefore(Call& call, const InstructionHandle& self, Slot what);
llvm::Expected<Datum> InsertAfter(Call& call, const InstructionHandle& self, Slot what);
llvm::Expected<Datum> AppendInstruction(Call& call, const BlockHandle& self, Slot what);

llvm::Expected<Datum> AddBlock(Call& call, const FunctionHandle& self,
                               std::optional<llvm::StringRef> name);
llvm::Expected<Datum> SplitBlock(Call& call, const InstructionHandle& self);
llvm::Expected<Results> BranchBefore(Call& call, const InstructionHandle& self, Slot condition);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_EDITS_H_
