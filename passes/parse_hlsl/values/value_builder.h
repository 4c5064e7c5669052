// Builds IR for values of HLSL types. Constants fold, so the evaluator of constant expressions uses
// this too, with no module to build in.

#ifndef PASSES_PARSE_HLSL_VALUES_VALUE_BUILDER_H_
#define PASSES_PARSE_HLSL_VALUES_VALUE_BUILDER_H_

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "passes/parse_hlsl/types/type.h"
#include "pipeline/core/options.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"

namespace weft::hlsl {

// An IR value with its HLSL type.
struct Value {
  llvm::Value* ir = nullptr;
  const Type* type = nullptr;
};

// Whether each bit-field is a leaf, as in an initializer list, or the integer that holds several.
enum class BitFields : uint8_t { kApart, kInWords };

class ValueBuilder {
 public:
  ValueBuilder(llvm::LLVMContext& context, TypeTable& types, const Options& options);
  ValueBuilder(const ValueBuilder&) = delete;
  ValueBuilder& operator=(const ValueBuilder&) = delete;
  virtual ~ValueBuilder() = default;

  llvm::IRBuilder<>& ir() { return ir_; }
  TypeTable& types() { return types_; }
  const Options& options() const { return options_; }

  // Reports an error at the expression being built.
  virtual void Error(const llvm::Twine& message) = 0;
  // Only what is no constant needs these.
  virtual llvm::Module& module() = 0;
  // The type as `!weft.decl` describes it.
  virtual DeclaredType Declare(const Type* type) = 0;
  // The `[partitioning]` of the hull shaders. Empty if there is none, or they differ.
  virtual llvm::StringRef Partitioning() const { return {}; }

  llvm::Type* Lower(const Type* type);
  llvm::Constant* Integer(int64_t value, const Type* type);

  // Calls an operation, with the convergence token of the current scope. A pure operation on
  // constants folds where its row says how.
  llvm::Value* Operation(IrOp operation, llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands);
  // A variable of the current function.
  llvm::AllocaInst* Temporary(llvm::Type* type);
  // `hlsl.address`: a pointer to a `pointee` in device memory.
  llvm::Value* DeviceAddress(llvm::Value* address, const Type* pointee, uint32_t alignment);

  // Any conversion that a cast allows: splat, truncation, reshaping, and between flat aggregates.
  llvm::Value* Convert(Value value, const Type* to);

  // Appends the scalars and objects in `value`, in the order of an initializer list (a matrix row
  // by row).
  void Flatten(Value value, llvm::SmallVectorImpl<Value>& leaves,
               BitFields bits = BitFields::kApart);
  // The reverse, converting each leaf: takes what `type` needs from the front of `leaves`.
  llvm::Value* Assemble(const Type* type, llvm::ArrayRef<Value>& leaves,
                        BitFields bits = BitFields::kApart);

  // Applies `function` to operands of one shape: once to scalars or vectors, and to matrices row by
  // row. The results are put together in that shape.
  llvm::Value* ByRows(llvm::ArrayRef<llvm::Value*> operands,
                      llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> function);

  // The scalar `value` in every component of `shape`, an IR scalar, vector or matrix.
  llvm::Value* Splat(llvm::Value* value, llvm::Type* shape);
  // A vector of `components`; a single one stays a scalar.
  llvm::Value* Gather(llvm::ArrayRef<llvm::Value*> components);
  // Some components of a vector or scalar; a single one is a scalar.
  llvm::Value* Swizzle(llvm::Value* vector, llvm::ArrayRef<int> components);
  // The same of any numeric value; they count through a matrix row by row.
  llvm::Value* Components(Value value, llvm::ArrayRef<int> components);

  // A bit-field out of, or into, the integer that holds it.
  llvm::Value* ExtractBits(llvm::Value* word, const Field& field);
  llvm::Value* InsertBits(llvm::Value* word, const Field& field, llvm::Value* bits);

  // Marks `value` as one of minimum precision, if `type` is, and returns it. It must be the result
  // of an operation in that type: what is only converted to it was computed in full.
  llvm::Value* Relax(llvm::Value* value, const Type* type);
  // `value`, which if `is_precise` is to be computed exactly as it is written.
  llvm::Value* Precise(llvm::Value* value, bool is_precise);

  llvm::Value* token() const { return token_; }
  void set_token(llvm::Value* token) { token_ = token; }

 private:
  // What Operation does with one that does not fold.
  virtual llvm::Value* CallUnfolded(IrOp operation, llvm::Type* result,
                                    llvm::ArrayRef<llvm::Value*> operands) = 0;

  llvm::Value* ConvertScalars(llvm::Value* value, Scalar from, Scalar to);
  llvm::Value* Reshape(Value value, const Type* to);
  llvm::Value* Fill(Value scalar, const Type* to);
  llvm::Value* AssembleStruct(const Type* type, llvm::ArrayRef<Value>& leaves, BitFields bits);
  llvm::Value* Aggregate(llvm::Type* type, llvm::ArrayRef<llvm::Value*> members);
  llvm::Type* LowerUncached(const Type* type);

  TypeTable& types_;
  const Options& options_;
  llvm::IRBuilder<> ir_;
  llvm::Value* token_ = nullptr;
  llvm::DenseMap<const Type*, llvm::Type*> lowered_;
  llvm::DenseMap<const Type*, llvm::GlobalVariable*> pointees_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_VALUES_VALUE_BUILDER_H_
