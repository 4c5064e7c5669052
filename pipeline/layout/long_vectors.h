// A shader's vectors have four components at most, unless the user asks for SPV_EXT_long_vector.
// Without that a longer one becomes an array, which lies in a buffer just as the vector does.

#ifndef PIPELINE_LAYOUT_LONG_VECTORS_H_
#define PIPELINE_LAYOUT_LONG_VECTORS_H_

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Type.h"
#include "pipeline/core/options.h"

namespace weft::layout {

inline constexpr unsigned kMaxShortVector = 4;
inline constexpr unsigned kMaxLongVector = 1024;

bool IsLongVector(const llvm::Type* type);

// Whether the module may have long vectors as such.
bool KeepsLongVectors(const Options& options);

// Gives types with an array in place of each long vector, at any depth.
class SplitTypes {
 public:
  // A kernel has vectors of 8 and 16 components too.
  explicit SplitTypes(bool is_kernel = false) : is_kernel_(is_kernel) {}

  // Whether this is a vector that becomes an array.
  bool Splits(const llvm::Type* type) const;
  llvm::Type* Of(llvm::Type* type);
  bool Changes(llvm::Type* type) { return type->getNumContainedTypes() != 0 && Of(type) != type; }

  // For a type whose long vectors do not show in its parts. It must come before any question.
  void Replace(llvm::Type* type, llvm::Type* split) { known_[type] = split; }

 private:
  bool is_kernel_;
  llvm::DenseMap<llvm::Type*, llvm::Type*> known_;
};

}  // namespace weft::layout

#endif  // PIPELINE_LAYOUT_LONG_VECTORS_H_
