#include "passes/bind_resources/shared_slots.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <tuple>

#include "pipeline/ir/attributes.h"
#include "pipeline/layout/bindings.h"

namespace weft::bind_resources {
namespace {

// Each entry point may have a layout of its own, and a heap's descriptors may be of any type.
void WarnOfCollisions(Unit& unit, llvm::ArrayRef<Resource> resources) {
  std::map<std::tuple<uint32_t, uint32_t, const llvm::Function*>, const Resource*> first_users;
  for (const Resource& resource : resources) {
    if (resource.is_counter || resource.declaration.attributes().Has(Attr::kHeap)) continue;
    const auto [binding, set] = *resource.slot;
    const Resource* other = nullptr;
    for (const llvm::User* user : resource.global->users()) {
      const auto* handle = llvm::dyn_cast<llvm::Instruction>(user);
      if (handle == nullptr) continue;
      const Resource* first =
          first_users.try_emplace({set, binding, handle->getFunction()}, &resource).first->second;
      if (layout::DescriptorTypeOf(first->kind()) != layout::DescriptorTypeOf(resource.kind())) {
        other = other != nullptr ? std::min(other, first) : first;
      }
    }
    if (other != nullptr &&
        unit.Warning(resource.declaration.location(), "binding-collision",
                     "'" + resource.declaration.name() + "' and '" + other->declaration.name() +
                         "' need different types of descriptor, but both have set " +
                         llvm::Twine(set) + " and binding " + llvm::Twine(binding))) {
      unit.Note(other->declaration.location(), "the other one is here");
    }
  }
}

}  // namespace

void NoteSharedSlots(Unit& unit, llvm::MutableArrayRef<Resource> resources) {
  llvm::SmallVector<layout::View, 16> views;
  for (const Resource& resource : resources) {
    assert(resource.slot);
    if (!resource.is_counter) views.push_back({resource.global, resource.slot});
  }
  layout::MarkAliases(views);
  for (Resource& resource : resources) resource.declaration = *Declaration::Of(*resource.global);
  WarnOfCollisions(unit, resources);
}

}  // namespace weft::bind_resources
