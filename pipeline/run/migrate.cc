// A unit may have been saved after any pass, so each rule goes by what it finds and leaves the
// rest. pipeline/tests/Inputs/format1 has units that a weft of that format saved.

#include "pipeline/run/migrate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration_mapper.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/verify.h"

namespace weft {
namespace {

using spv::Decoration;
using spv::StorageClass;

// Any `[name(...)]` of the source stood among weft's own attributes. It is now `user("name", ...)`.
class UserAttributeWrapper final : public DeclarationMapper {
  Attributes MapAttributes(Attributes attributes, const Site& site) override {
    llvm::SmallVector<Attribute, 4> all = attributes.All();
    for (Attribute& attribute : all) {
      if (FitsTable(attribute, site.place)) continue;
      llvm::SmallVector<llvm::Metadata*, 4> operands = {
          llvm::MDString::get(attribute.context(), RowOf(Attr::kUser).name)};
      llvm::append_range(operands, attribute.node()->operands());
      attribute = Attribute(llvm::MDTuple::get(attribute.context(), operands));
    }
    return Attributes::Get(attributes.context(), all);
  }
};

// `import-resources` asked for the lane's index with a call that was not convergent. A convergent
// one would need a token, but LLVM's intrinsic for the same value does not.
void ReplacePureLaneIndices(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (!IsOperation(&function, IrOp::kWaveLaneIndex) || function.isConvergent()) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr || !call->getType()->isIntegerTy(32)) continue;
      llvm::IRBuilder<> builder(call);
      call->replaceAllUsesWith(
          builder.CreateIntrinsic(llvm::Intrinsic::spv_subgroup_local_invocation_id, {}));
      call->eraseFromParent();
    }
    if (function.use_empty()) function.eraseFromParent();
  }
}

struct Role {
  StorageClass storage;
  Attr attribute;
};

// What the front end said with a storage class.
constexpr Role kRoles[] = {
    {StorageClass::Workgroup, Attr::kGroupShared},
    {StorageClass::RayPayloadKHR, Attr::kTracedPayload},
    {StorageClass::CallableDataKHR, Attr::kCallableData},
};

// What `entry-points` said with one, for a target that is not SPIR-V.
constexpr Role kStageRoles[] = {
    {StorageClass::Input, Attr::kStageInput},
    {StorageClass::Output, Attr::kStageOutput},
    {StorageClass::HitAttributeKHR, Attr::kHitAttributes},
    {StorageClass::IncomingRayPayloadKHR, Attr::kPayload},
    {StorageClass::IncomingCallableDataKHR, Attr::kPayload},
    {StorageClass::TaskPayloadWorkgroupEXT, Attr::kPayload},
};

constexpr std::pair<Decoration, Attr> kQualifiers[] = {
    {Decoration::Flat, Attr::kNoInterpolation},
    {Decoration::NoPerspective, Attr::kNoPerspective},
    {Decoration::Centroid, Attr::kCentroid},
    {Decoration::Sample, Attr::kSample},
    {Decoration::Invariant, Attr::kPrecise},
    {Decoration::Patch, Attr::kPatchConstant},
    {Decoration::PerPrimitiveEXT, Attr::kPrimitives},
};

// One that has a number takes it from the variable's location.
void NameRole(llvm::GlobalVariable& global, llvm::ArrayRef<Role> roles) {
  const Attributes attributes = AttributesOf(global);
  for (const auto [storage, role] : roles) {
    if (!HasStorage(global, storage)) continue;
    if (RowOf(role).RequiredArguments() == 0) {
      SetAttributes(global, attributes.With(role));
    } else if (const auto location = FindDecoration(attributes, Decoration::Location)) {
      SetAttributes(global, attributes.With(role, {location->Int(1).value_or(0)}));
    }
  }
}

// What only a resource's name said.
void NameOrigin(llvm::GlobalVariable& global) {
  const std::optional<Declaration> resource = Declaration::Of(global);
  if (!resource) return;
  if (resource->name() == "$Globals") resource->With(Attr::kLooseGlobals).AttachTo(global);
  if (resource->attributes().Has(Attr::kPartOf) && resource->name().contains('.')) {
    resource->With(Attr::kInStruct).AttachTo(global);
  }
}

void NameSemantic(llvm::GlobalVariable& global) {
  Attributes attributes = AttributesOf(global);
  const std::optional<Attribute> semantic = FindDecoration(attributes, Decoration::UserSemantic);
  if (!semantic) return;
  attributes = attributes.With(Attr::kSemantic, {semantic->String(1).value_or("")});
  for (const auto& [decoration, qualifier] : kQualifiers) {
    if (FindDecoration(attributes, decoration) && !attributes.Has(qualifier)) {
      attributes = attributes.With(qualifier);
    }
  }
  SetAttributes(global, attributes);
}

// A hull shader's wrapper had SPIR-V's barrier.
void NameBarriers(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (!IsOperation(&function, IrOp::kSpirvControlBarrier)) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr || !call->getType()->isVoidTy()) continue;
      llvm::IRBuilder<> builder(call);
      CallOperation(builder, IrOp::kGroupBarrier, call->getType(), {}, ConvergenceToken(*call));
      call->eraseFromParent();
    }
    if (function.use_empty()) function.eraseFromParent();
  }
}

class SpirvRemover final : public DeclarationMapper {
  Attributes MapAttributes(Attributes attributes, const Site& /*site*/) override {
    llvm::SmallVector<Attribute, 4> all = attributes.All();
    llvm::erase_if(all, [](Attribute attribute) {
      return FindAttribute(attribute.name())->origin == AttributeRow::kSpirv;
    });
    return Attributes::Get(attributes.context(), all);
  }
};

// Every target had SPIR-V's entry points and variables.
void RemoveSpirv(llvm::Module& module) {
  for (llvm::GlobalVariable& global : module.globals()) {
    NameRole(global, kStageRoles);
    NameSemantic(global);
  }
  for (llvm::Function& function : module) {
    if (!ExecutionModelOf(function)) continue;
    const llvm::StringRef stage = function.getFnAttribute("hlsl.shader").getValueAsString();
    SetAttributes(function, AttributesOf(function).With(Attr::kStage, {stage}));
  }
  NameBarriers(module);
  SpirvRemover().Run(module);
}

}  // namespace

void MigrateFromFormat1(llvm::Module& module, const Target& target) {
  for (const llvm::GlobalObject& global : module.global_objects()) {
    const llvm::MDNode* node = global.getMetadata(kDeclarationMetadata);
    if (node != nullptr && !IsWellFormedDeclaration(node)) return;
  }
  UserAttributeWrapper().Run(module);
  ReplacePureLaneIndices(module);
  for (llvm::GlobalVariable& global : module.globals()) {
    NameRole(global, kRoles);
    NameOrigin(global);
  }
  if (!target.IsSpirv()) RemoveSpirv(module);
}

}  // namespace weft
