// SPIR-V's rules for calls.
//
// SPIRV-Tools looks for recursion from every function in turn, which is quadratic in a chain of
// calls. Once there is known to be none, it only needs to see each entry point call what it
// reaches.

#ifndef PASSES_VALIDATE_CALLS_H_
#define PASSES_VALIDATE_CALLS_H_

#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "passes/validate/blocks.h"
#include "passes/validate/declarations.h"
#include "passes/validate/marks.h"
#include "passes/validate/plain_types.h"
#include "passes/validate/value_rules.h"

namespace weft::validate {

// By an entry point's function.
using ReachedFunctions = llvm::SmallDenseMap<Id, std::vector<Id>, 2>;

class Calls {
 public:
  struct MadeUp {
    std::vector<Instruction> variables;  // for the calls' arguments
    std::vector<Instruction> calls;
  };

  Calls(const Module& module, const Definitions& definitions, const Marks& marks,
        const Dialect& dialect, const PlainTypes& types, const ValueRules& rules);

  // Whether it is right, and may be left out.
  bool Prove(const Instruction& call) const;
  // What stands in the digest for the calls that are left out, if `function` is an entry point.
  MadeUp From(Id function, Module& digest, Declarations& declarations) const;

 private:
  std::optional<llvm::ArrayRef<Id>> PlainParameters(const Instruction& function) const;
  bool IsLocalPointer(Id type) const;
  bool Fits(Id argument, Id parameter) const;

  const llvm::ArrayRef<Instruction> functions_;
  const Definitions& definitions_;
  const Marks& marks_;
  const Dialect& dialect_;
  const PlainTypes& types_;
  const ValueRules& rules_;
  const std::optional<ReachedFunctions> reached_;  // nothing if all calls must stay
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_CALLS_H_
