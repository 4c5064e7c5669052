// What scripts can ask about control flow. The answers are kept until the unit changes.

#ifndef LUA_BINDINGS_IR_FLOW_H_
#define LUA_BINDINGS_IR_FLOW_H_

#include <vector>

#include "lua/bindings/ir_handles.h"

namespace weft::lua {

llvm::Expected<std::vector<Record>> Loops(Call& call, const FunctionHandle& function);
llvm::Expected<std::vector<Record>> Regions(Call& call, const FunctionHandle& function);

std::vector<Datum> Successors(Call& call, const BlockHandle& block);
llvm::Expected<std::vector<Datum>> Predecessors(Call& call, const BlockHandle& block);
llvm::Expected<Datum> Dominator(Call& call, const BlockHandle& block);
llvm::Expected<bool> Dominates(Call& call, const BlockHandle& block, const BlockHandle& other);
llvm::Expected<Datum> Merge(Call& call, const BlockHandle& block);
llvm::Expected<Datum> ContinueTarget(Call& call, const BlockHandle& block);
llvm::Expected<bool> InDivergentFlow(Call& call, const BlockHandle& block);

llvm::Expected<bool> IsDivergent(Call& call, const InstructionHandle& instruction);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_IR_FLOW_H_
