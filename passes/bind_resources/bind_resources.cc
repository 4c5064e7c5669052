// Gives every resource the set and the binding that DXC gives it. Resources that nothing uses take
// part, since they decide what is free for the others, but are otherwise left as they are.
//
//   Texture2D t : register(t3, space1);      OpTypeImage, DescriptorSet 1, Binding 3
//   AppendStructuredBuffer<int> a;       =>  DescriptorSet 0, Binding 0
//   hlsl.counter(hlsl.handle(@a))            hlsl.buffer(hlsl.handle(@counter.var.a)), Binding 1
//
// When it is done, each used resource is a descriptor or a one-dimensional array of them. Images
// and samplers have their SPIR-V types; buffers wait for lay-out-buffers.

#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/MathExtras.h"
#include "passes/bind_resources/opaque_types.h"
#include "passes/bind_resources/resource.h"
#include "passes/bind_resources/shared_slots.h"
#include "passes/bind_resources/slots.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/relaxed.h"
#include "pipeline/layout/bindings.h"

namespace weft::bind_resources {
namespace {

using Class = ObjectKind::Class;
using Kind = DeclaredType::Kind;
using spv::Decoration;
using spv::StorageClass;

constexpr Attr kCombined = Attr::kVkCombinedImageSampler;

// The blocks that the application reaches without a descriptor.
std::optional<StorageClass> UnboundStorage(Attributes attributes) {
  if (attributes.Has(Attr::kVkPushConstant)) return StorageClass::PushConstant;
  if (attributes.Has(Attr::kVkShaderRecordExt) || attributes.Has(Attr::kVkShaderRecordNv)) {
    return StorageClass::ShaderRecordBufferKHR;
  }
  return std::nullopt;
}

llvm::SmallVector<llvm::CallInst*, 4> CounterUses(llvm::GlobalVariable& buffer) {
  llvm::SmallVector<llvm::CallInst*, 4> calls;
  for (llvm::User* handle : buffer.users()) {
    if (!AsDirectHandle(handle)) continue;
    for (llvm::User* user : handle->users()) {
      if (IsOperation(user, IrOp::kCounter)) calls.push_back(llvm::cast<llvm::CallInst>(user));
    }
  }
  return calls;
}

DeclaredType InOneDimension(DeclaredType declared, DeclaredType element) {
  return declared.Is(Kind::kArray) ? DeclaredType::Array(element, ElementCount(declared)) : element;
}

// DXC gives none to samplers, combined ones included, or to the loose globals.
bool HasUserType(const Resource& resource) {
  return !resource.kind().Is(Class::kSampler) && !resource.kind().Has(ObjectKind::kCombined) &&
         !resource.declaration.attributes().Has(Attr::kLooseGlobals);
}

// As DXC spells it for reflection: "structuredbuffer:<Light>".
std::string UserType(const Resource& resource) {
  const DeclaredType object = resource.declaration.type().Innermost();
  if (resource.kind().Has(ObjectKind::kUnnamed)) return resource.kind().name.str();
  const std::string implied = object.ToString();
  const auto [kind, arguments] =
      resource.declaration.attributes().String(Attr::kSpelling).value_or(implied).split('<');
  return kind.lower() + (arguments.empty() ? "" : ":<") + arguments.str();
}

// A variable that inline SPIR-V puts in a storage class of descriptors.
bool IsUnboundInline(const llvm::GlobalVariable& global, Attributes attributes) {
  const std::optional<int64_t> storage = attributes.Int(Attr::kStorage);
  return global.isDeclaration() && !attributes.Has(Attr::kPointee) && storage &&
         layout::HoldsDescriptors(static_cast<StorageClass>(*storage)) &&
         !FindDecoration(attributes, Decoration::Binding) &&
         !FindDecoration(attributes, Decoration::BuiltIn);
}

// By an earlier run of this pass.
bool IsBoundAsCombined(const llvm::GlobalVariable& global) {
  const Attributes attributes = AttributesOf(global);
  return attributes.Has(kCombined) && FindDecoration(attributes, Decoration::Binding);
}

class Binder {
 public:
  explicit Binder(Unit& unit) : unit_(unit), module_(*unit.ir) {}

