// The instructions of one function. Selection emits freely and looks back through what it has
// emitted; a *pure* instruction that nothing came to use is dropped when the function is finished.

#ifndef PASSES_SELECT_INSTRUCTIONS_CODE_H_
#define PASSES_SELECT_INSTRUCTIONS_CODE_H_

#include <cstdint>
#include <tuple>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "passes/select_instructions/globals.h"
#include "passes/select_instructions/module_builder.h"
#include "passes/select_instructions/types.h"

namespace weft::selection {

class Code {
 public:
  struct Line {
    spirv::Instruction instruction;
    const llvm::DILocation* location = nullptr;
    bool pure = false;
    uint16_t id_count = 0;  // of the operands that come first and are ids
  };

  Code(ModuleBuilder& builder, Types& types, Globals& globals)
      : builder(builder), types(types), globals(globals) {}

  // The operands are `ids` and then `rest`, any id among which must have gone through Use().
  // Without a type there is no result.
  Id Emit(Op opcode, const Type* type, llvm::ArrayRef<Id> ids, llvm::ArrayRef<uint32_t> rest = {});
  Id Pure(Op opcode, const Type* type, llvm::ArrayRef<Id> ids,
          llvm::ArrayRef<uint32_t> literals = {});
  // A pure instruction whose result takes the signedness that its first use wants.
  Id PureOfAnySign(Op opcode, const Type* type, llvm::ArrayRef<Id> ids);
  // A pure instruction that is emitted once in each block.
  Id Shared(Op opcode, const Type* type, Id first, Id second = 0);
  Id Use(Id id);

  void Reserve(size_t lines) { lines_.reserve(lines); }
  void StartBlock(Id label);
  // A variable of the function, which goes to its first block.
  Id Variable(const Type* pointee);
  void SetLocation(const llvm::DILocation* location) { location_ = location; }

  const Type* TypeOf(Id id) const { return builder.TypeOf(id); }
  // The instruction of this function that defines `id`, or an OpNop. Emitting makes it stale.
  const spirv::Instruction& Definition(Id id) const;
  // Gives `id` another signedness, if its instruction is still free to.
  bool TryRetype(Id id, const Type* type);
  // Phis get their operands as their predecessors end.
  void AppendOperands(Id phi, llvm::ArrayRef<Id> ids);

  // Reports an error, and gives a stand-in for the value that could not be made.
  Id Fail(const Type* type, const llvm::Twine& message);

  // The instructions that are needed, in order. Their results get their decorations.
  std::vector<Line> Finish();

  ModuleBuilder& builder;
  Types& types;
  Globals& globals;

 private:
  void DropUnused();
  void Decorate(const spirv::Instruction& instruction);

  std::vector<Line> lines_;
  std::vector<Line> variables_;
  llvm::SmallDenseMap<std::tuple<uint32_t, Id, Id, Id>, Id, 8> shared_;
  const llvm::DILocation* location_ = nullptr;
  spirv::Instruction none_;
};

}  // namespace weft::selection

#endif  // PASSES_SELECT_INSTRUCTIONS_CODE_H_
