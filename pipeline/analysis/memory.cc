#include "pipeline/analysis/memory.h"

#include <optional>

#include "pipeline/core/target.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/objects.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft {
namespace {

bool IsReadOnlyGlobal(const llvm::GlobalVariable& global) {
  if (global.isConstant()) return true;
  const std::optional<Declaration> declaration = Declaration::Of(global);
  if (!declaration) return false;
  const std::optional<int64_t> storage = declaration->attributes().Int(Attr::kStorage);
  if (!storage) return global.isExternallyInitialized();
  const auto storage_class = static_cast<spv::StorageClass>(*storage);
  return storage_class == spv::StorageClass::Input ||
         storage_class == spv::StorageClass::UniformConstant ||
         storage_class == spv::StorageClass::PushConstant;
}

}  // namespace

bool HasPhysicalPointers(const llvm::Module& module) {
  return TargetOf(module.getTargetTriple()).HasPhysicalPointers();
}

bool IsReadOnly(llvm::Value* root) {
  if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(root)) return IsReadOnlyGlobal(*global);
  auto* call = llvm::dyn_cast<llvm::CallInst>(root);
  if (call == nullptr || call->arg_size() != 1 || !IsOperation(call, IrOp::kBuffer)) return false;
  const ObjectKind* kind = ObjectOfHandle(call->getArgOperand(0)->getType());
  return kind != nullptr && !kind->Has(ObjectKind::kWritable);
}

}  // namespace weft
