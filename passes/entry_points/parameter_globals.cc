#include "passes/entry_points/parameter_globals.h"

#include <array>

#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/ports.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Model = spv::ExecutionModel;
using spv::StorageClass;

constexpr std::array<spv::BuiltIn, 3> kIndexBuiltIns = {spv::BuiltIn::PrimitivePointIndicesEXT,
                                                        spv::BuiltIn::PrimitiveLineIndicesEXT,
                                                        spv::BuiltIn::PrimitiveTriangleIndicesEXT};

Declaration WithoutAttributes(Declaration declaration) {
  return declaration.WithAttributes(Attributes::Get(declaration.context()));
}

llvm::GlobalVariable* AddPortGlobal(llvm::Module& module, Declaration parameter, Declaration port) {
  const Attributes attributes = Attributes::Get(module.getContext()).With(Attr::kPort);
  return AddDeclaredGlobal(
      module,
      Declaration::Get(parameter.name(), port.type(), attributes, parameter.location(), {port}),
      parameter.type().ValueType());
}

// The handles of a resource or an array of them, from element `next` on.
llvm::Value* Handles(llvm::IRBuilderBase& builder, llvm::GlobalVariable* global, llvm::Type* type,
                     unsigned& next) {
  if (!type->isArrayTy()) {
    return CallOperation(builder, IrOp::kHandle, type, {global, builder.getInt32(next++)});
  }
  llvm::Value* all = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < PartCount(type); ++i) {
    all = InsertPart(builder, all, Handles(builder, global, PartType(type, i), next), i);
  }
  return all;
}

llvm::Value* Handles(llvm::IRBuilderBase& builder, llvm::GlobalVariable* global) {
  unsigned next = 0;
  return Handles(builder, global, global->getValueType(), next);
}

}  // namespace

std::optional<StorageClass> RayDataStorage(Model model, size_t index) {
  const bool is_hit = model == Model::AnyHitKHR || model == Model::ClosestHitKHR;
  if (index == 0 && (is_hit || model == Model::MissKHR)) return StorageClass::IncomingRayPayloadKHR;
  if (index == 0 && model == Model::CallableKHR) return StorageClass::IncomingCallableDataKHR;
  if (index == 1 && is_hit) return StorageClass::HitAttributeKHR;
  return std::nullopt;
}

llvm::GlobalVariable* AddPayload(llvm::Function& entry, Declaration parameter, size_t index) {
  const Model model = ExecutionModelOf(entry).value_or(Model::Max);
  llvm::Module& module = *entry.getParent();
  const Declaration bare = WithoutAttributes(parameter);
  if (model == Model::MeshNV)
    return AddVariable(module, bare.With(Attr::kPerTask), StorageClass::Input);
  llvm::GlobalVariable* payload = AddVariable(
      module, bare, RayDataStorage(model, index).value_or(StorageClass::TaskPayloadWorkgroupEXT));
  // Both sides of a call must declare what they share, used or not.
  SetAttributes(entry, AttributesOf(entry).With(Attr::kInterface, {payload}));
  return payload;
}

llvm::GlobalVariable* AddMeshOutput(llvm::Function& entry, Declaration parameter,
                                    Declaration port) {
  return AddPortGlobal(*entry.getParent(), parameter, port);
}

llvm::GlobalVariable* AddMeshIndices(llvm::Function& entry, Declaration parameter) {
  const DeclaredType primitive = parameter.type().element();
  const uint64_t corners = ScalarCount(primitive.ValueType());
  Declaration declaration = WithoutAttributes(parameter);
  Declaration port = declaration.WithType(primitive);
  spv::BuiltIn built_in = kIndexBuiltIns[corners - 1];
  if (ExecutionModelOf(entry) == Model::MeshNV) {
    built_in = spv::BuiltIn::PrimitiveIndicesNV;
    declaration = declaration.WithType(DeclaredType::Array(
        DeclaredType::Scalar(entry.getContext(), Kind::kUint), corners * parameter.type().count()));
    port = port.With(Attr::kFirst, {0}).With(Attr::kStride, {corners});
  }
  llvm::GlobalVariable* variable =
      AddVariable(*entry.getParent(), declaration, StorageClass::Output);
  Decorate(*variable, spv::Decoration::BuiltIn, {built_in});
  SetAttributes(entry, AttributesOf(entry).With(Attr::kInterface, {variable}));
  return AddMeshOutput(entry, parameter, port.With(Attr::kVariable, {variable}));
}

llvm::Value* StreamHandle(llvm::IRBuilderBase& builder, Declaration parameter, Declaration port) {
  return Handles(builder, AddPortGlobal(*builder.GetInsertBlock()->getModule(), parameter, port));
}

UniformParameters::UniformParameters(llvm::Module& module, llvm::ArrayRef<Declaration> parameters)
    : module_(module) {
  for (const Declaration parameter : parameters) {
    if (!parameter.type().Innermost().Is(Kind::kObject)) constants_.push_back(parameter);
  }
}

llvm::Value* UniformParameters::Load(llvm::IRBuilderBase& builder, Declaration parameter) {
  llvm::Type* type = parameter.type().ValueType();
  if (!Holds(parameter)) return Handles(builder, AddDeclaredGlobal(module_, parameter, type));

  const DeclaredType contents = DeclaredType::Struct(module_.getContext(), "$Params", constants_);
  if (buffer_ == nullptr) {
    const DeclaredType object = DeclaredType::Object(
        ObjectWith(ObjectKind::Class::kConstantBuffer, ObjectKind::kUnnamed), contents);
    buffer_ =
        AddDeclaredGlobal(module_,
                          Declaration::Get("$Params", object, Attributes::Get(module_.getContext()),
                                           parameter.location()),
                          object.ValueType());
  }
  llvm::Value* root =
      CallOperation(builder, IrOp::kBuffer, builder.getPtrTy(), {Handles(builder, buffer_)});
  llvm::Value* index = builder.getInt32(llvm::find(constants_, parameter) - constants_.begin());
  return builder.CreateLoad(type, PartAddress(builder, contents.ValueType(), root, {index}));
}

}  // namespace weft::entry_points
