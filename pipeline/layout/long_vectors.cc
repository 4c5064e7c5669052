#include "pipeline/layout/long_vectors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DerivedTypes.h"

namespace weft::layout {

bool IsLongVector(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr && vector->getNumElements() > kMaxShortVector &&
         vector->getNumElements() <= kMaxLongVector;
}

bool KeepsLongVectors(const Options& options) {
  return llvm::is_contained(options.extensions, "SPV_EXT_long_vector");
}

bool SplitTypes::Splits(const llvm::Type* type) const {
  if (!IsLongVector(type)) return false;
  const unsigned length = llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
  return !is_kernel_ || (length != 8 && length != 16);
}

llvm::Type* SplitTypes::Of(llvm::Type* type) {
  if (Splits(type)) {
    return llvm::ArrayType::get(type->getScalarType(),
                                llvm::cast<llvm::FixedVectorType>(type)->getNumElements());
  }
  if (!type->isAggregateType() && !type->isFunctionTy()) return type;
  if (llvm::Type* known = known_.lookup(type)) return known;

  llvm::SmallVector<llvm::Type*, 8> parts;
  for (llvm::Type* part : type->subtypes()) parts.push_back(Of(part));
  if (llvm::ArrayRef(parts) == type->subtypes()) return known_[type] = type;
  if (type->isArrayTy()) {
    return known_[type] = llvm::ArrayType::get(parts[0], type->getArrayNumElements());
  }
  if (type->isFunctionTy()) {
    return known_[type] = llvm::FunctionType::get(parts[0], llvm::ArrayRef(parts).drop_front(),
                                                  type->isFunctionVarArg());
  }
  return known_[type] = llvm::StructType::get(type->getContext(), parts,
                                              llvm::cast<llvm::StructType>(type)->isPacked());
}

}  // namespace weft::layout
