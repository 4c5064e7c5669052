// Describes HLSL's types and declarations as `!weft.decl` metadata; docs/ir.md has the vocabulary.

#ifndef PASSES_PARSE_HLSL_GENERATE_DECLARATIONS_H_
#define PASSES_PARSE_HLSL_GENERATE_DECLARATIONS_H_

#include <functional>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/LLVMContext.h"
#include "passes/parse_hlsl/syntax/program.h"
#include "pipeline/ir/declaration.h"

namespace weft::hlsl {

class Declarations {
 public:
  // Gives the constant, or the global of the specialization constant, in an annotation's argument.
  using ArgumentValue = std::function<llvm::Constant*(const Expr&)>;

  Declarations(Program& program, llvm::LLVMContext& context, ArgumentValue argument_value)
      : program_(program), context_(context), argument_value_(std::move(argument_value)) {}

  DeclaredType Of(const Type* type);
  // The type with its buffer's contents left out, which is all that an unused resource needs.
  const Type* Outline(const Type* type);
  Attributes Of(Annotations annotations, llvm::ArrayRef<Attribute> more = {});
  Declaration Of(const Variable& variable, DeclaredType type, llvm::ArrayRef<Attribute> more = {});
  Declaration Of(const Function& function);

 private:
  DeclaredType Describe(const Type* type);
  DeclaredType DescribeScalar(const Type* type);
  DeclaredType DescribeStruct(const Type* type);
  DeclaredType DescribeObject(const Type* type);
  DeclaredType DescribeSpirv(const Type* type);

  Program& program_;
  llvm::LLVMContext& context_;
  ArgumentValue argument_value_;
  llvm::DenseMap<const Type*, llvm::MDNode*> described_;
  llvm::SmallPtrSet<const Record*, 8> under_way_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_GENERATE_DECLARATIONS_H_
