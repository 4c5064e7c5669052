#include "pipeline/ir/declaration_mapper.h"

namespace weft {

bool DeclarationMapper::Run(llvm::Module& module) {
  const Location file = {.file = module.getSourceFileName()};
  bool changed = false;
  for (llvm::GlobalObject& global : module.global_objects()) {
    const std::optional<Declaration> declaration = Declaration::Of(global);
    if (!declaration) continue;
    const bool is_function = llvm::isa<llvm::Function>(global);
    const Declaration mapped = Map(
        *declaration, {file, is_function ? AttributeRow::kOnFunction : AttributeRow::kOnGlobal});
    mapped.AttachTo(global);
    changed |= mapped != *declaration;
  }
  return changed;
}

Declaration DeclarationMapper::Map(Declaration declaration, const Site& around) {
  const Location own = declaration.location();
  const Site site = {own.line != 0 ? own : around.location, around.place};
  llvm::SmallVector<Declaration, 8> parameters = declaration.parameters();
  for (Declaration& parameter : parameters)
    parameter = Map(parameter, {site.location, AttributeRow::kOnParameter});
  const DeclaredType type = Map(declaration.type(), site.location);
  return Declaration::Get(declaration.name(), type, MapAttributes(declaration.attributes(), site),
                          own, parameters);
}

DeclaredType DeclarationMapper::Map(DeclaredType type, const Location& location) {
  using Kind = DeclaredType::Kind;
  if (llvm::MDNode* known = types_.lookup(type.node())) return DeclaredType(known);
  DeclaredType mapped = type;
  if (type.Is(Kind::kStruct)) {
    llvm::SmallVector<Declaration, 8> fields = type.fields();
    for (Declaration& field : fields) field = Map(field, {location, AttributeRow::kOnField});
    mapped = type.WithFields(fields);
  } else if (type.kind() >= Kind::kVector && !type.Is(Kind::kSpirv)) {
    mapped = type.WithElement(Map(type.element(), location));
  }
  const Site site = {location, AttributeRow::kOnType};
  mapped = MapType(mapped.WithAttributes(MapAttributes(type.attributes(), site)), site);
  types_[type.node()] = mapped.node();
  return mapped;
}

}  // namespace weft
