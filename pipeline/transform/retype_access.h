// Replaces one instruction that treats memory as bytes by the accesses of typed_memory.h.

#ifndef PIPELINE_TRANSFORM_RETYPE_ACCESS_H_
#define PIPELINE_TRANSFORM_RETYPE_ACCESS_H_

#include <optional>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "pipeline/transform/typed_memory.h"

namespace weft {

// The type of the memory at a pointer that no `getelementptr` made, or null.
using RootType = llvm::function_ref<llvm::Type*(llvm::Value* root)>;

// Replaces a load, store, atomic, memcpy, memmove or memset by typed accesses. If it cannot, the
// instruction stays, and the function is no longer fit to compile.
bool RetypeAccess(llvm::Instruction& access, RootType root_type, Choosing choosing);

struct TypedPlace {
  TypedMemory memory;
  ByteOffset offset;
};

// The same, for a caller that knows better where a pointer leads.
using PlaceFinder =
    llvm::function_ref<std::optional<TypedPlace>(llvm::IRBuilderBase&, llvm::Value* pointer)>;
bool RetypeAccessAt(llvm::Instruction& access, PlaceFinder place_of, Choosing choosing);

// The error for an access that could not be replaced.
std::string WhyUntyped(const llvm::Instruction& access);

}  // namespace weft

#endif  // PIPELINE_TRANSFORM_RETYPE_ACCESS_H_
