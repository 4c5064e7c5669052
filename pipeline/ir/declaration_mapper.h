// Rewrites a declaration with all the types, fields and parameters in it.

#ifndef PIPELINE_IR_DECLARATION_MAPPER_H_
#define PIPELINE_IR_DECLARATION_MAPPER_H_

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"

namespace weft {

class DeclarationMapper {
 public:
  virtual ~DeclarationMapper() = default;

  // Maps the declaration of each global and function. Returns whether any changed.
  bool Run(llvm::Module& module);

 protected:
  struct Site {
    const Location& location;  // of the innermost declaration that has one
    AttributeRow::Places place;
  };

  // A type's parts are mapped before it is, and each type only once.
  virtual DeclaredType MapType(DeclaredType type, const Site& /*site*/) { return type; }
  virtual Attributes MapAttributes(Attributes attributes, const Site& /*site*/) {
    return attributes;
  }

 private:
  Declaration Map(Declaration declaration, const Site& around);
  DeclaredType Map(DeclaredType type, const Location& location);

  llvm::DenseMap<llvm::MDNode*, llvm::MDNode*> types_;
};

}  // namespace weft

#endif  // PIPELINE_IR_DECLARATION_MAPPER_H_
