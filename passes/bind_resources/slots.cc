#include "passes/bind_resources/slots.h"

#include <map>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/objects.h"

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

struct Register {
  char type = 0;
  std::optional<uint32_t> number;
  std::optional<uint32_t> space;
};

std::optional<uint32_t> Number(std::optional<int64_t> value) {
  return value && *value >= 0 ? std::optional<uint32_t>(*value) : std::nullopt;
}

std::optional<Register> RegisterOf(const Resource& resource) {
  const std::optional<Attribute> attribute =
      resource.declaration.attributes().Find(Attr::kRegister);
  if (!attribute) return std::nullopt;
  const llvm::StringRef type = attribute->String().value_or("");
  return Register{type.empty() ? '\0' : llvm::toLower(type.front()), Number(attribute->Int(1)),
                  Number(attribute->Int(2))};
}

// The register type that -fvk-auto-shift-bindings assumes, or 0.
char ImplicitRegisterType(const Resource& resource) {
  const ObjectKind& kind = resource.kind();
  const bool is_in_struct = resource.declaration.name().contains('.');
  // DXC shifts none of these.
  if (resource.is_counter || is_in_struct || kind.Is(ObjectKind::Class::kAccelerationStructure) ||
      kind.shape == ObjectKind::Shape::kSubpass || kind.flags == ObjectKind::kTextureBuffer) {
    return 0;
  }
  return kind.register_class();
}

bool IsGlobalsBuffer(const Resource& resource) { return resource.declaration.name() == "$Globals"; }
bool IsHeap(const Resource& resource) { return resource.declaration.attributes().Has(Attr::kHeap); }

class SlotChooser {
 public:
  SlotChooser(Unit& unit, llvm::MutableArrayRef<Resource> resources)
      : unit_(unit),
        options_(unit.options),
        resources_(resources),
        default_set_(options_.auto_binding_space.value_or(0)),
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
    const std::optional<Attribute> owner = Owner(resource);
    resource.slot = {static_cast<uint32_t>(first + (owner ? owner->Int(1).value_or(0) : 0)), set};
  }

  uint32_t SetOf(const Resource& resource) const {
    if (const std::optional<Attribute> binding =
            resource.declaration.attributes().Find(Attr::kVkBinding)) {
      return Number(binding->Int(1)).value_or(default_set_);
    }
    return RegisterOf(resource).value_or(Register()).space.value_or(default_set_);
  }

  // The last shift that names the set counts, or else one for all sets.
  int32_t Shift(char type, uint32_t set) const {
    int32_t for_all = 0;
    for (const BindingShift& shift : llvm::reverse(options_.shifts)) {
      if (shift.register_class != type) continue;
      if (shift.space == set) return shift.shift;
      if (!shift.space) for_all = shift.shift;
    }
    return for_all;
  }

  void BindExplicitly(Resource& resource) {
    const Attributes attributes = resource.declaration.attributes();
    const uint32_t set = SetOf(resource);
    const std::optional<Register> reg = RegisterOf(resource);
    if (const std::optional<int64_t> binding =
            attributes.Int(resource.is_counter ? Attr::kVkCounterBinding : Attr::kVkBinding)) {
      Place(resource, set, static_cast<uint32_t>(*binding));
    } else if (reg && reg->number && !resource.is_counter) {
      // The two halves of a combined image sampler must land on one binding.
      const bool is_combined = reg->type == 's' && attributes.Has(Attr::kVkCombinedImageSampler);
      Place(resource, set, *reg->number + Shift(is_combined ? 't' : reg->type, set));
    }
  }

  void BindImplicitly(Resource& resource) {
    const bool is_fixed = IsGlobalsBuffer(resource) && options_.globals_slot;
    const uint32_t set = is_fixed ? options_.globals_slot->set : SetOf(resource);
    const uint32_t shift =
        options_.auto_shift_bindings ? Shift(ImplicitRegisterType(resource), set) : 0;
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
    const std::optional<Register> reg = RegisterOf(resource);
    if (!reg || !reg->number) return fail("a register");
    for (const RegisterBinding& row : llvm::reverse(options_.register_bindings)) {
      if (row.register_class == reg->type && row.number == reg->number &&
          row.space == reg->space.value_or(default_set_)) {
        Place(resource, row.slot.set, row.slot.binding);
        return true;
      }
    }
    return fail("one for register " + llvm::Twine(reg->type) + llvm::Twine(*reg->number));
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
  uint32_t default_set_;
  bool counts_elements_;
  std::map<uint32_t, TakenBindings> taken_;
  llvm::StringMap<uint64_t> owners_;  // the first binding of each struct or split array
};

}  // namespace

bool AssignSlots(Unit& unit, llvm::MutableArrayRef<Resource> resources) {
  return SlotChooser(unit, resources).Run();
}

}  // namespace weft::bind_resources
