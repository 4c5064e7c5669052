#include "pipeline/layout/bindings.h"

#include <map>
#include <tuple>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "pipeline/ir/attributes.h"

namespace weft::layout {
namespace {

using Class = ObjectKind::Class;

std::optional<uint32_t> Number(std::optional<int64_t> value) {
  return value && *value >= 0 ? std::optional<uint32_t>(*value) : std::nullopt;
}

std::optional<BindingSlot> SlotInTable(Register reg, const Options& options) {
  for (const RegisterBinding& row : llvm::reverse(options.register_bindings)) {
    if (row.register_class == reg.type && row.number == reg.number &&
        row.space == reg.space.value_or(options.auto_binding_space.value_or(0))) {
      return row.slot;
    }
  }
  return std::nullopt;
}

const ObjectKind& KindOf(const llvm::GlobalVariable* resource) {
  return *Declaration::Of(*resource)->type().Innermost().object();
}

}  // namespace

Register RegisterOf(Declaration resource) {
  const std::optional<Attribute> reg = resource.attributes().Find(Attr::kRegister);
  if (!reg) return {};
  const llvm::StringRef type = reg->String().value_or("");
  return {type.empty() ? '\0' : llvm::toLower(type.front()), Number(reg->Int(1)),
          Number(reg->Int(2))};
}

uint32_t SetOf(Declaration resource, const Options& options) {
  const std::optional<Attribute> binding = resource.attributes().Find(Attr::kVkBinding);
  return (binding ? Number(binding->Int(1)) : RegisterOf(resource).space)
      .value_or(options.auto_binding_space.value_or(0));
}

// The last shift that names the set counts, or else one for all sets.
int32_t ShiftOf(char type, uint32_t set, const Options& options) {
  int32_t for_all = 0;
  for (const BindingShift& shift : llvm::reverse(options.shifts)) {
    if (shift.register_class != type) continue;
    if (shift.space == set) return shift.shift;
    if (!shift.space) for_all = shift.shift;
  }
  return for_all;
}

std::optional<BindingSlot> ChosenSlot(Declaration resource, const Options& options) {
  const Register reg = RegisterOf(resource);
  if (!options.register_bindings.empty()) return SlotInTable(reg, options);
  const uint32_t set = SetOf(resource, options);
  if (const std::optional<int64_t> binding = resource.attributes().Int(Attr::kVkBinding)) {
    return BindingSlot{static_cast<uint32_t>(*binding), set};
  }
  if (!reg.number) return std::nullopt;
  // The two halves of a combined image sampler must land on one binding.
  const bool is_half = reg.type == 's' && resource.attributes().Has(Attr::kVkCombinedImageSampler);
  return BindingSlot{*reg.number + ShiftOf(is_half ? 't' : reg.type, set, options), set};
}

uint32_t PartIndex(Declaration resource) {
  const std::optional<Attribute> owner = resource.attributes().Find(Attr::kPartOf);
  return owner ? owner->Int(1).value_or(0) : 0;
}

DescriptorType DescriptorTypeOf(const ObjectKind& kind) {
  using enum DescriptorType;
  if (kind.IsBuffer()) return kind.register_class() == 'b' ? kUniformBuffer : kStorageBuffer;
  if (kind.Is(Class::kAccelerationStructure)) return kAccelerationStructure;
  if (kind.shape == ObjectKind::Shape::kSubpass) return kInputAttachment;
  const bool is_writable = kind.Has(ObjectKind::kWritable);
  if (kind.shape == ObjectKind::Shape::kBuffer) {
    return is_writable ? kStorageTexelBuffer : kUniformTexelBuffer;
  }
  return is_writable ? kStorageImage : kImageOrSampler;
}

Usage UsageOf(Declaration buffer) {
  const ObjectKind& kind = *buffer.type().Innermost().object();
  if (buffer.attributes().Has(Attr::kStorage) || !kind.Is(ObjectKind::Class::kConstantBuffer)) {
    return Usage::kStorageBuffer;
  }
  return kind.Has(ObjectKind::kTextureBuffer) ? Usage::kTextureBuffer : Usage::kConstantBuffer;
}

void MarkAliases(llvm::ArrayRef<View> views) {
  using Key = std::tuple<int64_t, int64_t, DescriptorType>;
  std::map<Key, llvm::SmallVector<llvm::GlobalVariable*, 2>> groups;
  for (const auto& [resource, slot] : views) {
    const Declaration declaration = *Declaration::Of(*resource);
    if (const Attributes attributes = declaration.attributes(); attributes.Has(Attr::kAliased)) {
      declaration.WithAttributes(attributes.Without(Attr::kAliased)).AttachTo(*resource);
    }
    if (resource->use_empty()) continue;
    const DescriptorType type = DescriptorTypeOf(KindOf(resource));
    groups[slot ? Key(slot->set, slot->binding, type) : Key(-1, -1, type)].push_back(resource);
  }
  const auto is_writable = [](auto* view) { return KindOf(view).Has(ObjectKind::kWritable); };
  for (const auto [number, group] : llvm::enumerate(llvm::make_second_range(groups))) {
    if (group.size() < 2 || llvm::none_of(group, is_writable)) continue;
    for (llvm::GlobalVariable* view : group) {
      Declaration::Of(*view)->With(Attr::kAliased, {number}).AttachTo(*view);
    }
  }
}

void MarkAliases(llvm::Module& module, const Options& options) {
  llvm::SmallVector<View, 16> views;
  for (llvm::GlobalVariable& global : module.globals()) {
    const std::optional<Declaration> resource =
        global.use_empty() ? std::nullopt : Declaration::Of(global);
    if (!resource || !resource->type().Innermost().Is(DeclaredType::Kind::kObject)) continue;
    if (resource->attributes().Has(Attr::kHeap)) {
      views.push_back({&global, options.resource_heap_slot});
    } else if (const std::optional<BindingSlot> slot = ChosenSlot(*resource, options)) {
      views.push_back({&global, BindingSlot{slot->binding + PartIndex(*resource), slot->set}});
    }
  }
  MarkAliases(views);
}

}  // namespace weft::layout
