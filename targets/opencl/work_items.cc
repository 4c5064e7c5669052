// The functions that say where a work-item is, and what time it is.

#include "pipeline/core/target.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spv::BuiltIn;

Value* Component(Call& call) { return Dimension(call, call.code<BuiltIn>()); }

Value* Whole(Call& call) { return call.BuiltIn(call.code<BuiltIn>(), call.result()); }

Value* Clock(Call& call) {
  return call.Emit(spv::Op::OpReadClockKHR, call.result(), call.Word(call.code<spv::Scope>()));
}

constexpr Row kRows[] = {
    {"get_global_id", Component, "i:w", BuiltIn::GlobalInvocationId},
    {"get_local_id", Component, "i:w", BuiltIn::LocalInvocationId},
    {"get_group_id", Component, "i:w", BuiltIn::WorkgroupId},
    {"get_global_offset", Component, "i:w", BuiltIn::GlobalOffset},
    {"get_global_size", Component, "i:w", BuiltIn::GlobalSize},
    {"get_local_size", Component, "i:w", BuiltIn::WorkgroupSize},
    {"get_enqueued_local_size", Component, "i:w", BuiltIn::EnqueuedWorkgroupSize},
    {"get_num_groups", Component, "i:w", BuiltIn::NumWorkgroups},
    {"get_work_dim", Whole, "i:", BuiltIn::WorkDim},
    {"get_global_linear_id", Whole, "i:", BuiltIn::GlobalLinearId},
    {"get_local_linear_id", Whole, "i:", BuiltIn::LocalInvocationIndex},

    {"get_sub_group_size", Whole, "i:", BuiltIn::SubgroupSize},
    {"get_max_sub_group_size", Whole, "i:", BuiltIn::SubgroupMaxSize},
    {"get_num_sub_groups", Whole, "i:", BuiltIn::NumSubgroups},
    {"get_enqueued_num_sub_groups", Whole, "i:", BuiltIn::NumEnqueuedSubgroups},
    {"get_sub_group_id", Whole, "i:", BuiltIn::SubgroupId},
    {"get_sub_group_local_id", Whole, "i:", BuiltIn::SubgroupLocalInvocationId},
    {"get_sub_group_eq_mask", Whole, "i:", BuiltIn::SubgroupEqMask},
    {"get_sub_group_ge_mask", Whole, "i:", BuiltIn::SubgroupGeMask},
    {"get_sub_group_gt_mask", Whole, "i:", BuiltIn::SubgroupGtMask},
    {"get_sub_group_le_mask", Whole, "i:", BuiltIn::SubgroupLeMask},
    {"get_sub_group_lt_mask", Whole, "i:", BuiltIn::SubgroupLtMask},

    {"clock_read_device", Clock, "i:", spv::Scope::Device},
    {"clock_read_work_group", Clock, "i:", spv::Scope::Workgroup},
    {"clock_read_sub_group", Clock, "i:", spv::Scope::Subgroup},
    {"clock_read_hilo_device", Clock, "i:", spv::Scope::Device},
    {"clock_read_hilo_work_group", Clock, "i:", spv::Scope::Workgroup},
    {"clock_read_hilo_sub_group", Clock, "i:", spv::Scope::Subgroup},
};

}  // namespace

std::span<const Row> WorkItemRows() { return kRows; }

// A dimension past the third has the id 0 and the size 1.
Value* Dimension(Call& call, BuiltIn built_in) {
  if (!call.result()->isIntegerTy() || !call[0]->getType()->isIntegerTy(32)) return nullptr;
  llvm::IRBuilder<>& ir = call.ir();
  const bool is_size = built_in == BuiltIn::GlobalSize || built_in == BuiltIn::WorkgroupSize ||
                       built_in == BuiltIn::EnqueuedWorkgroupSize ||
                       built_in == BuiltIn::NumWorkgroups;
  Value* beyond = llvm::ConstantInt::get(call.result(), is_size ? 1 : 0);
  llvm::Type* size = ir.getIntNTy(call.expansion().unit().target().pointer_bits);
  Value* vector = ir.CreateZExtOrTrunc(call.BuiltIn(built_in, llvm::FixedVectorType::get(size, 3)),
                                       llvm::FixedVectorType::get(call.result(), 3));
  Value* exists = ir.CreateICmpULT(call[0], call.Word(3));
  if (auto* known = llvm::dyn_cast<llvm::ConstantInt>(exists)) {
    return known->isOne() ? ir.CreateExtractElement(vector, call[0]) : beyond;
  }
  Value* index = ir.CreateSelect(exists, call[0], call.Word(0));
  return ir.CreateSelect(exists, ir.CreateExtractElement(vector, index), beyond);
}

}  // namespace weft::opencl
