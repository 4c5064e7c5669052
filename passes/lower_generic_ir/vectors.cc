// What works on a vector as a whole. It is said by shuffles or by components, which
// `split-long-vectors` can take apart at any length.

#include <algorithm>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "passes/lower_generic_ir/lowerings.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/ir/access_paths.h"

namespace weft::lower_generic_ir {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;

// The most components that a vector has on every target.
constexpr unsigned kShort = 4;

// 1 for a scalar.
unsigned Length(const llvm::Type* type) { return type->isVectorTy() ? PartCount(type) : 1; }
unsigned Length(const Value* value) { return Length(value->getType()); }

unsigned Number(const llvm::CallBase& call, unsigned operand) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(operand))->getLimitedValue(UINT32_MAX);
}

Value* At(Builder& builder, Value* value, unsigned i) {
  return value->getType()->isVectorTy() ? ExtractPart(builder, value, i) : value;
}

// The vector of `length` components, of which the i-th is the `source(i)`-th of `vector`.
Value* Permute(Builder& builder, Value* vector, unsigned length,
               llvm::function_ref<int(unsigned)> source) {
  return builder.CreateShuffleVector(vector, llvm::map_to_vector<16>(llvm::seq(length), source));
}

// The matrices are held column by column.
Value* MultiplyMatrices(Builder& builder, llvm::IntrinsicInst& call) {
  const unsigned rows = Number(call, 2);
  const unsigned inner = Number(call, 3);
  const bool is_float = call.getType()->isFPOrFPVectorTy();
  return BuildVector(builder, call.getType(), [&](unsigned i) {
    Value* sum = nullptr;
    for (unsigned k = 0; k < inner; ++k) {
      Value* left = At(builder, call.getArgOperand(0), k * rows + i % rows);
      Value* right = At(builder, call.getArgOperand(1), i / rows * inner + k);
      Value* term = is_float ? builder.CreateFMul(left, right) : builder.CreateMul(left, right);
      sum = k == 0 ? term : is_float ? builder.CreateFAdd(sum, term) : builder.CreateAdd(sum, term);
    }
    return sum;
  });
}

// Reduces a few components at a time. A reduction of floats that has a start value keeps its order.
Value* ReduceInParts(Builder& builder, llvm::IntrinsicInst& call) {
  Value* vector = call.getArgOperand(call.arg_size() - 1);
  if (Length(vector) <= kShort) return nullptr;
  const auto reduce = [&](llvm::ArrayRef<Value*> operands) {
    return builder.CreateIntrinsic(call.getType(), call.getIntrinsicID(), operands);
  };
  const auto part = [&](unsigned i) {
    return Permute(builder, vector, std::min(kShort, Length(vector) - i * kShort),
                   [&](unsigned j) { return static_cast<int>(i * kShort + j); });
  };
  const unsigned parts = llvm::divideCeil(Length(vector), kShort);
  if (call.arg_size() == 1) {
    return reduce(BuildVector(builder, llvm::FixedVectorType::get(call.getType(), parts),
                              [&](unsigned i) { return reduce(part(i)); }));
  }
  Value* sum = call.getArgOperand(0);
  for (unsigned i = 0; i < parts; ++i) sum = reduce({sum, part(i)});
  return sum;
}

// An intrinsic that gives a pair of vectors, such as a sum and its overflow.
Value* PairByComponent(Builder& builder, llvm::IntrinsicInst& call) {
  if (Length(call.getArgOperand(0)) <= kShort) return nullptr;
  llvm::Type* type = call.getType();
  llvm::Type* scalars = llvm::StructType::get(type->getStructElementType(0)->getScalarType(),
                                              type->getStructElementType(1)->getScalarType());
  std::vector<Value*> pairs;
  for (unsigned i = 0; i < Length(call.getArgOperand(0)); ++i) {
    const auto operands =
        llvm::map_to_vector(call.args(), [&](Value* it) { return At(builder, it, i); });
    pairs.push_back(builder.CreateIntrinsic(scalars, call.getIntrinsicID(), operands));
  }
  Value* result = llvm::PoisonValue::get(type);
  for (unsigned member = 0; member < 2; ++member) {
    Value* vector = BuildVector(builder, type->getStructElementType(member), [&](unsigned i) {
      return builder.CreateExtractValue(pairs[i], member);
    });
    result = builder.CreateInsertValue(result, vector, member);
  }
  return result;
}

Value* Deinterleave(Builder& builder, llvm::IntrinsicInst& call) {
  Value* vector = call.getArgOperand(0);
  const unsigned count = PartCount(call.getType());
  Value* result = llvm::PoisonValue::get(call.getType());
  for (unsigned i = 0; i < count; ++i) {
    Value* part = Permute(builder, vector, Length(vector) / count,
                          [&](unsigned j) { return static_cast<int>(j * count + i); });
    result = builder.CreateInsertValue(result, part, i);
  }
  return result;
}

// The components of two vectors in a row, from `first` on.
Value* Splice(Builder& builder, llvm::IntrinsicInst& call, unsigned first) {
  const unsigned length = Length(&call);
  return BuildVector(builder, call.getType(), [&](unsigned i) {
    return At(builder, call.getArgOperand((first + i) / length), (first + i) % length);
  });
}

bool CanBeCast(const llvm::Type* type, bool is_kernel) {
  return (Length(type) <= kShort || (is_kernel && (Length(type) == 8 || Length(type) == 16))) &&
         llvm::is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits());
}

// Reads bits out of a scalar or a vector, the first component lowest.
class BitReader {
 public:
  BitReader(Builder& builder, Value* value)
      : builder_(builder), value_(value), components_(Length(value)) {}