  Outcome Run() {
    for (llvm::Function& function : module_) {
      if (ExecutionModelOf(function)) entries_.push_back(&function);
    }
    if (!Collect() || !AssignSlots(unit_, resources_)) return Outcome::kFailed;
    BindInline();
    NoteSharedSlots(unit_, resources_);
    if (unit_.HasErrors()) return Outcome::kFailed;
    for (const Resource& resource : resources_) {
      if (!Combine(resource)) return Outcome::kFailed;
    }
    for (const Resource& resource : resources_) {
      if (!resource.is_counter && IsWanted(resource) && !Lower(resource)) return Outcome::kFailed;
    }
    for (const Resource& resource : resources_) {
      if (resource.is_counter) LowerCounter(resource);
    }
    return ChangedIf(changed_ || !resources_.empty());
  }

 private:
  bool Fail(Declaration at, const llvm::Twine& message) {
    unit_.Error(at.location(), message);
    return false;
  }

  // Subpass inputs take no binding in stages that cannot read them.
  bool TakesBinding(const Resource& resource) const {
    return !resource.declaration.attributes().Has(Attr::kVkInputAttachmentIndex) ||
           !resource.global->use_empty() || unit_.options.stage == Stage::kPixel;
  }

  bool CheckNumbers(Declaration declaration) {
    for (const Attribute attribute : declaration.attributes().All()) {
      if (!attribute.IsAnyOf({Attr::kVkBinding, Attr::kVkCounterBinding})) continue;
      for (unsigned i = 0; i < std::max(attribute.size(), 1U); ++i) {
        if (!llvm::isUInt<32>(attribute.Int(i).value_or(-1))) {
          return Fail(declaration, attribute.name() + " takes integers that are not negative");
        }
      }
    }
    return true;
  }

  bool Collect() {
    std::vector<Resource> late_counters;
    for (llvm::GlobalVariable& global : module_.globals()) {
      const std::optional<Declaration> declaration = Declaration::Of(global);
      if (!declaration) continue;
      if (!declaration->type().Innermost().Is(Kind::kObject)) {
        BindSpecializationConstant(global, declaration->attributes());
        if (!IsUnboundInline(global, declaration->attributes())) continue;
        if (!CheckNumbers(*declaration)) return false;
        resources_.push_back({&global, *declaration});
        continue;
      }
      const Attributes attributes = declaration->attributes();
      const Resource resource = {&global, *declaration};
      if (!global.isDeclaration() || attributes.Has(Attr::kPointee) || !TakesBinding(resource) ||
          FindDecoration(attributes, Decoration::Binding)) {
        continue;
      }
      if (const std::optional<StorageClass> storage = UnboundStorage(attributes)) {
        if (!LowerUnbound(resource, *storage)) return false;
        continue;
      }
      if (attributes.Has(Attr::kHeap) && unit_.options.descriptor_heap) {
        if (!LowerHeap(resource)) return false;
        if (!CounterUses(global).empty())
          late_counters.push_back({&global, *Declaration::Of(global), true});
        continue;
      }
      if (!CheckNumbers(*declaration)) return false;
      resources_.push_back(resource);
      if (resource.kind().Has(ObjectKind::kAppends | ObjectKind::kConsumes)) {
        resources_.push_back({&global, *declaration, true});
      } else if (attributes.Has(Attr::kCounter) || !CounterUses(global).empty()) {
        late_counters.push_back({&global, *declaration, true});
      }
    }
    const auto rank = [](const Resource& counter) {
      return counter.declaration.attributes().Int(Attr::kCounter).value_or(INT64_MAX);
    };
    llvm::stable_sort(late_counters,
                      [&](const Resource& a, const Resource& b) { return rank(a) < rank(b); });
    llvm::append_range(resources_, late_counters);
    return true;
  }

  // A binding is all that they lack.
  void BindInline() {
    for (const Resource& resource : resources_) {
      if (!resource.is_inline()) continue;
      Bind(*resource.global, *resource.slot);
      changed_ = true;
    }
    llvm::erase_if(resources_, [](const Resource& resource) { return resource.is_inline(); });
  }

