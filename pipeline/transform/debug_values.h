// Keeps a debugger informed while variables leave memory and aggregates fall apart. A record is no
// use of its value, so it ends up empty if nothing else needs that.
//
//   declare(%s, "s")                     value(%x, "s", fragment a)
//   store %x, %s.a                 =>    value(%y, "s", fragment b)
//   store %y, %s.b

#ifndef PIPELINE_TRANSFORM_DEBUG_VALUES_H_
#define PIPELINE_TRANSFORM_DEBUG_VALUES_H_

#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "pipeline/transform/members.h"
#include "pipeline/transform/variable.h"

namespace weft {

// A variable of the source that lives in a local variable, or in a member of it as an `inout`
// parameter or `this` may.
struct Resident {
  llvm::DbgVariableRecord* declaration;
  llvm::SmallVector<unsigned, 4> members;
  llvm::Type* type;
};
using Residents = llvm::SmallVector<Resident, 1>;
Residents ResidentsOf(const Variable& variable);

// Says that `store`, which is about to go, gave this value to this member of their variable.
void DescribeStore(const Residents& residents, llvm::StoreInst& store,
                   llvm::ArrayRef<unsigned> members, llvm::Value* value);

// Says which fragment of the residents of a struct each of its new `parts` holds.
void DescribeSplit(const Variable& variable, llvm::ArrayRef<llvm::AllocaInst*> parts);

// Gives each parameter that is passed this variable by reference the value that it starts with.
// That takes a load, which joins the variable's accesses.
void DescribeArguments(Variable& variable);

// Shows a static variable that has become `local` as a variable of that function.
void DescribeLocalized(const llvm::GlobalVariable& global, llvm::AllocaInst& local);

// Adds a record for each known member or component of the aggregates and vectors that the block's
// records name, since the whole may not be needed as one value.
void DescribeMembers(llvm::BasicBlock& block, const Members& members);

// The component of its vector that a record with one operand stands for, if it is for just one.
std::optional<unsigned> LaneOf(const llvm::DbgVariableRecord& record);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_DEBUG_VALUES_H_
