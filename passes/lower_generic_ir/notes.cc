// Intrinsics that change nothing that a program computes.

#include "llvm/IR/IntrinsicsSPIRV.h"
#include "passes/lower_generic_ir/lowerings.h"

namespace weft::lower_generic_ir {

llvm::Value* LowerNote(Builder& builder, llvm::IntrinsicInst& call) {
  namespace intrinsic = llvm::Intrinsic;
  switch (call.getIntrinsicID()) {
    case intrinsic::codeview_annotation:
    case intrinsic::debugtrap:
    case intrinsic::fake_use:
    case intrinsic::instrprof_cover:
    case intrinsic::instrprof_increment:
    case intrinsic::instrprof_increment_step:
    case intrinsic::instrprof_timestamp:
    case intrinsic::instrprof_value_profile:
    case intrinsic::invariant_end:
    case intrinsic::pcmarker:
    case intrinsic::prefetch:
    case intrinsic::pseudoprobe:
    case intrinsic::spv_lifetime_end:
    case intrinsic::spv_lifetime_start:
    case intrinsic::stackrestore:  // every variable has a fixed place
    case intrinsic::var_annotation:
      return &call;
    case intrinsic::invariant_start:
    case intrinsic::stacksave:
      return llvm::PoisonValue::get(call.getType());
    case intrinsic::annotation:
    case intrinsic::launder_invariant_group:
    case intrinsic::preserve_static_offset:
    case intrinsic::ptr_annotation:
    case intrinsic::ssa_copy:
    case intrinsic::strip_invariant_group:
    case intrinsic::threadlocal_address:
      return call.getArgOperand(0);
    case intrinsic::allow_runtime_check:
    case intrinsic::allow_ubsan_check:
    case intrinsic::experimental_widenable_condition:
      return builder.getTrue();
    case intrinsic::is_constant: {
      const auto* constant = llvm::dyn_cast<llvm::Constant>(call.getArgOperand(0));
      return builder.getInt1(constant != nullptr && constant->isManifestConstant());
    }
    case intrinsic::objectsize: {  // "unknown" is always a true answer
      const bool wants_least = llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->isOne();
      return llvm::ConstantInt::getSigned(call.getType(), wants_least ? 0 : -1);
    }
    default:
      return nullptr;
  }
}

}  // namespace weft::lower_generic_ir
