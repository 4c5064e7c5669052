// The names of forms and properties, and each property's verifier.

#ifndef PIPELINE_RUN_PROPERTIES_H_
#define PIPELINE_RUN_PROPERTIES_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"
#include "pipeline/core/pass.h"
#include "pipeline/spirv/module.h"

namespace weft {

struct PropertyRow {
  Property property;
  llvm::StringLiteral name;    // "structured"
  llvm::StringLiteral phrase;  // "structured control flow", as in "needs ..."
  // Gives the first place where the property does not hold.
  std::optional<std::string> (*verify)(llvm::Module& module);
};

llvm::ArrayRef<PropertyRow> PropertyTable();
std::vector<llvm::StringRef> PropertyNames(Properties properties);

// Whether each id has one definition, and none is used without one. The passes on SPIR-V rely on
// this, and run before the module is complete enough for the validator.
std::optional<std::string> VerifyIds(const spirv::Module& module);

struct FormRow {
  Form form;
  llvm::StringLiteral name;    // "ir"
  llvm::StringLiteral phrase;  // "LLVM IR"
};

llvm::ArrayRef<FormRow> FormTable();
inline const FormRow& RowOf(Form form) { return FormTable()[static_cast<size_t>(form)]; }
std::optional<Form> FormNamed(llvm::StringRef name);

}  // namespace weft

#endif  // PIPELINE_RUN_PROPERTIES_H_
