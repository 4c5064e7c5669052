// What bind-resources knows of one descriptor, or one array of them.

#ifndef PASSES_BIND_RESOURCES_RESOURCE_H_
#define PASSES_BIND_RESOURCES_RESOURCE_H_

#include <optional>

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/GlobalVariable.h"
#include "pipeline/core/options.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/objects.h"

namespace weft::bind_resources {

struct Resource {
  // Inline SPIR-V gave it its type and its storage class, so it has no kind.
  bool is_inline() const { return !declaration.type().Innermost().Is(DeclaredType::Kind::kObject); }
  const ObjectKind& kind() const { return *declaration.type().Innermost().object(); }

  llvm::GlobalVariable* global;  // for a counter, its buffer's
  Declaration declaration;
  bool is_counter = false;
  std::optional<BindingSlot> slot = std::nullopt;
};

// The elements in all dimensions of an array: 0 if it is unbounded, and 1 for no array.
inline uint64_t ElementCount(DeclaredType type) {
  uint64_t count = 1;
  for (; type.Is(DeclaredType::Kind::kArray); type = type.element()) {
    count = std::min<uint64_t>(count * type.count(), UINT32_MAX);
  }
  return count;
}

}  // namespace weft::bind_resources

#endif  // PASSES_BIND_RESOURCES_RESOURCE_H_
