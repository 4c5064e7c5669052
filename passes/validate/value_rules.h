// SPIR-V's rules for the instructions that most code is made of: arithmetic, composites, and
// accesses to memory, all on plain types. Like the rules of flow, these only ever prove an
// instruction right, and say no to whatever they do not know.

#ifndef PASSES_VALIDATE_VALUE_RULES_H_
#define PASSES_VALIDATE_VALUE_RULES_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "passes/validate/blocks.h"
#include "passes/validate/marks.h"
#include "passes/validate/plain_types.h"

namespace weft::validate {

bool IsGlsl(const Instruction& import);

class ValueRules {
 public:
  ValueRules(const Module& module, const Definitions& definitions, const Marks& marks,
             const PlainTypes& types);

  // Takes a function's instructions in their order. What they name must be defined.
  bool Prove(const Instruction& instruction);
  // All but where its edges lead, of a block in a function that gives `result_type`.
  bool ProveEnding(llvm::ArrayRef<Instruction> ending, Id result_type) const;

  // The type of a value that is plain, and that nothing has singled out; otherwise 0.
  Id TypeOfValue(Id value) const;
  // Whether stores may go through a plain pointer.
  bool IsWritable(const Instruction& pointer) const;

 private:
  bool ProveLanewise(const char* signature, Id result_type, llvm::ArrayRef<Id> operands) const;
  bool ProveProduct(const Instruction& instruction) const;
  bool ProveConstruction(const Instruction& instruction) const;
  bool ProveShuffle(const Instruction& instruction) const;
  bool ProveAccessChain(const Instruction& instruction);
  bool ProveAccess(Id pointer, Id type) const;
  bool ProveArrayLength(const Instruction& instruction) const;
  bool MatchLogically(Id a, Id b);

  Id PartAt(Id composite, llvm::ArrayRef<uint32_t> indices) const;
  // Not plain, unless the pointer is one that logical addressing allows.
  const PlainType& TypeOfPointer(Id pointer) const;

  const uint32_t version_;
  const Definitions& definitions_;
  const Marks& marks_;
  const PlainTypes& types_;
  std::vector<bool> writable_;  // of the access chains that are proved
  llvm::DenseSet<std::pair<Id, Id>> matching_;
};

}  // namespace weft::validate

#endif  // PASSES_VALIDATE_VALUE_RULES_H_
