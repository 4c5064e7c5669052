#include "passes/entry_points/spirv/ray_queries.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ValueMapper.h"
#include "passes/entry_points/shader.h"
#include "pipeline/ir/declaration_mapper.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::entry_points {
namespace {

DeclaredType SpirvQuery(llvm::LLVMContext& context) {
  return DeclaredType::Spirv(context, static_cast<unsigned>(spv::Op::OpTypeRayQueryKHR));
}

class QueryMapper final : public DeclarationMapper, public llvm::ValueMapTypeRemapper {
 public:
  explicit QueryMapper(llvm::Type* handle) {
    types_[handle] = SpirvQuery(handle->getContext()).ValueType();
  }

  // Whether any type that was asked for held a query.
  bool has_met_query() const { return has_met_query_; }

  llvm::Type* remapType(llvm::Type* type) override {
    llvm::Type* mapped = types_.lookup(type);
    if (mapped == nullptr) {
      mapped = Rebuild(type);
      types_[type] = mapped;
    }
    has_met_query_ |= mapped != type;
    return mapped;
  }

 private:
  DeclaredType MapType(DeclaredType type, const Site& /*site*/) override {
    return AsObject(type, ObjectKind::Class::kRayQuery) ? SpirvQuery(type.context()) : type;
  }

  llvm::Type* Rebuild(llvm::Type* type) {
    const auto parts =
        llvm::map_to_vector(type->subtypes(), [&](llvm::Type* part) { return remapType(part); });
    if (llvm::equal(parts, type->subtypes())) return type;
    if (type->isArrayTy()) return llvm::ArrayType::get(parts[0], type->getArrayNumElements());
    if (type->isFunctionTy()) {
      return llvm::FunctionType::get(parts[0], llvm::ArrayRef(parts).drop_front(),
                                     type->isFunctionVarArg());
    }
    if (auto* extension = llvm::dyn_cast<llvm::TargetExtType>(type)) {
      return llvm::TargetExtType::get(type->getContext(), extension->getName(), parts,
                                      extension->int_params());
    }
    return llvm::StructType::get(type->getContext(), parts);
  }

  llvm::DenseMap<llvm::Type*, llvm::Type*> types_;
  bool has_met_query_ = false;
};

// A function's type is fixed, so a new one takes over its body and its place.
void Retype(llvm::Function& function, llvm::FunctionType* type) {
  auto* retyped = llvm::Function::Create(type, function.getLinkage(), function.getAddressSpace());
  function.getParent()->getFunctionList().insert(function.getIterator(), retyped);
  retyped->copyAttributesFrom(&function);
  retyped->copyMetadata(&function, /*Offset=*/0);
  retyped->takeName(&function);
  retyped->splice(retyped->end(), &function);
  for (auto [before, after] : llvm::zip(function.args(), retyped->args())) {
    before.mutateType(after.getType());
    before.replaceAllUsesWith(&after);
  }
  function.replaceAllUsesWith(retyped);
  function.eraseFromParent();
}

void Retype(llvm::GlobalVariable& global, llvm::Type* type, llvm::ValueMapper& values) {
  const bool is_defined = global.hasInitializer();
  global.replaceInitializer(is_defined ? values.mapConstant(*global.getInitializer())
                                       : llvm::PoisonValue::get(type));
  if (!is_defined) global.setInitializer(nullptr);
}

}  // namespace

bool RetypeRayQueries(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  // Most modules have none, and so no such type.
  llvm::Type* handle = llvm::StructType::getTypeByName(context, "handle.RayQuery");
  if (handle == nullptr) return false;

  QueryMapper types(handle);
  llvm::ValueToValueMapTy constants;
  constants[llvm::Constant::getNullValue(handle)] =
      llvm::Constant::getNullValue(SpirvQuery(context).ValueType());
  llvm::ValueMapper values(constants, llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals,
                           &types);
  for (llvm::GlobalVariable& global : module.globals()) {
    llvm::Type* type = types.remapType(global.getValueType());
    if (type != global.getValueType()) Retype(global, type, values);
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    auto* type = llvm::cast<llvm::FunctionType>(types.remapType(function.getFunctionType()));
    if (type != function.getFunctionType()) Retype(function, type);
  }
  for (llvm::Function& function : module) values.remapFunction(function);
  return types.Run(module) || types.has_met_query();
}

}  // namespace weft::entry_points
