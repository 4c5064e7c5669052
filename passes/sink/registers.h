// An estimate of the registers that values take in each lane. The more a shader needs, the fewer
// waves fit a GPU, and the less that has to do while it waits for memory.

#ifndef PASSES_SINK_REGISTERS_H_
#define PASSES_SINK_REGISTERS_H_

#include <cstddef>

#include "llvm/IR/Instruction.h"
#include "pipeline/ir/walk.h"

namespace weft::sink {

class Registers {
 public:
  // Instructions come in reverse postorder. Gives what Of() will.
  unsigned Add(llvm::Instruction& instruction, bool in_loop_header);

  // Booleans take none, nor does what is read from a uniform address, or an integer made of that: a
  // wave keeps one copy of them.
  unsigned Of(const llvm::Value* value) const;

  void Reserve(size_t instructions) { per_lane_.reserve(instructions); }

 private:
  bool IsPerLane(llvm::Instruction& instruction, bool in_loop_header) const;

  InstructionMap<unsigned> per_lane_;
};

}  // namespace weft::sink

#endif  // PASSES_SINK_REGISTERS_H_
