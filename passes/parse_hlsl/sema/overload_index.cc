#include "passes/parse_hlsl/sema/overload_index.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

namespace weft::hlsl {
namespace {

// Never one of the two greatest numbers, which DenseMap keeps for itself.
uint64_t Extend(uint64_t prefix, const Type* type) {
  return static_cast<size_t>(llvm::hash_combine(prefix, type)) >> 1;
}

}  // namespace

std::optional<llvm::ArrayRef<Symbol*>> OverloadIndex::Find(llvm::ArrayRef<Symbol*> overloads,
                                                           llvm::ArrayRef<const Type*> types) {
  for (; is_usable_ && count_ < overloads.size(); ++count_) {
    auto* function = overloads[count_]->As<Function>();
    if (function == nullptr || function->scope != overloads.front()->scope) {
      is_usable_ = false;
      break;
    }
    uint64_t prefix = 0;
    by_prefix_[prefix].push_back(function);
    for (const Variable* parameter : function->parameters) {
      is_usable_ &= !parameter->type->Is(Type::Kind::kError);  // which any argument fits
      prefix = Extend(prefix, parameter->type->plain);
      by_prefix_[prefix].push_back(function);
    }
  }
  if (!is_usable_) return std::nullopt;
  uint64_t prefix = 0;
  for (const Type* type : types) prefix = Extend(prefix, type);
  const auto found = by_prefix_.find(prefix);
  if (found == by_prefix_.end()) return llvm::ArrayRef<Symbol*>();
  return llvm::ArrayRef<Symbol*>(found->second);
}

}  // namespace weft::hlsl
