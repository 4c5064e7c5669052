#include "pipeline/ir/operation_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicsDirectX.h"
#include "llvm/IR/IntrinsicsSPIRV.h"
#include "pipeline/ir/folds.h"
#include "pipeline/ir/name_index.h"
#include "pipeline/maths/maths.h"

namespace weft {
namespace {

using namespace folds;  // NOLINT(google-build-using-namespace): the table is written in these.
using enum Effect;
using enum OperationRow::Trait;
using llvm::APIntOps::smax, llvm::APIntOps::smin, llvm::APIntOps::umax, llvm::APIntOps::umin;
namespace Intrinsic = llvm::Intrinsic;

template <IrOp kOperation>
llvm::Constant* Like(llvm::Type* result, Operands operands) {
  return FoldOperation(kOperation, result, operands);
}

constexpr OperationRow kRows[] = {
    {},
#define FLOATS(arity, value) Floats<arity, [](const double* x) -> double { return value; }>
#define INTEGERS(arity, value) Integers<arity, [](const APInt* x) -> APInt { return value; }>
#define OPERATION(id, name, ...) {IrOp::k##id, "hlsl." name, __VA_ARGS__},
#define INSTRUCTION(id, name, ...) {IrOp::k##id, "spirv." name, "", __VA_ARGS__},
#include "pipeline/ir/operations.def"
#undef FLOATS
#undef INTEGERS
};

// The targets' intrinsics that have traits. //targets:tables_test holds this against the targets'
// tables.
constexpr std::pair<Intrinsic::ID, uint16_t> kIntrinsicTraits[] = {
    {Intrinsic::dx_ddx_coarse, kDerivative},
    {Intrinsic::dx_ddx_fine, kDerivative},
    {Intrinsic::dx_ddy_coarse, kDerivative},
    {Intrinsic::dx_ddy_fine, kDerivative},
    {Intrinsic::dx_flattened_thread_id_in_group, kPerLane},
    {Intrinsic::dx_thread_id, kPerLane},
    {Intrinsic::dx_thread_id_in_group, kPerLane},
    {Intrinsic::dx_wave_active_countbits, kPerWave},
    {Intrinsic::dx_wave_all, kPerWave},
    {Intrinsic::dx_wave_any, kPerWave},
    {Intrinsic::dx_wave_ballot, kPerWave},
    {Intrinsic::dx_wave_getlaneindex, kPerLane},
    {Intrinsic::dx_wave_is_first_lane, kPerLane},
    {Intrinsic::dx_wave_reduce_max, kPerWave},
    {Intrinsic::dx_wave_reduce_min, kPerWave},
    {Intrinsic::dx_wave_reduce_sum, kPerWave},
    {Intrinsic::dx_wave_reduce_umax, kPerWave},
    {Intrinsic::dx_wave_reduce_umin, kPerWave},
    {Intrinsic::dx_wave_reduce_usum, kPerWave},
    {Intrinsic::spv_ddx, kDerivative},
    {Intrinsic::spv_ddx_coarse, kDerivative},
    {Intrinsic::spv_ddx_fine, kDerivative},
    {Intrinsic::spv_ddy, kDerivative},
    {Intrinsic::spv_ddy_coarse, kDerivative},
    {Intrinsic::spv_ddy_fine, kDerivative},
    {Intrinsic::spv_flattened_thread_id_in_group, kPerLane},
    {Intrinsic::spv_fwidth, kDerivative},
    {Intrinsic::spv_subgroup_local_invocation_id, kPerLane},
    {Intrinsic::spv_thread_id, kPerLane},
    {Intrinsic::spv_thread_id_in_group, kPerLane},
    {Intrinsic::spv_wave_active_countbits, kPerWave},
    {Intrinsic::spv_wave_all, kPerWave},
    {Intrinsic::spv_wave_any, kPerWave},
    {Intrinsic::spv_wave_ballot, kPerWave},
    {Intrinsic::spv_wave_is_first_lane, kPerLane},
    {Intrinsic::spv_wave_reduce_max, kPerWave},
    {Intrinsic::spv_wave_reduce_min, kPerWave},
    {Intrinsic::spv_wave_reduce_sum, kPerWave},
    {Intrinsic::spv_wave_reduce_umax, kPerWave},
    {Intrinsic::spv_wave_reduce_umin, kPerWave},
};

bool Fits(char letter, const llvm::Type* type, const llvm::Type* previous) {
  switch (letter) {
    case 'f':
      return type->isFPOrFPVectorTy();
    case 'i':
      return type->isIntOrIntVectorTy();
    case 'n':
      return type->isFPOrFPVectorTy() || type->isIntOrIntVectorTy();
    case 'b':
      return type->isIntegerTy(1);
    case 'w':
      return type->isIntegerTy(32);
    case 'p':
      return type->isPointerTy();
    case 'h':
      return IsHandleType(type);
    case 'v':
      return type->isVoidTy();
    case '=':
      return type == previous;
    default:
      return true;
  }
}

unsigned Length(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

}  // namespace

llvm::ArrayRef<OperationRow> OperationTable() { return llvm::ArrayRef(kRows).drop_front(); }

const OperationRow& RowOf(IrOp operation) { return kRows[static_cast<size_t>(operation)]; }

const OperationRow& OperationNamed(llvm::StringRef name) {
  const OperationRow* row = name.empty() ? nullptr : NameIndex<kRows>::Find(name);
  return row != nullptr ? *row : kRows[0];
}

const OperationRow& OperationOf(const llvm::Value* value) {
  return OperationNamed(OperationName(value));
}

uint16_t TraitsOf(const llvm::Value* value) {
  if (const auto* call = llvm::dyn_cast<llvm::CallBase>(value)) value = call->getCalledOperand();
  const auto* function = llvm::dyn_cast<llvm::Function>(value);
  if (function == nullptr || !function->isIntrinsic()) return OperationOf(value).traits;
  for (const auto& [intrinsic, traits] : kIntrinsicTraits) {
    if (intrinsic == function->getIntrinsicID()) return traits;
  }
  return 0;
}

bool HasTypes(const llvm::CallBase& call, llvm::StringRef types) {
  if (types.empty()) return true;
  const llvm::Type* previous = call.getType();
  if (!Fits(types.front(), previous, nullptr)) return false;
  types = types.drop_front(2);
  for (const llvm::Value* operand : call.args()) {
    if (types == ".") return true;
    const llvm::Type* type = operand->getType();
    if (types.consume_front("~") && Length(type) != Length(previous)) return false;
    if (types.empty() || !Fits(types.front(), type, previous)) return false;
    types = types.drop_front();
    previous = type;
  }
  return types.empty() || types == ".";
}

llvm::Constant* FoldOperation(IrOp operation, llvm::Type* result, Operands operands) {
  const OperationRow::Fold fold = RowOf(operation).fold;
  return fold != nullptr ? fold(result, operands) : nullptr;
}

}  // namespace weft
