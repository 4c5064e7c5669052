// Calls that scripts make, to functions and to the operations of pipeline/ir/operations.def.

#ifndef LUA_BINDINGS_IR_CALLS_H_
#define LUA_BINDINGS_IR_CALLS_H_

#include <string>
#include <vector>

#include "llvm/IR/Instructions.h"
#include "lua/bindings/binding.h"

namespace weft::lua {

// Whether only an operation can have this name.
bool IsOperationName(llvm::StringRef name);

// Makes `call` one to the operation `name`, which may end in its type, if it has the types for
// that. The operation is declared in `module`.
llvm::Error BindOperation(llvm::CallInst& call, llvm::StringRef name, llvm::Module& module);

// A call that is in no block yet, from { "hlsl.fmax", a, b, type = "float" } or { fn, a, b }.
llvm::Expected<llvm::Instruction*> MakeCall(Slot table, llvm::Function& user);

// The names of an operation's traits, as a set.
Record TraitSet(uint16_t traits);

// The table, for `weft.operations`.
std::vector<Record> Operations(Call& call);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_CALLS_H_
