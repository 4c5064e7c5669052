// How an instruction may notice the other invocations, or be noticed by them.

#ifndef PIPELINE_ANALYSIS_SHARING_H_
#define PIPELINE_ANALYSIS_SHARING_H_

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instruction.h"

namespace weft {

// The address space in which Clang puts `groupshared` variables.
inline constexpr unsigned kGroupSharedSpace = 3;

// Whether another invocation's write shows in the variable or resource without a barrier.
bool IsCoherent(const llvm::GlobalVariable& global);

// Whether it reads what another invocation may write meanwhile, so that a loop can wait for that.
bool Listens(const llvm::Instruction& instruction);

// Whether it listens, or does what another invocation could see.
bool Communicates(const llvm::Instruction& instruction);

// Whether it may matter which iteration of a loop runs it: it communicates, works across lanes, or
// reaches a resource by an index that may be uniform only there.
bool DependsOnIteration(const llvm::Instruction& instruction);

}  // namespace weft

#endif  // PIPELINE_ANALYSIS_SHARING_H_
