// The lowered attributes of docs/ir.md, spelled with SPIR-V's own enumerations.

#ifndef PIPELINE_IR_DECORATIONS_H_
#define PIPELINE_IR_DECORATIONS_H_

#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "pipeline/ir/declaration.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft {

// `attributes` with one more `decorate`.
Attributes Decorated(Attributes attributes, spv::Decoration decoration,
                     llvm::ArrayRef<AttributeArgument> operands = {});

// The `decorate` attribute, whose first argument is `decoration`.
std::optional<Attribute> FindDecoration(Attributes attributes, spv::Decoration decoration);

// `attributes` with those of inline SPIR-V, such as `vk::ext_decorate`, in their lowered form.
Attributes LowerInlineSpirvAttributes(Attributes attributes);

// Those of a global's declaration, or none.
Attributes AttributesOf(const llvm::GlobalObject& global);

// These change a global's declaration, which must exist.
void SetAttributes(llvm::GlobalObject& global, Attributes attributes);
void Decorate(llvm::GlobalObject& global, spv::Decoration decoration,
              llvm::ArrayRef<AttributeArgument> operands = {});
// Does nothing if the entry point has this mode with these operands.
void AddExecutionMode(llvm::Function& entry, spv::ExecutionMode mode,
                      llvm::ArrayRef<AttributeArgument> operands = {});

bool HasStorage(const llvm::GlobalObject& global, spv::StorageClass storage);

// The execution model of an entry point, or nothing for any other function.
std::optional<spv::ExecutionModel> ExecutionModelOf(const llvm::Function& function);

// Adds a global that has a declaration and no body.
llvm::GlobalVariable* AddDeclaredGlobal(llvm::Module& module, Declaration declaration,
                                        llvm::Type* type);
// The same for a variable, of its declared type.
llvm::GlobalVariable* AddVariable(llvm::Module& module, Declaration declaration,
                                  spv::StorageClass storage);

}  // namespace weft

#endif  // PIPELINE_IR_DECORATIONS_H_
