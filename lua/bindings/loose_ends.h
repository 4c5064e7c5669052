// What a script may leave open, since it can only be settled when the code around it is complete:
// the tokens of its convergent calls, and the target's spelling of its operations.

#ifndef LUA_BINDINGS_LOOSE_ENDS_H_
#define LUA_BINDINGS_LOOSE_ENDS_H_

#include <optional>

#include "llvm/ADT/SmallPtrSet.h"
#include "pipeline/core/unit.h"

namespace weft::lua {

class LooseEnds {
 public:
  // Call with the properties that an edit makes uncertain.
  void Remember(Properties properties) { known_.Add(properties); }
  // Call before code is first added. Only valid IR can be asked what was not known of it.
  void NoteLowering(const Unit& unit, bool is_valid);
  // Gives a convergent call room for its token, so that its handle outlives CompleteTokens. Returns
  // the instruction, or the one that took its place.
  llvm::Instruction& AwaitToken(llvm::Instruction& added);

  bool IsOpen() const { return lowered_.has_value(); }
  // A function waits while one of its blocks has no terminator.
  void CompleteTokens(llvm::Module& module);
  // Brings the operations that were added as far as the unit's own were. The IR must be valid.
  void Lower(Unit& unit);

 private:
  void Await(llvm::Function& first);

  llvm::SmallPtrSet<const llvm::Function*, 4> awaiting_;
  Properties known_;
  std::optional<Properties> lowered_;
};

}  // namespace weft::lua

#endif  // LUA_BINDINGS_LOOSE_ENDS_H_
