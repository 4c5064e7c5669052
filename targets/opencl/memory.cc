// The functions that move data: vloadN and its kin, asynchronous copies and printf; and those that
// ask where a generic pointer points.

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "targets/opencl/call.h"

namespace weft::opencl {
namespace {

using llvm::Value;
using spv::Op;
using spv::StorageClass;

// The name ends as in `4`, `_half`, `a_half8` or `_half2_rtz`. The instruction has an `n` for the
// number, and an `_r` for the rounding mode. One aligned half is just a half.
std::string InstructionFor(const Call& call, llvm::StringRef stem, llvm::Type* type) {
  llvm::StringRef kind = call.ending().split("_rt").first.rtrim("0123456789");
  if (!type->isVectorTy()) kind.consume_front("a");
  return (stem + kind + (type->isVectorTy() ? "n" : "") + (RoundingIn(call.name()) ? "_r" : ""))
      .str();
}

Value* Load(Call& call) {
  auto operands = call.operands();
  if (call.result()->isVectorTy()) operands.push_back(call.Word(ComponentCount(call.result())));
  return call.Extended(InstructionFor(call, "vload", call.result()), call.result(), operands);
}

Value* Store(Call& call) {
  auto operands = call.operands();
  if (const auto rounding = RoundingIn(call.name())) operands.push_back(call.Word(*rounding));
  return call.Extended(InstructionFor(call, "vstore", call[0]->getType()), call.result(), operands);
}

// An extended instruction of the function's own name.
Value* Namesake(Call& call) { return call.Extended(call.name(), call.result(), call.operands()); }

Value* Copy(Call& call) {
  Value* stride = call.size() == 5 ? call[3] : llvm::ConstantInt::get(call[2]->getType(), 1);
  return CopyInGroup(call, {call.Word(spv::Scope::Workgroup), call[0], call[1], call[2], stride,
                            call[call.size() - 1]});
}

Value* Wait(Call& call) {
  if (call[0]->getType()->isVectorTy()) return nullptr;
  return WaitForEvents(call,
                       {call.Word(spv::Scope::Workgroup),
                        call.ir().CreateZExtOrTrunc(call[0], call.ir().getInt32Ty()), call[1]});
}

// Null if the pointer is to other memory.
Value* Narrow(Call& call) {
  return PointingTo(call.ir().getInt8Ty(),
                    call.Emit(Op::OpGenericCastToPtrExplicit, call.result(),
                              {call[0], call.Word(call.code<StorageClass>())}));
}

// From WorkgroupMemory and CrossWorkgroupMemory, which are bits 8 and 9, to CLK_LOCAL_MEM_FENCE and
// CLK_GLOBAL_MEM_FENCE.
Value* FenceFor(Call& call) { return call.ir().CreateLShr(Direct(call), 8); }

constexpr Row kRows[] = {
    {"vload*", Load, "n:ip"},
    {"vstore*", Store, "v:nip"},
    {"prefetch", Namesake, "v:pi"},
    {"printf", Namesake, "w:p."},
    {"async_work_group_copy", Copy, "*:ppi*"},
    {"async_work_group_strided_copy", Copy, "*:ppi=*"},
    {"wait_group_events", Wait, "v:ip"},
    {"__to_global", Narrow, "p:p", StorageClass::CrossWorkgroup},
    {"__to_local", Narrow, "p:p", StorageClass::Workgroup},
    {"__to_private", Narrow, "p:p", StorageClass::Function},
    {"to_global", Narrow, "p:p", StorageClass::CrossWorkgroup},
    {"to_local", Narrow, "p:p", StorageClass::Workgroup},
    {"to_private", Narrow, "p:p", StorageClass::Function},
    {"get_fence", FenceFor, "w:p", Op::OpGenericPtrMemSemantics},
};

}  // namespace

std::span<const Row> MemoryRows() { return kRows; }

// The count is of elements, and those with three components are copied as if they had four.
Value* CopyInGroup(Call& call, Call::Operands operands) {
  llvm::Type* element = call.Pointee();
  if (element == nullptr) {
    return call.expansion().Fail("cannot tell the type of the elements that '" + call.name() +
                                 "' copies");
  }
  if (ComponentCount(element) == 3) {
    element = llvm::FixedVectorType::get(element->getScalarType(), 4);
  }
  return PointingTo(element, call.Emit(Op::OpGroupAsyncCopy, call.result(), operands));
}

Value* WaitForEvents(Call& call, Call::Operands operands) {
  return PointingTo(llvm::TargetExtType::get(call.ir().getContext(), "spirv.Event"),
                    call.Emit(Op::OpGroupWaitEvents, call.result(), operands));
}

}  // namespace weft::opencl
