// Computes the components of long vectors one by one.

#ifndef PASSES_SPLIT_LONG_VECTORS_COMPONENTS_H_
#define PASSES_SPLIT_LONG_VECTORS_COMPONENTS_H_

#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/layout/long_vectors.h"

namespace weft::split_long_vectors {

// It is shown a function's instructions with definitions before their uses. A long vector that it
// has not computed itself must by then be an array, or a constant.
class Components {
 public:
  Components(llvm::LLVMContext& context, layout::SplitTypes& types)
      : builder_(context), types_(types) {}

  // Returns false if `instruction` does not work component by component.
  bool Split(llvm::Instruction& instruction);

  // Erases what was split. A vector that is still needed whole is put together as an array.
  void Finish();

 private:
  using Parts = llvm::SmallVector<llvm::Value*, 16>;

  llvm::Value* Part(llvm::Value* value, unsigned i);
  llvm::Value* Choose(llvm::Value* index, unsigned i, llvm::Value* yes, llvm::Value* no);
  llvm::Value* Gather(llvm::Type* type, llvm::ArrayRef<llvm::Value*> parts);
  llvm::Value* Compute(llvm::Instruction& instruction, unsigned i);
  llvm::Value* ComputeCall(llvm::CallInst& call, llvm::Type* result, unsigned i);
  llvm::Value* Reduce(llvm::CallInst& call);
  llvm::Value* ComputePair(llvm::CallInst& call);
  llvm::Value* ComputeWhole(llvm::Instruction& instruction);
  bool ComputeParts(llvm::Instruction& instruction, Parts& parts);
  void FillPhis(llvm::PHINode& phi);

  llvm::IRBuilder<> builder_;
  layout::SplitTypes& types_;
  llvm::DenseMap<llvm::Value*, Parts> parts_;
  std::vector<llvm::Instruction*> originals_;
};

}  // namespace weft::split_long_vectors

#endif  // PASSES_SPLIT_LONG_VECTORS_COMPONENTS_H_
