#include "passes/parse_ir/modes.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "passes/parse_ir/linkage.h"

namespace weft::parse_ir {
namespace {

constexpr std::pair<spv::BuiltIn, spv::ExecutionMode> kReplacing[] = {
    {spv::BuiltIn::FragDepth, spv::ExecutionMode::DepthReplacing},
    {spv::BuiltIn::FragStencilRefEXT, spv::ExecutionMode::StencilRefReplacingEXT}};

llvm::Metadata* Number(llvm::LLVMContext& context, auto enumerant) {
  return llvm::ConstantAsMetadata::get(
      llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), static_cast<uint32_t>(enumerant)));
}

bool IsBuiltIn(const llvm::GlobalVariable& variable, spv::BuiltIn built_in) {
  const llvm::MDNode* decorations = variable.getMetadata("spirv.Decorations");
  if (decorations == nullptr) return false;
  llvm::LLVMContext& context = variable.getContext();
  const llvm::Metadata* wanted = llvm::MDNode::get(
      context, {Number(context, spv::Decoration::BuiltIn), Number(context, built_in)});
  return llvm::any_of(decorations->operands(),
                      [&](const llvm::MDOperand& it) { return it.get() == wanted; });
}

}  // namespace

void AddMode(llvm::Function& entry, spv::ExecutionMode mode) {
  llvm::NamedMDNode* modes = entry.getParent()->getOrInsertNamedMetadata("spirv.ExecutionMode");
  llvm::MDNode* node = llvm::MDNode::get(entry.getContext(), {llvm::ConstantAsMetadata::get(&entry),
                                                              Number(entry.getContext(), mode)});
  if (!llvm::is_contained(modes->operands(), node)) modes->addOperand(node);
}

void AddModesOfOutputs(llvm::Module& module) {
  for (const llvm::GlobalVariable& output : module.globals()) {
    for (const auto& [built_in, mode] : kReplacing) {
      if (!IsBuiltIn(output, built_in)) continue;
      for (llvm::Function& entry : module) {
        if (entry.getFnAttribute("hlsl.shader").getValueAsString() == "pixel" &&
            FindReached(&entry).contains(&output)) {
          AddMode(entry, mode);
        }
      }
    }
  }
}

}  // namespace weft::parse_ir
