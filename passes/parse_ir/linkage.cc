#include "passes/parse_ir/linkage.h"

#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "passes/parse_ir/audit.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/target.h"
#include "pipeline/core/triple.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operations.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::parse_ir {
namespace {

using llvm::Function;
using llvm::GlobalValue;

constexpr llvm::StringLiteral kExport = "hlsl.export";
constexpr llvm::StringLiteral kShader = "hlsl.shader";
constexpr llvm::StringLiteral kShaderSize = "hlsl.numthreads";
constexpr llvm::StringLiteral kKernelSize = "reqd_work_group_size";

bool IsKernel(const Function& function) {
  return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

llvm::Metadata* Number(llvm::LLVMContext& context, uint32_t value) {
  return llvm::ConstantAsMetadata::get(llvm::IRBuilder<>(context).getInt32(value));
}

// A second name for a function is a function that calls it.
void Forward(llvm::GlobalAlias& alias, Function& target) {
  auto* function =
      Function::Create(target.getFunctionType(), alias.getLinkage(), "", alias.getParent());
  function->takeName(&alias);
  function->setVisibility(alias.getVisibility());
  function->setCallingConv(target.getCallingConv());
  function->setAttributes(target.getAttributes());
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(alias.getContext(), "", function));
  llvm::CallInst* call = builder.CreateCall(
      &target, llvm::SmallVector<llvm::Value*>(llvm::make_pointer_range(function->args())));
  call->setCallingConv(target.getCallingConv());
  call->setAttributes(target.getAttributes().removeFnAttributes(alias.getContext()));
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

void ResolveAliases(Unit& unit) {
  for (llvm::GlobalAlias& alias : unit.ir->aliases()) alias.replaceAllUsesWith(alias.getAliasee());
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(unit.ir->aliases())) {
    auto* target = llvm::dyn_cast<Function>(alias.getAliasee());
    if (!alias.isDiscardableIfUnused()) {
      if (target != nullptr && !IsKernel(*target) && !target->hasFnAttribute(kShader)) {
        Forward(alias, *target);
      } else if (target != nullptr || unit.target().links) {
        Refuse(unit, alias, "an 'alias' of a variable or an entry point");
      }
    }
    alias.eraseFromParent();
  }
}

// `hidden` keeps a name within what is linked together, which for Vulkan is this module.
void SettleVisibility(const Target& target, llvm::GlobalObject& global) {
  auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable != nullptr && variable->hasAvailableExternallyLinkage()) {
    if (!variable->isConstant()) variable->setInitializer(nullptr);
    variable->setLinkage(variable->isConstant() ? GlobalValue::InternalLinkage
                                                : GlobalValue::ExternalLinkage);
  }
  auto* function = llvm::dyn_cast<Function>(&global);
  if (function == nullptr || !function->hasHiddenVisibility()) return;
  function->setVisibility(GlobalValue::DefaultVisibility);
  if (!target.HasPhysicalPointers() && !function->isDeclaration() &&
      !function->hasFnAttribute(kShader) && !function->hasFnAttribute(kExport) &&
      !Declaration::Of(*function)) {
    function->setLinkage(GlobalValue::InternalLinkage);
  }
}

// SPIR 1.2 lists a kernel's metadata in the module: `!{ptr @kernel, !{!"name", values...}...}`.
void AttachKernelMetadata(llvm::Module& module) {
  const llvm::NamedMDNode* kernels = module.getNamedMetadata("opencl.kernels");
  if (kernels == nullptr) return;
  for (const llvm::MDNode* list : kernels->operands()) {
    if (list->getNumOperands() == 0) continue;
    auto* kernel = llvm::mdconst::dyn_extract_or_null<Function>(list->getOperand(0));
    for (const llvm::MDOperand& operand : list->operands()) {
      const auto* node = llvm::dyn_cast_or_null<llvm::MDNode>(operand.get());
      if (kernel == nullptr || node == nullptr || node->getNumOperands() == 0) continue;
      const auto* name = llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0));
      if (name == nullptr || !name->getString().contains("group_size")) continue;
      const llvm::SmallVector<llvm::Metadata*, 3> values(node->operands().drop_front());
      kernel->setMetadata(name->getString(), llvm::MDNode::get(module.getContext(), values));
    }
  }
}

void MakeKernelOfShader(Unit& unit, Function& shader) {
  const llvm::StringRef stage = shader.getFnAttribute(kShader).getValueAsString();
  if (stage != "compute" || !shader.getReturnType()->isVoidTy() || !shader.use_empty()) {
    return Refuse(unit, shader, "\"hlsl.shader\"=\"" + stage + "\"");
  }
  shader.setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  shader.removeFnAttr(kShader);
  if (!shader.hasFnAttribute(kShaderSize)) return;
  llvm::SmallVector<llvm::Metadata*, 3> sizes;
  for (const llvm::StringRef text :
       llvm::split(shader.getFnAttribute(kShaderSize).getValueAsString(), ',')) {
    uint32_t size = 0;
    if (text.trim().getAsInteger(10, size)) return Refuse(unit, shader, "this 'hlsl.numthreads'");
    sizes.push_back(Number(shader.getContext(), size));
  }
  shader.setMetadata(kKernelSize, llvm::MDNode::get(shader.getContext(), sizes));
}

