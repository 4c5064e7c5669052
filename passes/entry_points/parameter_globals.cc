#include "passes/entry_points/parameter_globals.h"

#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;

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

llvm::GlobalVariable* AddPortGlobal(llvm::Module& module, Declaration parameter, Declaration port) {
  const Attributes attributes = Attributes::Get(module.getContext()).With(Attr::kPort);
  return AddDeclaredGlobal(
      module,
      Declaration::Get(parameter.name(), port.type(), attributes, parameter.location(), {port}),
      parameter.type().ValueType());
}

llvm::Value* PortHandle(llvm::IRBuilderBase& builder, Declaration parameter, Declaration port) {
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
