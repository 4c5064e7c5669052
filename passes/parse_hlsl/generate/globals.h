// Variables outside functions: statics, resources, and the members of constant buffers. Each gets
// its global when it is first used.

#ifndef PASSES_PARSE_HLSL_GENERATE_GLOBALS_H_
#define PASSES_PARSE_HLSL_GENERATE_GLOBALS_H_

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/ValueHandle.h"
#include "passes/parse_hlsl/generate/places.h"

namespace weft::hlsl {

class Globals {
 public:
  explicit Globals(Builder& builder) : b_(builder) {}

  Place PlaceOf(const Variable& variable);
  // In its constant buffer.
  Place UniformPlace(const Variable& variable);
  llvm::GlobalVariable* GlobalFor(const Variable& variable, bool is_used = true);
  // `ResourceDescriptorHeap[index]` as a `type`.
  llvm::Value* HeapHandle(const Expr& element, llvm::Value* index, const Type* type);

  // Adds the resources that nothing used, and puts all in the order of the source, which bindings
  // follow.
  void OrderGlobals();

  // Those in use whose initializers are no constants, and are still to be generated.
  std::deque<const Variable*> uninitialized;
  // The values of expressions whose type says `globallycoherent`.
  std::vector<llvm::WeakTrackingVH> coherent_handles;

 private:
  llvm::GlobalVariable* NewResource(const Variable& variable, bool is_used);
  llvm::GlobalVariable* NewStatic(const Variable& variable);
  llvm::Value* BundleValue(const Variable& variable);
  llvm::Value* BundlePart(llvm::ArrayRef<llvm::GlobalVariable*>& resources, const Type* type,
                          const Place* data);
  void DeclareBundle(const Variable& variable, const Type* type, const std::string& name,
                     const Variable* field, uint64_t& binding, bool is_used);

  Builder& b_;
  llvm::DenseMap<const Variable*, llvm::GlobalVariable*> globals_;
  llvm::DenseMap<const Variable*, std::vector<llvm::GlobalVariable*>> bundles_;
  llvm::MapVector<const Type*, llvm::GlobalVariable*> heaps_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_GLOBALS_H_
