// The operations that LLVM has no DXIL intrinsic for, but that are arithmetic on those it has.

#include "llvm/IR/IntrinsicsDirectX.h"
#include "pipeline/ir/access_paths.h"
#include "targets/dxil/tables.h"
#include "targets/expansion.h"

namespace weft::dxil {
namespace {

using llvm::ConstantFP;
using llvm::Value;
using Values = llvm::SmallVector<Value*, 4>;
namespace Intrinsic = llvm::Intrinsic;

Value* Dot(Expansion& e, Value* a, Value* b) {
  if (!a->getType()->isVectorTy()) return e.ir().CreateFMul(a, b);
  return e.ir().CreateIntrinsic(a->getType()->getScalarType(), Intrinsic::dx_fdot, {a, b});
}

Value* Scale(Expansion& e, Value* value, Value* factor) {
  if (value->getType()->isVectorTy()) {
    factor = e.ir().CreateVectorSplat(ComponentCount(value->getType()), factor);
  }
  return e.ir().CreateFMul(value, factor);
}

Value* Norm(Expansion& e, Value* x) {
  if (!x->getType()->isVectorTy()) return e.ir().CreateUnaryIntrinsic(Intrinsic::fabs, x);
  return e.ir().CreateUnaryIntrinsic(Intrinsic::sqrt, Dot(e, x, x));
}

Value* IsNegative(Expansion& e, Value* x) {
  return e.ir().CreateFCmpOLT(x, ConstantFP::get(x->getType(), 0));
}

Value* Length(Expansion& e) { return Norm(e, e[0]); }
Value* Distance(Expansion& e) { return Norm(e, e.ir().CreateFSub(e[0], e[1])); }

Value* Reflect(Expansion& e) {
  Value* cosine = Dot(e, e[0], e[1]);
  return e.ir().CreateFSub(e[0], Scale(e, e[1], e.ir().CreateFAdd(cosine, cosine)));
}

Value* Refract(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  if (e[2]->getType()->isVectorTy()) return nullptr;
  Value* cosine = Dot(e, e[0], e[1]);
  Value* ratio = ir.CreateFPCast(e[2], cosine->getType());
  Value* one = ConstantFP::get(cosine->getType(), 1);
  Value* sine_squared = ir.CreateFSub(one, ir.CreateFMul(cosine, cosine));
  Value* k = ir.CreateFSub(one, ir.CreateFMul(ir.CreateFMul(ratio, ratio), sine_squared));
  Value* root = ir.CreateUnaryIntrinsic(Intrinsic::sqrt, k);
  Value* bend = Scale(e, e[1], ir.CreateFAdd(ir.CreateFMul(ratio, cosine), root));
  Value* refracted = ir.CreateFSub(Scale(e, e[0], ratio), bend);
  return ir.CreateSelect(IsNegative(e, k), ConstantFP::get(e.result(), 0), refracted);
}

Value* FaceForward(Expansion& e) {
  Value* faces = IsNegative(e, Dot(e, e[1], e[2]));
  return e.ir().CreateSelect(faces, e[0], e.ir().CreateFNeg(e[0]));
}

Value* SmoothStep(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* distance = ir.CreateFSub(e[2], e[0]);
  Value* t = ir.CreateUnaryIntrinsic(Intrinsic::dx_saturate,
                                     ir.CreateFDiv(distance, ir.CreateFSub(e[1], e[0])));
  Value* rest = ir.CreateFSub(ConstantFP::get(e.result(), 3), ir.CreateFAdd(t, t));
  return ir.CreateFMul(ir.CreateFMul(t, t), rest);
}

Value* FilterWidth(Expansion& e) {
  const auto slope = [&](Intrinsic::ID derivative) {
    return e.ir().CreateUnaryIntrinsic(Intrinsic::fabs, e.Convergent(derivative, e.result(), e[0]));
  };
  Value* in_x = slope(Intrinsic::dx_ddx_coarse);
  return e.ir().CreateFAdd(in_x, slope(Intrinsic::dx_ddy_coarse));
}

Value* FloatToHalf(Expansion& e) {
  llvm::IRBuilder<>& ir = e.ir();
  Value* half = ir.CreateFPCast(e[0], e[0]->getType()->getWithNewType(ir.getHalfTy()));
  return ir.CreateZExtOrTrunc(ir.CreateBitCast(half, e.result()->getWithNewBitWidth(16)),
                              e.result());
}

bool IsMatrix(const llvm::Type* type) {
  if (!type->isArrayTy() || type->getArrayNumElements() < 2 || type->getArrayNumElements() > 4) {
    return false;
  }
  const llvm::Type* row = type->getArrayElementType();
  return row->isFPOrFPVectorTy() && ComponentCount(row) >= 2 && ComponentCount(row) <= 4;
}

Values RowsOf(Expansion& e, Value* matrix) {
  Values rows;
  for (unsigned i = 0; i < matrix->getType()->getArrayNumElements(); ++i) {
    rows.push_back(e.ir().CreateExtractValue(matrix, i));
  }
  return rows;
}

// A vector of scalars, or a matrix of rows.
Value* Join(Expansion& e, const Values& parts) {
  llvm::Type* part = parts.front()->getType();
  Value* whole = llvm::PoisonValue::get(
      part->isVectorTy() ? static_cast<llvm::Type*>(llvm::ArrayType::get(part, parts.size()))
                         : llvm::FixedVectorType::get(part, parts.size()));
  for (unsigned i = 0; i < parts.size(); ++i) whole = InsertPart(e.ir(), whole, parts[i], i);
  return whole;
}

Value* Map(Expansion& e, Values parts, llvm::function_ref<Value*(Value*)> function) {
  for (Value*& part : parts) part = function(part);
  return Join(e, parts);
}

Values ColumnsOf(Expansion& e, Value* matrix) {
  const Values rows = RowsOf(e, matrix);
  Values columns;
  for (unsigned i = 0; i < ComponentCount(rows.front()->getType()); ++i) {
    columns.push_back(Map(e, rows, [&](Value* row) { return ExtractPart(e.ir(), row, i); }));
  }
  return columns;
}

Value* Transpose(Expansion& e) {
  return IsMatrix(e[0]->getType()) ? Join(e, ColumnsOf(e, e[0])) : nullptr;
}

Value* ScaleMatrix(Expansion& e) {
  if (!IsMatrix(e.result()) ||
      e.result()->getArrayElementType()->getScalarType() != e[1]->getType()) {
    return nullptr;
  }
  return Map(e, RowsOf(e, e[0]), [&](Value* row) { return Scale(e, row, e[1]); });
}

// A vector is a row on the left and a column on the right.
Value* Product(Expansion& e) {
  const bool has_rows = IsMatrix(e[0]->getType());
  const bool has_columns = IsMatrix(e[1]->getType());
  const Values rows = has_rows ? RowsOf(e, e[0]) : Values{e[0]};
  const Values columns = has_columns ? ColumnsOf(e, e[1]) : Values{e[1]};
  if ((!has_rows && !has_columns) || rows.front()->getType() != columns.front()->getType()) {
    return nullptr;
  }
  const auto times = [&](Value* row) {
    if (!has_columns) return Dot(e, row, e[1]);
    return Map(e, columns, [&](Value* column) { return Dot(e, row, column); });
  };
  return has_rows ? Map(e, rows, times) : times(e[0]);
}

// Laplace's expansion, of the last rows and these columns.
Value* Minor(Expansion& e, llvm::ArrayRef<Value*> rows, llvm::ArrayRef<unsigned> columns) {
  Value* sum = nullptr;
  for (unsigned i = 0; i < columns.size(); ++i) {
    Value* term = ExtractPart(e.ir(), rows.front(), columns[i]);
    if (rows.size() == 1) return term;
    llvm::SmallVector<unsigned, 4> others(columns);
    others.erase(others.begin() + i);
    term = e.ir().CreateFMul(term, Minor(e, rows.drop_front(), others));
    sum = i == 0 ? term : i % 2 == 0 ? e.ir().CreateFAdd(sum, term) : e.ir().CreateFSub(sum, term);
  }
  return sum;
}

Value* Determinant(Expansion& e) {
  constexpr unsigned kColumns[] = {0, 1, 2, 3};
  if (!IsMatrix(e[0]->getType())) return nullptr;
  const Values rows = RowsOf(e, e[0]);
  if (rows.size() != ComponentCount(rows.front()->getType())) return nullptr;
  return Minor(e, rows, llvm::ArrayRef(kColumns).take_front(rows.size()));
}

constexpr TargetRow kRows[] = {
    {IrOp::kDeterminant, Expand(Determinant)},
    {IrOp::kDistance, Expand(Distance)},
    {IrOp::kF32tof16, Expand(FloatToHalf)},
    {IrOp::kFaceforward, Expand(FaceForward)},
    {IrOp::kFwidth, Expand(FilterWidth)},
    {IrOp::kLength, Expand(Length)},
    {IrOp::kMul, Expand(Product)},
    {IrOp::kReflect, Expand(Reflect)},
    {IrOp::kRefract, Expand(Refract)},
    {IrOp::kScaleMatrix, Expand(ScaleMatrix)},
    {IrOp::kSmoothstep, Expand(SmoothStep)},
    {IrOp::kTranspose, Expand(Transpose)},
};

}  // namespace

std::span<const TargetRow> ArithmeticRows() { return kRows; }

}  // namespace weft::dxil
