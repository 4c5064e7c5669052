// Products, transposes and determinants. Floating-point matrices of at least two rows and columns
// get one operation; the others, which no target has as a type, are computed from their rows.

#include <algorithm>

#include "llvm/IR/Constants.h"
#include "passes/parse_hlsl/builtins/row.h"
#include "pipeline/ir/operation_table.h"

namespace weft::hlsl {
namespace {

using Kind = Type::Kind;
using Values = llvm::SmallVector<llvm::Value*, 4>;

constexpr Operations kDot = {IrOp::kFdot, IrOp::kSdot, IrOp::kUdot};

bool IsNative(const Type* type) {
  return IsFloat(type->scalar) && type->rows > 1 && type->columns > 1;
}

Values RowsOf(const BuiltinCall& call, llvm::Value* matrix, unsigned rows) {
  if (rows == 1) return {matrix};
  Values parts;
  for (unsigned row = 0; row < rows; ++row) {
    parts.push_back(matrix->getType()->isArrayTy() ? call.ir.CreateExtractValue(matrix, row)
                                                   : call.ir.CreateExtractElement(matrix, row));
  }
  return parts;
}

llvm::Value* FromRows(const BuiltinCall& call, llvm::ArrayRef<llvm::Value*> rows) {
  if (!call.result()->isArrayTy()) return call.builder.Gather(rows);
  llvm::Value* matrix = llvm::PoisonValue::get(call.result());
  for (unsigned row = 0; row < rows.size(); ++row) {
    matrix = call.ir.CreateInsertValue(matrix, rows[row], row);
  }
  return matrix;
}

llvm::Value* Multiply(const BuiltinCall& call, llvm::Value* a, llvm::Value* b) {
  return IsFloat(call.scalar()) ? call.ir.CreateFMul(a, b) : call.ir.CreateMul(a, b);
}

llvm::Value* Dot(const BuiltinCall& call, llvm::Value* a, llvm::Value* b) {
  if (!a->getType()->isVectorTy()) return Multiply(call, a, b);
  return call.builder.Operation(kDot.For(call.scalar()), a->getType()->getScalarType(), {a, b});
}

llvm::Value* EmitDot(const BuiltinCall& call) {
  // Integers need no operation to fold, since nothing is rounded.
  if (!IsFloat(call.scalar()) && llvm::isa<llvm::Constant>(call[0]) &&
      llvm::isa<llvm::Constant>(call[1])) {
    llvm::Value* products = Multiply(call, call[0], call[1]);
    llvm::Value* sum = call.builder.Swizzle(products, 0);
    for (unsigned i = 1; i < call.arguments[0].type->components(); ++i) {
      sum = call.ir.CreateAdd(sum, call.builder.Swizzle(products, static_cast<int>(i)));
    }
    return sum;
  }
  return call[0]->getType()->isVectorTy() ? EmitDirectly(call) : Multiply(call, call[0], call[1]);
}

llvm::Value* Scale(const BuiltinCall& call, Value value, llvm::Value* factor) {
  if (IsNative(value.type)) {
    return call.builder.Operation(IrOp::kScaleMatrix, call.result(), {value.ir, factor});
  }
  return call.builder.ByRows(value.ir, [&](llvm::ArrayRef<llvm::Value*> row) {
    return Multiply(call, row[0], call.builder.Splat(factor, row[0]->getType()));
  });
}

// The sum of `rows`, each times its component of `weights`.
llvm::Value* Combine(const BuiltinCall& call, llvm::Value* weights,
                     llvm::ArrayRef<llvm::Value*> rows) {
  llvm::Value* sum = nullptr;
  for (const auto [index, row] : llvm::enumerate(rows)) {
    llvm::Value* weight = call.builder.Swizzle(weights, static_cast<int>(index));
    llvm::Value* term = Multiply(call, row, call.builder.Splat(weight, row->getType()));
    sum = sum == nullptr           ? term
          : IsFloat(call.scalar()) ? call.ir.CreateFAdd(sum, term)
                                   : call.ir.CreateAdd(sum, term);
  }
  return sum;
}

llvm::Value* EmitProduct(const BuiltinCall& call) {
  const Value left = call.arguments[0];
  const Value right = call.arguments[1];
  if (left.type->Is(Kind::kScalar)) return Scale(call, right, left.ir);
  if (right.type->Is(Kind::kScalar)) return Scale(call, left, right.ir);
  if (IsNative(left.type) || IsNative(right.type)) return EmitDirectly(call);

  // A vector is a row on the left and a column on the right.
  const bool is_column = right.type->Is(Kind::kVector) || right.type->columns == 1;
  const Values right_rows = is_column ? Values() : RowsOf(call, right.ir, right.type->rows);
  Values rows = RowsOf(call, left.ir, left.type->rows);
  for (llvm::Value*& row : rows) {
    row = is_column ? Dot(call, row, right.ir) : Combine(call, row, right_rows);
  }
  return FromRows(call, rows);
}

// The inner dimension is the smaller of the two, and the other side is cut to it.
bool ShapeProduct(TypeTable& types, const BuiltinUse& use, BuiltinSignature& signature) {
  const Scalar scalar = signature.result->scalar;
  const Type* left = types.WithScalar(use.arguments[0], scalar);
  const Type* right = types.WithScalar(use.arguments[1], scalar);
  if (left->Is(Kind::kScalar) || right->Is(Kind::kScalar)) {
    signature.result = left->Is(Kind::kScalar) ? right : left;
  } else {
    const bool left_is_matrix = left->Is(Kind::kMatrix);
    const bool right_is_matrix = right->Is(Kind::kMatrix);
    const unsigned inner = std::min(left->columns, right_is_matrix ? right->rows : right->columns);
    left = left_is_matrix ? types.Matrix(scalar, left->rows, inner) : types.Vector(scalar, inner);
    right =
        right_is_matrix ? types.Matrix(scalar, inner, right->columns) : types.Vector(scalar, inner);
    if (left_is_matrix && right_is_matrix) {
      signature.result = types.Matrix(scalar, left->rows, right->columns);
    } else if (left_is_matrix || right_is_matrix) {
      signature.result = types.Vector(scalar, left_is_matrix ? left->rows : right->columns);
    }
  }
  signature.parameters = {{left}, {right}};
  return true;
}

llvm::Value* EmitTranspose(const BuiltinCall& call) {
  const Type* type = call.arguments[0].type;
  if (!call.result()->isArrayTy()) return call[0];
  if (IsNative(type)) return EmitDirectly(call);
  const Values rows = RowsOf(call, call[0], type->rows);
  Values columns;
  for (unsigned column = 0; column < type->columns; ++column) {
    Values components;
    for (llvm::Value* row : rows) components.push_back(call.ir.CreateExtractElement(row, column));
    columns.push_back(call.builder.Gather(components));
  }
  return FromRows(call, columns);
}

bool ShapeTranspose(TypeTable& types, const BuiltinUse& /*use*/, BuiltinSignature& signature) {
  const Type* type = signature.result;
  signature.result = types.Matrix(type->scalar, type->columns, type->rows);
  return !type->Is(Kind::kVector);
}

llvm::Value* EmitDeterminant(const BuiltinCall& call) {
  return call[0]->getType()->isArrayTy() ? EmitDirectly(call) : call[0];
}

bool ShapeSquare(TypeTable& types, const BuiltinUse& /*use*/, BuiltinSignature& signature) {
  const Type* type = signature.parameters[0].type;
  const unsigned size = std::min(type->rows, type->columns);
  signature.parameters[0].type = types.Matrix(type->scalar, size, size);
  return !type->Is(Kind::kVector);
}

constexpr auto kRows = SortedByName({
    {"dot", "N (N#, N#)", {.emit = EmitDot, .operation = kDot, .takes_long_vectors = true}},
    {"mul", "N (N, N)", {.emit = EmitProduct, .operation = IrOp::kMul, .refine = ShapeProduct}},
    {"transpose",
     "A* (A*)",
     {.emit = EmitTranspose, .operation = IrOp::kTranspose, .refine = ShapeTranspose}},
    {"determinant",
     "F (F*)",
     {.emit = EmitDeterminant, .operation = IrOp::kDeterminant, .refine = ShapeSquare}},
});

}  // namespace

BuiltinTable MatrixBuiltins() { return kRows; }

}  // namespace weft::hlsl
