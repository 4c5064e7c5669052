#include "passes/parse_hlsl/generate/globals.h"

#include "llvm/ADT/STLExtras.h"
#include "pipeline/layout/bindings.h"

namespace weft::hlsl {
namespace {

using Storage = Variable::Storage;

uint64_t BindingCount(const Type* type) {
  if (type->Is(Type::Kind::kArray)) return std::max(type->count, 1U) * BindingCount(type->element);
  if (!type->Is(Type::Kind::kStruct)) return type->IsResource() ? 1 : 0;
  uint64_t count = 0;
  for (const Type* member : MemberTypes(*type->record)) count += BindingCount(member);
  return count;
}

// It takes its binding even if it is unused, as any other resource does.
bool IsInlineResource(const Variable& variable) {
  const Annotation* storage = Find(variable.annotations, Attr::kVkExtStorageClass);
  return storage != nullptr && variable.initializer == nullptr &&
         layout::HoldsDescriptors(static_cast<spv::StorageClass>(storage->arguments[0]->integer));
}

}  // namespace

llvm::GlobalVariable* Globals::NewResource(const Variable& variable, bool is_used) {
  const bool is_full = is_used || b_.program.options.preserve_bindings;
  DeclaredType type = b_.declarations.Of(b_.types().Void());
  llvm::Type* lowered = nullptr;
  if (variable.storage == Storage::kBlock) {
    uint16_t flags = variable.block != nullptr ? ObjectKind::kUnnamed : 0;
    if (variable.block != nullptr && variable.block->is_texture)
      flags |= ObjectKind::kTextureBuffer;
    const ObjectKind& kind = ObjectWith(ObjectKind::Class::kConstantBuffer, flags);
    type = DeclaredType::Object(kind, is_full ? b_.Declare(variable.type) : type);
    lowered = type.ValueType();
  } else {
    const Type* shown = is_full ? variable.type : b_.declarations.Outline(variable.type);
    type = b_.Declare(shown);
    lowered = b_.Lower(shown);
  }
  llvm::GlobalVariable* global = b_.NewGlobal(lowered, nullptr, QualifiedName(variable));
  llvm::LLVMContext& context = global->getContext();
  llvm::SmallVector<Attribute, 2> more;
  if (is_full && variable.spelling != nullptr) {
    more.push_back(Attribute::Get(context, Attr::kSpelling, {variable.spelling->text}));
  }
  if (variable.block != nullptr && variable.block->is_loose) {
    more.push_back(Attribute::Get(context, Attr::kLooseGlobals));
  }
  if (!is_full) more.push_back(Attribute::Get(context, Attr::kUnused));
  b_.declarations.Of(variable, type, more).AttachTo(*global);
  return global;
}

llvm::GlobalVariable* Globals::NewStatic(const Variable& variable) {
  llvm::Type* type = b_.Lower(variable.type);
  llvm::Constant* value = b_.evaluator.InitialValue(variable);
  if (value == nullptr && variable.initializer != nullptr && variable.storage == Storage::kStatic) {
    uninitialized.push_back(&variable);
  }
  if (value == nullptr) {
    const bool has_zero =
        variable.initializer == nullptr && !Contains(variable.type, [](const Type* part) {
          return part->Is(Type::Kind::kSpirv) || part->Is(Type::Kind::kObject);
        });
    value = has_zero ? llvm::Constant::getNullValue(type) : llvm::UndefValue::get(type);
  }
  return b_.NewGlobal(type, value, QualifiedName(variable));
}

llvm::GlobalVariable* Globals::GlobalFor(const Variable& variable, bool is_used) {
  if (llvm::GlobalVariable* known = globals_.lookup(&variable)) return known;
  llvm::GlobalVariable* global = nullptr;
  if (variable.storage == Storage::kResource || variable.storage == Storage::kBlock) {
    global = NewResource(variable, is_used);
  } else if (variable.storage == Storage::kStatic || variable.storage == Storage::kLocalStatic) {
    b_.NoteFeatures(variable.annotations);
    global = NewStatic(variable);
  } else if (variable.storage == Storage::kUniform) {  // the invocation's own copy
    llvm::Type* type = b_.Lower(variable.type);
    global = b_.NewGlobal(type, llvm::UndefValue::get(type), QualifiedName(variable));
    uninitialized.push_back(&variable);
  } else {
    const bool is_specialized = variable.storage == Storage::kSpecialization;
    global = b_.NewGlobal(b_.Lower(variable.type),
                          is_specialized ? b_.evaluator.InitialValue(variable) : nullptr,
                          QualifiedName(variable));
    global->setExternallyInitialized(is_specialized);
    Declaration declaration = b_.declarations.Of(variable, b_.Declare(variable.type));
    if (variable.storage == Storage::kGroupshared) {
      declaration = declaration.With(Attr::kGroupShared);
    }
    declaration.AttachTo(*global);
    if (variable.storage == Storage::kForeign && variable.initializer != nullptr) {
      uninitialized.push_back(&variable);
    }
  }
  if (b_.debug && is_used) b_.debug->DescribeGlobal(*global, b_.ForDebugger(variable));
  globals_[&variable] = global;
  return global;
}

llvm::Value* Globals::HeapHandle(const Expr& element, llvm::Value* index, const Type* type) {
  const Type* key = (type->modifiers & kCoherent) != 0
                        ? b_.types().WithModifiers(type->plain, kCoherent)
                        : b_.types().Object(type->object, type->element, type->count);
  llvm::GlobalVariable*& heap = heaps_[key];
  if (heap == nullptr) {
    const bool holds_samplers = element.type->count != 0;
    const llvm::StringRef name =
        holds_samplers ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
    const Type* array = b_.types().Array(key, 0);
    heap = b_.NewGlobal(b_.Lower(array), nullptr, name);
    const Attributes attributes = Attributes::Get(b_.module().getContext())
                                      .With(Attr::kHeap, {holds_samplers ? "sampler" : "resource"});
    Declaration::Get(name, b_.Declare(array), attributes,
                     b_.program.sources.Locate(element.position))
        .AttachTo(*heap);
  }
  return b_.Handle(heap, type, index);
}

Place Globals::UniformPlace(const Variable& variable) {
  const BufferBlock& block = *variable.block;
  return MemberPlace(b_, PlaceOf(*block.variable), variable.index,
                     block.record.fields[variable.index].type);
}

Place Globals::PlaceOf(const Variable& variable) {
  const Type* type = variable.type;
  switch (variable.storage) {
    case Storage::kUniform:
      if (variable.is_written && b_.program.options.writable_globals) {
        return {Place::Kind::kMemory, GlobalFor(variable), type};
      }
      return UniformPlace(variable);
    case Storage::kResource:
      return {Place::Kind::kResources, GlobalFor(variable), type, b_.ir().getInt32(0)};
    case Storage::kBundle:
      return {Place::Kind::kValue, BundleValue(variable), type};
    case Storage::kBlock: {
      llvm::Value* handle = b_.Handle(GlobalFor(variable), nullptr, b_.ir().getInt32(0));
      return {Place::Kind::kMemory, b_.Operation(IrOp::kBuffer, b_.ir().getPtrTy(), handle), type};
    }
    default:
      return {Place::Kind::kMemory, GlobalFor(variable), type};
  }
}

// A struct with resources is one global for each resource or array of them.
void Globals::DeclareBundle(const Variable& variable, const Type* type, const std::string& name,
                            const Variable* field, uint64_t& binding, bool is_used) {
  if (type->Innermost()->IsResource()) {
    Declaration whole = b_.declarations.Of(variable, b_.Declare(type));
    Attributes attributes =
        whole.attributes()
            .With(Attr::kPartOf, {whole.name(), binding, BindingCount(variable.type)})
            .With(Attr::kInStruct);
    for (const Attribute attribute : b_.declarations.Of(field->annotations).All()) {
      if (!attribute.Is(Attr::kRegister)) attributes = attributes.With(attribute);
    }
    llvm::GlobalVariable* global = b_.NewGlobal(b_.Lower(type), nullptr, name);
    Declaration::Get(name, whole.type(), is_used ? attributes : attributes.With(Attr::kUnused),
                     whole.location())
        .AttachTo(*global);
    bundles_[&variable].push_back(global);
    binding += BindingCount(type);
  } else if (type->Is(Type::Kind::kArray) && HoldsResources(type)) {
    for (unsigned i = 0; i < type->count; ++i) {
      DeclareBundle(variable, type->element, name + "[" + std::to_string(i) + "]", field, binding,
                    is_used);
    }
  } else if (type->Is(Type::Kind::kStruct)) {
    if (const Type* base = type->record->base) {
      DeclareBundle(variable, base, name, field, binding, is_used);
    }
    for (const Field& member : type->record->fields) {
      DeclareBundle(variable, member.type, name + "." + member.name.str(), member.declaration,
                    binding, is_used);
    }
  }
}

// Takes the resources in order from `resources`, and the rest from `data`, which has the members of
// `type` that hold anything else.
llvm::Value* Globals::BundlePart(llvm::ArrayRef<llvm::GlobalVariable*>& resources, const Type* type,
                                 const Place* data) {
  if (type->Innermost()->IsResource()) {
    return Load(b_,
                {Place::Kind::kResources, resources.consume_front(), type, b_.ir().getInt32(0)});
  }
  llvm::Value* whole = llvm::Constant::getNullValue(b_.Lower(type));
  if (!HoldsResources(type)) return data != nullptr ? Load(b_, *data) : whole;
  const bool is_array = type->Is(Type::Kind::kArray);
  const llvm::SmallVector<const Type*, 8> members =
      is_array ? llvm::SmallVector<const Type*, 8>(type->count, type->element)
               : MemberTypes(*type->record);
  unsigned next = 0;
  for (const auto [index, member] : llvm::enumerate(members)) {
    Place part;
    const bool has_data = data != nullptr && LeafCount(member) > BindingCount(member);
    if (has_data) {
      const Type* stored = is_array ? data->type->element : data->type->record->fields[next].type;
      part = MemberPlace(b_, *data, next++, stored);
    }
    whole = b_.ir().CreateInsertValue(
        whole, BundlePart(resources, member, has_data ? &part : nullptr), index);
  }
  return whole;
}

llvm::Value* Globals::BundleValue(const Variable& variable) {
  uint64_t binding = 0;
  if (!bundles_.contains(&variable)) {
    DeclareBundle(variable, variable.type, QualifiedName(variable), nullptr, binding, true);
  }
  llvm::ArrayRef<llvm::GlobalVariable*> resources = bundles_[&variable];
  if (variable.block == nullptr) return BundlePart(resources, variable.type, nullptr);
  const Place data = UniformPlace(variable);
  return BundlePart(resources, variable.type, &data);
}

void Globals::OrderGlobals() {
  const auto append = [&](llvm::GlobalVariable* global) {
    b_.module().removeGlobalVariable(global);
    b_.module().insertGlobalVariable(global);
  };
  for (const Variable* variable : b_.program.globals) {
    if (variable->storage == Storage::kBundle) {
      uint64_t binding = 0;
      if (!bundles_.contains(variable)) {
        DeclareBundle(*variable, variable->type, QualifiedName(*variable), nullptr, binding, false);
      }
      llvm::for_each(bundles_[variable], append);
    } else if (variable->storage == Storage::kResource || variable->storage == Storage::kBlock ||
               variable->storage == Storage::kSpecialization || globals_.contains(variable) ||
               IsInlineResource(*variable)) {
      append(GlobalFor(*variable, /*is_used=*/false));
    }
  }
  for (const auto& [type, heap] : heaps_) append(heap);
}

}  // namespace weft::hlsl
