// The names of forms and properties, and how to verify a property.

#ifndef PIPELINE_RUN_PROPERTIES_H_
#define PIPELINE_RUN_PROPERTIES_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"
#include "pipeline/run/steps.h"
#include "pipeline/spirv/module.h"

namespace weft {

struct PropertyRow {
  Property property;
  llvm::StringLiteral name;    // "structured"
  llvm::StringLiteral phrase;  // "structured control flow", as in "needs ..."
  // Whether it says that something is gone for good, rather than how the code is arranged now.
  bool is_lowering = true;
  // Whether a kernel, whose pointers are addresses, has to have it too.
  bool is_for_kernels = true;
  Form form = Form::kIr;
  // For one that any pass may change. The others have the verifier of the pass that provides them.
  Flaw (*verify)(llvm::Module& module) = nullptr;
};

llvm::ArrayRef<PropertyRow> PropertyTable();
inline const PropertyRow& RowOf(Property property) {
  return PropertyTable()[static_cast<size_t>(property)];
}

// Where a unit in the property's form lacks it. In a program that has no pass to verify it with, it
// is taken to hold.
Flaw VerifyProperty(const Unit& unit, Property property, PassList known);

inline bool Applies(const Pass& pass, const Unit& unit) {
  return pass.applies == nullptr || pass.applies(unit);
}

// The properties that no unit with these options, language and target can lack.
Properties GivenProperties(PassList known, const Unit& unit);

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