  void BindSpecializationConstant(llvm::GlobalVariable& global, Attributes attributes) {
    const std::optional<int64_t> id = attributes.Int(Attr::kVkConstantId);
    if (!id || FindDecoration(attributes, Decoration::SpecId)) return;
    Decorate(global, Decoration::SpecId, {*id});
    changed_ = true;
  }

  bool LowerUnbound(const Resource& resource, StorageClass storage) {
    const Declaration declaration = resource.declaration;
    const char* what =
        storage == StorageClass::PushConstant ? "a push constant" : "a shader record";
    if (declaration.type().Is(Kind::kArray) || resource.kind().register_class() != 'b') {
      return Fail(declaration, llvm::Twine(what) + " must be one struct or constant buffer");
    }
    if (declaration.attributes().Has(Attr::kVkBinding)) {
      return Fail(declaration, llvm::Twine(what) + " cannot have a vk::binding");
    }
    if (storage == StorageClass::PushConstant && !resource.global->use_empty()) {
      if (push_constant_ && entries_.size() == 1) {
        Fail(declaration, "a shader can use only one push constant block");
        unit_.Note(push_constant_->location(), "the other one is here");
        return false;
      }
      push_constant_ = declaration;
    }
    if (!declaration.attributes().Has(Attr::kStorage)) {
      declaration.With(Attr::kStorage, {storage}).AttachTo(*resource.global);
      changed_ = true;
    }
    return true;
  }

  // With SPV_EXT_descriptor_heap, each type that is taken from a heap is a view of one built-in.
  // A descriptor has no room for a counter, so those keep their binding.
  bool LowerHeap(const Resource& resource) {
    llvm::GlobalVariable& global = *resource.global;
    const Declaration declaration = resource.declaration;
    if (global.use_empty() || FindDecoration(declaration.attributes(), Decoration::BuiltIn))
      return true;
    if (!Lower(resource)) return false;
    if (resource.kind().Is(Class::kImage) && !unit_.options.vulkan_memory_model &&
        FindDecoration(AttributesOf(global), Decoration::Coherent)) {
      return Fail(declaration,
                  "with -fspv-use-descriptor-heap, a coherent image from the heap needs "
                  "-fspv-use-vulkan-memory-model");
    }
    Decorate(global, Decoration::BuiltIn,
             {resource.kind().Is(Class::kSampler) ? spv::BuiltIn::SamplerHeapEXT
                                                  : spv::BuiltIn::ResourceHeapEXT});
    changed_ = true;
    return true;
  }

  // The sampler of a combined image sampler becomes another name for the texture.
  bool Combine(const Resource& sampler) {
    if (!sampler.declaration.attributes().Has(kCombined) || !sampler.kind().Is(Class::kSampler)) {
      return true;
    }
    const auto texture = llvm::find_if(resources_, [&](const Resource& other) {
      return other.declaration.attributes().Has(kCombined) && other.kind().IsTexture() &&
             other.slot->set == sampler.slot->set && other.slot->binding == sampler.slot->binding;
    });
    if (texture == resources_.end()) {
      if (sampler.global->use_empty() && llvm::any_of(module_.globals(), IsBoundAsCombined))
        return true;
      return Fail(sampler.declaration, "no texture with vk::combinedImageSampler has set " +
                                           llvm::Twine(sampler.slot->set) + " and binding " +
                                           llvm::Twine(sampler.slot->binding));
    }
    for (llvm::User* handle : sampler.global->users()) {
      for (llvm::User* user : handle->users()) {
        if (!FollowsTexture(*llvm::cast<llvm::Instruction>(user), handle, *texture)) return false;
      }
    }
    for (llvm::User* handle : llvm::make_early_inc_range(sampler.global->users())) {
      for (llvm::Use& use : llvm::make_early_inc_range(handle->uses())) {
        use.set(use.getUser()->getOperand(use.getOperandNo() - 1));
      }
      llvm::cast<llvm::Instruction>(handle)->eraseFromParent();
    }
    return true;
  }

