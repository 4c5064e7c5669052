// The sets and bindings that the source and the flags choose, and the resources that share one.

#ifndef PIPELINE_LAYOUT_BINDINGS_H_
#define PIPELINE_LAYOUT_BINDINGS_H_

#include <cstdint>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Module.h"
#include "pipeline/core/options.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/objects.h"
#include "pipeline/layout/layout.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::layout {

struct Register {
  char type = 0;
  std::optional<uint32_t> number;
  std::optional<uint32_t> space;
};
Register RegisterOf(Declaration resource);

uint32_t SetOf(Declaration resource, const Options& options);
// What -fvk-*-shift adds to the registers of a type in a set.
int32_t ShiftOf(char type, uint32_t set, const Options& options);

// The slot that `vk::binding`, a register or -fvk-bind-register gives a resource. For a part of a
// struct or of a flattened array, it is that of the whole.
std::optional<BindingSlot> ChosenSlot(Declaration resource, const Options& options);
// How many bindings after its whole's a resource's own comes.
uint32_t PartIndex(Declaration resource);

inline bool HoldsDescriptors(spv::StorageClass storage) {
  return storage == spv::StorageClass::UniformConstant || storage == spv::StorageClass::Uniform ||
         storage == spv::StorageClass::StorageBuffer;
}

// Resources of one type can share a binding. A texture and a sampler can too, as a combined one.
enum class DescriptorType : uint8_t {
  kImageOrSampler,
  kStorageImage,
  kUniformTexelBuffer,
  kStorageTexelBuffer,
  kUniformBuffer,
  kStorageBuffer,
  kInputAttachment,
  kAccelerationStructure,
};
DescriptorType DescriptorTypeOf(const ObjectKind& kind);

// Which rules lay out a buffer whose type is still an object.
Usage UsageOf(Declaration buffer);

struct View {
  llvm::GlobalVariable* resource;   // whose declaration has an object type
  std::optional<BindingSlot> slot;  // none for the heap, until it has one
};

// Gives `aliased` to the used views that share a slot and a descriptor type with another, if one of
// them is writable, and takes it from the rest.
void MarkAliases(llvm::ArrayRef<View> views);

// The same for the slots that are chosen. A front end ends with this, so that no optimizer takes
// such views for different memory, even before `bind-resources`.
void MarkAliases(llvm::Module& module, const Options& options);

}  // namespace weft::layout

#endif  // PIPELINE_LAYOUT_BINDINGS_H_
