#include "pipeline/analysis/merge_markers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/walk.h"

namespace weft {
namespace {

llvm::BasicBlock* BlockOperand(const llvm::CallInst& call, unsigned index) {
  if (index >= call.arg_size()) return nullptr;
  const auto* address = llvm::dyn_cast<llvm::BlockAddress>(call.getArgOperand(index));
  if (address == nullptr || address->getFunction() != call.getFunction()) return nullptr;
  return address->getBasicBlock();
}

}  // namespace

bool IsMergeMarker(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && (call->getIntrinsicID() == llvm::Intrinsic::spv_loop_merge ||
                             call->getIntrinsicID() == llvm::Intrinsic::spv_selection_merge);
}

std::optional<MergeMarker> MergeMarkerOf(const llvm::BasicBlock& block) {
  const llvm::Instruction* last = block.getTerminator()->getPrevNode();
  if (last == nullptr || !IsMergeMarker(*last)) return std::nullopt;
  const auto& call = llvm::cast<llvm::IntrinsicInst>(*last);
  MergeMarker marker = {.merge = BlockOperand(call, 0)};
  if (marker.merge == nullptr) return std::nullopt;
  if (call.getIntrinsicID() == llvm::Intrinsic::spv_loop_merge) {
    marker.continue_target = BlockOperand(call, 1);
    if (marker.continue_target == nullptr) return std::nullopt;
  }
  if (auto* control = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(call.arg_size() - 1))) {
    marker.control = static_cast<uint32_t>(control->getLimitedValue());
  }
  return marker;
}

void AddMergeMarker(llvm::BasicBlock& header, const MergeMarker& marker) {
  llvm::IRBuilder<> builder(header.getTerminator());
  llvm::Value* merge = llvm::BlockAddress::get(marker.merge);
  llvm::Value* control = builder.getInt32(marker.control);
  if (marker.continue_target == nullptr) {
    builder.CreateIntrinsic(llvm::Intrinsic::spv_selection_merge, {merge->getType()},
                            {merge, control});
  } else {
    builder.CreateIntrinsic(llvm::Intrinsic::spv_loop_merge, llvm::ArrayRef<llvm::Type*>(),
                            {merge, llvm::BlockAddress::get(marker.continue_target), control});
  }
}

bool RemoveMergeMarkers(llvm::Function& function) {
  auto markers = IntrinsicCalls(function, llvm::Intrinsic::spv_loop_merge);
  markers.append(
      IntrinsicCalls(function, llvm::Intrinsic::spv_selection_merge, function.getType()));
  if (markers.empty()) return false;
  for (llvm::CallInst* marker : markers) marker->eraseFromParent();
  for (const llvm::BasicBlock& block : function) {
    llvm::BlockAddress* address = llvm::BlockAddress::lookup(&block);
    if (address != nullptr && address->use_empty()) address->destroyConstant();
  }
  return true;
}

}  // namespace weft