  // Whether `user` takes the sampler right after its own texture.
  bool FollowsTexture(llvm::Instruction& user, llvm::Value* sampler, const Resource& texture) {
    const auto* use = llvm::find(user.operands(), sampler);
    const std::optional<DirectHandle> image =
        use != user.op_begin() ? AsDirectHandle(*std::prev(use)) : std::nullopt;
    if (image && image->resource == texture.global) return true;
    unit_.Error(user, "this sampler is combined with '" + texture.declaration.name() +
                          "', and can sample no other texture");
    return false;
  }

  bool IsWanted(const Resource& resource) const {
    if (!resource.global->use_empty()) return true;
    const Attributes attributes = resource.declaration.attributes();
    return unit_.options.preserve_bindings && !attributes.Has(Attr::kUnused) &&
           !(attributes.Has(kCombined) && resource.kind().Is(Class::kSampler));
  }

  void Bind(llvm::GlobalVariable& global, BindingSlot slot) {
    Decorate(global, Decoration::DescriptorSet, {slot.set});
    Decorate(global, Decoration::Binding, {slot.binding});
    if (!unit_.options.preserve_bindings) return;
    for (llvm::Function* entry : entries_) {
      SetAttributes(*entry, AttributesOf(*entry).With(Attr::kInterface, {&global}));
    }
  }

  bool Lower(const Resource& resource) {
    Declaration declaration = resource.declaration;
    const DeclaredType object = declaration.type().Innermost();
    std::optional<DeclaredType> element = object;
    if (!resource.kind().IsBuffer()) {
      element = OpaqueType(unit_, resource);
      if (!element) return false;
      PadWrittenTexels(resource);
      declaration = declaration.With(Attr::kStorage, {StorageClass::UniformConstant});
    }
    llvm::GlobalVariable& global = *resource.global;
    declaration.WithType(InOneDimension(declaration.type(), *element)).AttachTo(global);
    if (resource.slot) Bind(global, *resource.slot);

    // A subpass input without an index is the depth or stencil attachment.
    if (const auto index = declaration.attributes().Int(Attr::kVkInputAttachmentIndex)) {
      Decorate(global, Decoration::InputAttachmentIndex, {*index});
    }
    // The interlock orders accesses, but only coherent ones become visible across it.
    if (object.attributes().Has(Attr::kGloballyCoherent) ||
        declaration.attributes().Has(Attr::kGloballyCoherent) ||
        resource.kind().Has(ObjectKind::kOrdered)) {
      Decorate(global, Decoration::Coherent);
    }
    if (declaration.attributes().Has(Attr::kAliased)) Decorate(global, Decoration::Aliased);
    if (resource.kind().Is(Class::kImage) && IsRelaxed(object.element())) {
      Decorate(global, Decoration::RelaxedPrecision);
    }
    if (unit_.options.reflect && HasUserType(resource)) {
      Decorate(global, Decoration::UserTypeGOOGLE, {llvm::StringRef(UserType(resource))});
    }
    return true;
  }

  // A counter is a buffer of its own, or an array of them beside an array of buffers.
  void LowerCounter(const Resource& resource) {
    const llvm::SmallVector<llvm::CallInst*, 4> uses = CounterUses(*resource.global);
    if (uses.empty() && !(unit_.options.preserve_bindings && IsWanted(resource))) return;
    llvm::LLVMContext& context = module_.getContext();
    const DeclaredType object = DeclaredType::Object(
        ObjectWith(Class::kCounter, ObjectKind::kWritable | ObjectKind::kUnnamed),
        DeclaredType::Scalar(context, Kind::kInt));
    const Declaration buffer = resource.declaration;
    const Declaration declaration = Declaration::Get("counter.var." + buffer.name().str(),
                                                     InOneDimension(buffer.type(), object),
                                                     Attributes::Get(context), buffer.location());
    llvm::GlobalVariable* counter =
        AddDeclaredGlobal(module_, declaration, declaration.type().ValueType());
    Bind(*counter, *resource.slot);
    if (unit_.options.reflect) Decorate(*resource.global, Decoration::CounterBuffer, {counter});

    for (llvm::CallInst* use : uses) {
      llvm::IRBuilder<> builder(use);
      auto* handle = llvm::cast<llvm::CallInst>(use->getArgOperand(0));
      llvm::CallInst* own = CallOperation(builder, IrOp::kHandle, object.ValueType(),
                                          {counter, handle->getArgOperand(1)});
      own->copyMetadata(*handle);
      use->replaceAllUsesWith(CallOperation(builder, IrOp::kBuffer, use->getType(), {own}));
      use->eraseFromParent();
      if (handle->use_empty()) handle->eraseFromParent();
    }
  }

