#include "passes/bind_resources/slots.h"

#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"
#include "pipeline/layout/bindings.h"

namespace weft::bind_resources {
namespace {

// The bindings taken in one set.
class TakenBindings {
 public:
  void Take(uint64_t first, uint64_t count) {
    uint64_t end = first + count;
    auto run = runs_.upper_bound(first);
    if (run != runs_.begin() && std::prev(run)->second >= first) --run;
    for (; run != runs_.end() && run->first <= end; run = runs_.erase(run)) {
      first = std::min(first, run->first);
      end = std::max(end, run->second);
    }
    runs_.emplace(first, end);
  }

  // The start of the first gap of `count` bindings from `lowest` on.
  uint64_t FindGap(uint64_t lowest, uint64_t count) const {
    for (const auto& [first, end] : runs_) {
      if (lowest + count <= first) break;
      lowest = std::max(lowest, end);
    }
    return lowest;
  }

 private:
  std::map<uint64_t, uint64_t> runs_;  // from the first binding to the end; they never touch
};

// The register type that -fvk-auto-shift-bindings assumes, or 0.
char ImplicitRegisterType(const Resource& resource) {
  if (resource.is_inline()) return 0;
  const ObjectKind& kind = resource.kind();
  const bool is_in_struct = resource.declaration.attributes().Has(Attr::kInStruct);
  // DXC shifts none of these.
  if (resource.is_counter || is_in_struct || kind.Is(ObjectKind::Class::kAccelerationStructure) ||
      kind.shape == ObjectKind::Shape::kSubpass || kind.flags == ObjectKind::kTextureBuffer) {
    return 0;
  }
  return kind.register_class();
}

bool IsGlobalsBuffer(const Resource& resource) {
  return resource.declaration.attributes().Has(Attr::kLooseGlobals);
}
bool IsHeap(const Resource& resource) { return resource.declaration.attributes().Has(Attr::kHeap); }

class SlotChooser {
 public:
  SlotChooser(Unit& unit, llvm::MutableArrayRef<Resource> resources)
      : unit_(unit),
        options_(unit.options),
        resources_(resources),
        counts_elements_(llvm::any_of(resources, [](const Resource& resource) {
          return resource.declaration.attributes().Has(Attr::kPartOf);
        })) {}

  bool Run() {
    for (const auto& slot :
         {options_.resource_heap_slot, options_.sampler_heap_slot, options_.counter_heap_slot}) {
      if (slot) taken_[slot->set].Take(slot->binding, 1);
    }
    if (!options_.register_bindings.empty()) {
      if (!llvm::all_of(resources_, [&](Resource& r) { return BindByTable(r); })) return false;
    } else {
      for (Resource& resource : resources_) BindExplicitly(resource);
    }
    for (Resource& resource : resources_) {
      if (!resource.slot && !IsHeap(resource)) BindImplicitly(resource);
    }
    BindHeap("resource", false, options_.resource_heap_slot);
    BindHeap("sampler", false, options_.sampler_heap_slot);
    BindHeap("resource", true, options_.counter_heap_slot);
    return true;
  }

 private:
  static std::optional<Attribute> Owner(const Resource& resource) {
    return resource.is_counter ? std::nullopt
                               : resource.declaration.attributes().Find(Attr::kPartOf);
  }

  // Once anything is split into parts, every array takes a binding for each element.
  uint64_t Span(const Resource& resource) const {
    if (const std::optional<Attribute> owner = Owner(resource)) return owner->Int(2).value_or(1);
    if (!counts_elements_ || resource.is_counter) return 1;
    return std::max<uint64_t>(ElementCount(resource.declaration.type()), 1);
  }

  // `first` is the binding of the whole that the resource may be a part of.
  void Place(Resource& resource, uint32_t set, uint64_t first) {
    taken_[set].Take(first, Span(resource));
    const uint32_t part = resource.is_counter ? 0 : layout::PartIndex(resource.declaration);
    resource.slot = {static_cast<uint32_t>(first + part), set};
  }

  void BindExplicitly(Resource& resource) {
    const Declaration declaration = resource.declaration;
    if (!resource.is_counter) {
      const std::optional<BindingSlot> slot = layout::ChosenSlot(declaration, options_);
      if (slot) Place(resource, slot->set, slot->binding);
    } else if (const auto binding = declaration.attributes().Int(Attr::kVkCounterBinding)) {
      Place(resource, layout::SetOf(declaration, options_), static_cast<uint32_t>(*binding));
    }
  }

  void BindImplicitly(Resource& resource) {
    const bool is_fixed = IsGlobalsBuffer(resource) && options_.globals_slot;
    const uint32_t set =
        is_fixed ? options_.globals_slot->set : layout::SetOf(resource.declaration, options_);
    const uint32_t shift = options_.auto_shift_bindings
                               ? layout::ShiftOf(ImplicitRegisterType(resource), set, options_)
                               : 0;
    if (is_fixed) {
      resource.slot = {options_.globals_slot->binding + shift, set};
      return;
    }
    uint64_t first = taken_[set].FindGap(shift, Span(resource));
    if (const std::optional<Attribute> owner = Owner(resource)) {
      first = owners_.try_emplace(owner->String().value_or(""), first).first->second;
    }
    Place(resource, set, first);
  }

  bool BindByTable(Resource& resource) {
    const auto fail = [&](const llvm::Twine& needs) {
      unit_.Error(resource.declaration.location(),
                  "with -fvk-bind-register, '" + resource.declaration.name() + "' needs " + needs);
      return false;
    };
    if (IsHeap(resource)) {
      const bool is_sampler = resource.declaration.attributes().String(Attr::kHeap) == "sampler";
      return (is_sampler ? options_.sampler_heap_slot : options_.resource_heap_slot) ||
             fail(is_sampler ? "-fvk-bind-sampler-heap" : "-fvk-bind-resource-heap");
    }
    if (resource.is_counter) {
      BindExplicitly(resource);
      return true;
    }
    if (IsGlobalsBuffer(resource)) {
      resource.slot = options_.globals_slot;
      return resource.slot || fail("-fvk-bind-globals");
    }
    const layout::Register reg = layout::RegisterOf(resource.declaration);
    if (!reg.number) return fail("a register");
    BindExplicitly(resource);
    return resource.slot ||
           fail("one for register " + llvm::Twine(reg.type) + llvm::Twine(*reg.number));
  }

  // All the types taken from a heap alias one binding.
  void BindHeap(llvm::StringRef heap, bool counters, std::optional<BindingSlot> slot) {
    for (Resource& resource : resources_) {
      if (resource.is_counter != counters ||
          resource.declaration.attributes().String(Attr::kHeap) != heap) {
        continue;
      }
      if (!slot) slot = {static_cast<uint32_t>(taken_[0].FindGap(0, 1)), 0};
      taken_[slot->set].Take(slot->binding, 1);
      resource.slot = slot;
    }
  }

  Unit& unit_;
  const Options& options_;
  llvm::MutableArrayRef<Resource> resources_;
  bool counts_elements_;
  std::map<uint32_t, TakenBindings> taken_;
  llvm::StringMap<uint64_t> owners_;  // the first binding of each struct or split array
};

}  // namespace

bool AssignSlots(Unit& unit, llvm::MutableArrayRef<Resource> resources) {
  return SlotChooser(unit, resources).Run();
}

}  // namespace weft::bind_resources