void GiveKernelSizeToShader(Unit& unit, Function& shader, const llvm::MDNode& sizes) {
  const std::string text = llvm::join(
      llvm::map_to_vector(sizes.operands(),
                          [](const llvm::MDOperand& size) {
                            auto* it = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(size);
                            return std::to_string(it != nullptr ? it->getLimitedValue() : 0);
                          }),
      ",");
  if (!shader.hasFnAttribute(kShaderSize)) shader.addFnAttr(kShaderSize, text);
  if (shader.getFnAttribute(kShaderSize).getValueAsString() != text) {
    Refuse(unit, shader, "two sizes of a group, in !reqd_work_group_size and 'hlsl.numthreads'");
  }
}

// A kernel can be an initializer or a finalizer. Clang's entry points for HLSL call both
// themselves, and it leaves the lists only in a library.
void SettleStructors(Unit& unit, llvm::StringRef name, spv::ExecutionMode mode) {
  const llvm::GlobalVariable* list = unit.ir->getNamedGlobal(name);
  if (list == nullptr || !list->hasInitializer()) return;
  const bool has_kernels = unit.target().HasPhysicalPointers();
  if (!has_kernels && StageOf(unit.triple) == Stage::kLibrary) return;
  for (const llvm::Value* entry : list->getInitializer()->operand_values()) {
    auto* function =
        llvm::dyn_cast_or_null<Function>(llvm::cast<llvm::Constant>(entry)->getAggregateElement(1));
    if (function == nullptr) continue;
    if (!has_kernels || !IsKernel(*function)) {
      Refuse(unit, *function, "a place in '" + name + "'");
      continue;
    }
    llvm::LLVMContext& context = function->getContext();
    unit.ir->getOrInsertNamedMetadata("spirv.ExecutionMode")
        ->addOperand(llvm::MDNode::get(context, {llvm::ConstantAsMetadata::get(function),
                                                 Number(context, static_cast<uint32_t>(mode))}));
  }
}

bool PassesResource(const Function& function) {
  return llvm::any_of(function.getFunctionType()->subtypes(), HoldsResource);
}

// A shader's function gives a pointer only by being inlined, and takes a resource only so, which
// any pointer may lead to.
bool CanStandAlone(const Function& function, bool is_kernel, bool has_resources) {
  if (function.isVarArg() || function.getName() == kStaticInitializer) return false;
  const auto is_pointer = [](const llvm::Type* type) { return type->isPointerTy(); };
  return is_kernel ||
         !(is_pointer(function.getReturnType()) || PassesResource(function) ||
           (has_resources && llvm::any_of(function.getFunctionType()->params(), is_pointer)));
}

// Whoever compiles a module that shows nothing to the outside wants to see its code all the same.
void KeepLocalFunctions(Unit& unit) {
  const bool is_kernel = unit.target().HasPhysicalPointers();
  const bool has_resources = llvm::any_of(*unit.ir, PassesResource);
  llvm::SmallVector<GlobalValue*, 8> kept;
  for (Function& function : *unit.ir) {
    if (function.isDeclaration()) continue;
    if (!function.isDiscardableIfUnused() || IsKernel(function) ||
        function.hasFnAttribute(kShader) || Declaration::Of(function)) {
      return;
    }
    if (function.use_empty() && CanStandAlone(function, is_kernel, has_resources))
      kept.push_back(&function);
  }
  if (!kept.empty()) llvm::appendToCompilerUsed(*unit.ir, kept);
}

}  // namespace

void SettleLinkage(Unit& unit, bool is_library) {
  const Target& target = unit.target();
  ResolveAliases(unit);
  AttachKernelMetadata(*unit.ir);
  for (llvm::GlobalObject& global : unit.ir->global_objects()) SettleVisibility(target, global);
  for (Function& function : *unit.ir) {
    if (function.isDeclaration()) continue;
    if (!function.hasFnAttribute(kShader)) {
      const bool is_seen = !function.isDiscardableIfUnused() && !Declaration::Of(function);
      if (is_library && is_seen) function.addFnAttr(kExport);
    } else if (target.HasPhysicalPointers()) {
      MakeKernelOfShader(unit, function);
    } else if (const llvm::MDNode* sizes = function.getMetadata(kKernelSize)) {
      GiveKernelSizeToShader(unit, function, *sizes);
    }
  }
  SettleStructors(unit, "llvm.global_ctors", spv::ExecutionMode::Initializer);
  SettleStructors(unit, "llvm.global_dtors", spv::ExecutionMode::Finalizer);
  KeepLocalFunctions(unit);
}

}  // namespace weft::parse_ir