  Unit& unit_;
  llvm::Module& module_;
  llvm::SmallVector<llvm::Function*, 2> entries_;
  std::vector<Resource> resources_;  // in the order in which they take free bindings
  std::optional<Declaration> push_constant_;
  bool changed_ = false;
};

Outcome Run(Unit& unit, const PassArguments& /*arguments*/) { return Binder(unit).Run(); }

bool LacksBinding(const llvm::GlobalVariable& global, Declaration declaration) {
  const Attributes attributes = declaration.attributes();
  if (attributes.Has(Attr::kVkConstantId)) return !FindDecoration(attributes, Decoration::SpecId);
  if (global.use_empty() || !global.isDeclaration() || attributes.Has(Attr::kPointee) ||
      attributes.Has(Attr::kPort) || FindDecoration(attributes, Decoration::BuiltIn)) {
    return false;
  }
  if (const std::optional<StorageClass> storage = UnboundStorage(attributes))
    return !HasStorage(global, *storage);
  // A buffer that has been laid out is no object any more.
  const DeclaredType type = declaration.type().Innermost();
  const bool is_block = type.Is(Kind::kStruct) && (HasStorage(global, StorageClass::Uniform) ||
                                                   HasStorage(global, StorageClass::StorageBuffer));
  return (is_block || type.Is(Kind::kObject)) && !FindDecoration(attributes, Decoration::Binding);
}

Flaw FindCounter(const Unit& unit) {
  return FindCall(
      unit, [](const llvm::Function& callee) { return IsOperation(&callee, IrOp::kCounter); });
}

Flaw Verify(const Unit& unit) {
  for (const llvm::GlobalVariable& global : unit.ir->globals()) {
    const std::optional<Declaration> declaration = Declaration::Of(global);
    if (declaration && LacksBinding(global, *declaration))
      return "@" + global.getName().str() + " has none";
  }
  return FindCounter(unit);
}

bool TakesResources(const llvm::Function& function) {
  const std::optional<Declaration> declaration = Declaration::Of(function);
  return declaration && declaration->attributes().Has(Attr::kShader) &&
         llvm::any_of(declaration->parameters(), [](Declaration parameter) {
           return parameter.attributes().Has(Attr::kUniform) ||
                  HoldsResource(parameter.type().ValueType());
         });
}

bool ReliesOn(const Unit& unit, Property need) {
  const auto some_global_has = [&](Attr id) {
    return llvm::any_of(unit.ir->globals(), [&](const llvm::GlobalVariable& global) {
      return AttributesOf(global).Has(id);
    });
  };
  switch (need) {
    case Property::kWrapped:  // which orders the counters, and makes resources of parameters
      return unit.options.preserve_bindings || FindCounter(unit) ||
             llvm::any_of(*unit.ir, TakesResources);
    case Property::kDirectResources:
      return FindCounter(unit) || some_global_has(kCombined);
    case Property::kStageIo:  // a stream would be taken for a resource
      return llvm::any_of(unit.ir->globals(), [](const llvm::GlobalVariable& global) {
        return AttributesOf(global).Has(Attr::kPort) && IsHandleType(global.getValueType());
      });
    default:
      return true;
  }
}

}  // namespace
}  // namespace weft::bind_resources

namespace weft::passes {

const Pass& BindResources() {
  static constexpr Pass kPass = {
      .name = "bind-resources",
      .summary = "Give resources their sets and bindings, and images their types",
      .needs = {Property::kImported, Property::kWrapped, Property::kFlatArrays,
                Property::kDirectResources, Property::kStageIo},
      .provides = {Property::kBound},
      .verify = bind_resources::Verify,
      .relies_on = bind_resources::ReliesOn,
      .run = bind_resources::Run,
  };
  return kPass;
}

}  // namespace weft::passes