  Value* Read(unsigned index, llvm::Type* scalar) {
    const uint64_t from = value_->getType()->getScalarSizeInBits();
    const uint64_t width = scalar->getScalarSizeInBits();
    const uint64_t first = index * width;
    Value* bits = nullptr;
    for (uint64_t i = first / from; i * from < first + width; ++i) {
      Value* part = Component(i);
      if (i * from < first) part = builder_.CreateLShr(part, first - i * from);
      part = builder_.CreateZExtOrTrunc(part, builder_.getIntNTy(width));
      if (i * from > first) part = builder_.CreateShl(part, i * from - first);
      bits = bits != nullptr ? builder_.CreateOr(bits, part) : part;
    }
    return builder_.CreateBitCast(bits, scalar);
  }

 private:
  Value* Component(unsigned i) {
    if (components_[i] != nullptr) return components_[i];
    llvm::Type* type = builder_.getIntNTy(value_->getType()->getScalarSizeInBits());
    return components_[i] = builder_.CreateBitCast(At(builder_, value_, i), type);
  }

  Builder& builder_;
  Value* value_;
  std::vector<Value*> components_;
};

}  // namespace

Value* BuildVector(Builder& builder, llvm::Type* type,
                   llvm::function_ref<Value*(unsigned)> element) {
  if (!type->isVectorTy()) return element(0);
  Value* vector = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < Length(type); ++i) vector = InsertPart(builder, vector, element(i), i);
  return vector;
}

Value* LowerVectors(Builder& builder, llvm::IntrinsicInst& call) {
  const unsigned length = Length(&call);
  const auto operand = [&](unsigned i) { return call.getArgOperand(i); };
  switch (call.getIntrinsicID()) {
    case intrinsic::matrix_multiply:
      return MultiplyMatrices(builder, call);
    case intrinsic::matrix_transpose:
      return Permute(builder, operand(0), length, [&](unsigned i) {
        return static_cast<int>(i % Number(call, 2) * Number(call, 1) + i / Number(call, 2));
      });
    case intrinsic::vector_reverse:
      return builder.CreateVectorReverse(operand(0));
    case intrinsic::vector_extract:
      return Permute(builder, operand(0), length,
                     [&](unsigned i) { return static_cast<int>(Number(call, 1) + i); });
    case intrinsic::vector_insert:
      return BuildVector(builder, call.getType(), [&](unsigned i) {
        const unsigned within = i - Number(call, 2);
        return within < Length(operand(1)) ? At(builder, operand(1), within)
                                           : At(builder, operand(0), i);
      });
    case intrinsic::vector_splice_left:
      return Splice(builder, call, Number(call, 2));
    case intrinsic::vector_splice_right:
      return Splice(builder, call, length - Number(call, 2));
    case intrinsic::vector_interleave2:
    case intrinsic::vector_interleave3:
    case intrinsic::vector_interleave4:
      return BuildVector(builder, call.getType(), [&](unsigned i) {
        return At(builder, operand(i % call.arg_size()), i / call.arg_size());
      });
    case intrinsic::vector_deinterleave2:
    case intrinsic::vector_deinterleave3:
    case intrinsic::vector_deinterleave4:
      return Deinterleave(builder, call);
    case intrinsic::stepvector:
      return builder.CreateStepVector(call.getType());
    case intrinsic::get_active_lane_mask: {
      Value* left = builder.CreateBinaryIntrinsic(intrinsic::usub_sat, operand(1), operand(0));
      Value* each = builder.CreateVectorSplat(length, left);
      return builder.CreateICmpULT(builder.CreateStepVector(each->getType()), each);
    }
    case intrinsic::vector_reduce_add:
    case intrinsic::vector_reduce_and:
    case intrinsic::vector_reduce_fadd:
    case intrinsic::vector_reduce_fmax:
    case intrinsic::vector_reduce_fmaximum:
    case intrinsic::vector_reduce_fmin:
    case intrinsic::vector_reduce_fminimum:
    case intrinsic::vector_reduce_fmul:
    case intrinsic::vector_reduce_mul:
    case intrinsic::vector_reduce_or:
    case intrinsic::vector_reduce_smax:
    case intrinsic::vector_reduce_smin:
    case intrinsic::vector_reduce_umax:
    case intrinsic::vector_reduce_umin:
    case intrinsic::vector_reduce_xor:
      return ReduceInParts(builder, call);
    case intrinsic::frexp:
    case intrinsic::modf:
    case intrinsic::sincos:
      return PairByComponent(builder, call);
    default:
      return llvm::isa<llvm::WithOverflowInst>(call) ? PairByComponent(builder, call) : nullptr;
  }
}

Value* LowerBitCast(Builder& builder, llvm::BitCastInst& cast) {
  llvm::Type* from = cast.getSrcTy();
  llvm::Type* to = cast.getDestTy();
  const bool is_kernel = HasPhysicalPointers(*cast.getModule());
  if (Length(from) == Length(to) || (CanBeCast(from, is_kernel) && CanBeCast(to, is_kernel)))
    return nullptr;
  BitReader reader(builder, cast.getOperand(0));
  std::vector<Value*> components;
  Value* whole = BuildVector(builder, to, [&](unsigned i) {
    return components.emplace_back(reader.Read(i, to->getScalarType()));
  });
  // InstCombine reads one bit so, and then nothing needs the vector.
  for (llvm::User* user : cast.users()) {
    if (!llvm::isa<llvm::ExtractElementInst>(user) || user->getOperand(0) != &cast) continue;
    if (const std::optional<unsigned> i = ConstantIndex(user->getOperand(1), to)) {
      user->replaceAllUsesWith(components[*i]);
    }
  }
  return whole;
}

}  // namespace weft::lower_generic_ir
