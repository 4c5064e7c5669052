// Finds, among the many functions of one name, those whose parameters begin with given types. So
// neither a declaration nor a call with just a function's types has to look at all the others.

#ifndef PASSES_PARSE_HLSL_SEMA_OVERLOAD_INDEX_H_
#define PASSES_PARSE_HLSL_SEMA_OVERLOAD_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/syntax/symbols.h"

namespace weft::hlsl {

class OverloadIndex {
 public:
  // Fewer are searched faster without an index.
  static constexpr size_t kMinOverloads = 32;

  // Of `overloads`, in their order, at least those that begin with these plain types. Nothing if
  // types cannot tell: a template is among them, or they are of several scopes. What was added to
  // `overloads` since the last call is indexed now.
  std::optional<llvm::ArrayRef<Symbol*>> Find(llvm::ArrayRef<Symbol*> overloads,
                                              llvm::ArrayRef<const Type*> types);

 private:
  size_t count_ = 0;
  bool is_usable_ = true;
  llvm::DenseMap<uint64_t, llvm::TinyPtrVector<Symbol*>> by_prefix_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_OVERLOAD_INDEX_H_
