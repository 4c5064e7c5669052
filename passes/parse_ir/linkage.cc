#include "passes/parse_ir/linkage.h"

#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
#include "passes/parse_ir/audit.h"
#include "passes/parse_ir/modes.h"
#include "passes/parse_ir/start_up.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operations.h"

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

bool IsEntryPoint(const Function& function) {
  return !function.isDeclaration() && (IsKernel(function) || function.hasFnAttribute(kShader));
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
        Warn(unit, alias,
             "'" + alias.getName() +
                 "' is not exported: SPIR-V has no alias of a variable or an entry point");
      }
    }
    alias.eraseFromParent();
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

void SettleVariable(Unit& unit, llvm::GlobalVariable& variable) {
  if (variable.hasAvailableExternallyLinkage()) {
    if (!variable.isConstant()) variable.setInitializer(nullptr);
    variable.setLinkage(variable.isConstant() ? GlobalValue::InternalLinkage
                                              : GlobalValue::ExternalLinkage);
  }
  if (unit.target().HasPhysicalPointers() && variable.isThreadLocal() && !variable.isConstant() &&
      variable.hasInitializer() && !variable.isDiscardableIfUnused()) {
    Warn(unit, variable, "'" + variable.getName() + "' is not exported: it is 'thread_local'");
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
}

// `hidden` keeps a name within what is linked together. A shader with an entry point is all of
// that, and Clang's functions for HLSL are `alwaysinline` since no other module is to call them.
void SettleVisibility(Unit& unit) {
  const bool is_whole = llvm::any_of(*unit.ir, IsEntryPoint);
  const bool has_resources = llvm::any_of(*unit.ir, PassesResource);
  for (Function& function : *unit.ir) {
    if (!function.hasHiddenVisibility()) continue;
    function.setVisibility(GlobalValue::DefaultVisibility);
    if (unit.target().HasPhysicalPointers() || function.isDeclaration() || IsEntryPoint(function) ||
        function.hasFnAttribute(kExport) || Declaration::Of(function)) {
      continue;
    }
    if (is_whole || function.hasFnAttribute(llvm::Attribute::AlwaysInline) ||
        !CanStandAlone(function, /*is_kernel=*/false, has_resources)) {
      function.setLinkage(GlobalValue::InternalLinkage);
    }
  }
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
  for (llvm::GlobalVariable& variable : unit.ir->globals()) SettleVariable(unit, variable);
  SettleVisibility(unit);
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
  SettleStartUp(unit, is_library);
  AddModesOfOutputs(*unit.ir);
  KeepLocalFunctions(unit);
}

llvm::DenseSet<const llvm::Value*> FindKept(const Unit& unit) {
  const bool is_kernel = unit.target().HasPhysicalPointers();
  const bool exports_all = is_kernel || llvm::none_of(*unit.ir, [](const Function& function) {
                             return function.hasFnAttribute(kShader);
                           });
  std::vector<const GlobalValue*> roots;
  for (const llvm::GlobalVariable& variable : unit.ir->globals()) {
    const bool is_exported =
        is_kernel && variable.hasInitializer() && !variable.isDiscardableIfUnused();
    if (is_exported || variable.hasAppendingLinkage()) roots.push_back(&variable);
  }
  for (const Function& function : *unit.ir) {
    const bool is_exported =
        function.hasFnAttribute(kExport) || (exports_all && !function.isDiscardableIfUnused());
    if (!function.isDeclaration() &&
        (is_exported || IsEntryPoint(function) || Declaration::Of(function))) {
      roots.push_back(&function);
    }
  }
  return FindReached(roots);
}

llvm::DenseSet<const llvm::Value*> FindReached(llvm::ArrayRef<const GlobalValue*> roots) {
  llvm::DenseSet<const llvm::Value*> reached;
  std::vector<const llvm::User*> pending;
  const auto reach = [&](const llvm::Value* value) {
    if (llvm::isa<llvm::Constant>(value) && !llvm::isa<llvm::ConstantData>(value) &&
        reached.insert(value).second) {
      pending.push_back(llvm::cast<llvm::User>(value));
    }
  };
  llvm::for_each(roots, reach);
  while (!pending.empty()) {
    const llvm::User* user = pending.back();
    pending.pop_back();
    llvm::for_each(user->operand_values(), reach);
    if (const auto* function = llvm::dyn_cast<Function>(user)) {
      for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
        llvm::for_each(instruction.operand_values(), reach);
      }
    }
  }
  return reached;
}

}  // namespace weft::parse_ir
