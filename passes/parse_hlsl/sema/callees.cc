#include "passes/parse_hlsl/sema/callees.h"

#include "llvm/ADT/SetVector.h"
#include "passes/parse_hlsl/sema/access.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

bool NamesIntrinsic(Sema& sema, const Resolved& resolved) {
  const bool sees_builtins = resolved.qualifier == nullptr || resolved.qualifier->prefix.empty();
  return sees_builtins && sema.symbols.IsIntrinsic(resolved.name);
}

}  // namespace

bool Callee::takes_template_arguments() const {
  return !builtin.empty() || llvm::any_of(overloads, [](const Symbol* symbol) {
    return symbol->kind == Symbol::Kind::kTemplate;
  });
}

Callee FindFunction(Sema& sema, const Resolved& resolved) {
  Callee callee = {.name = resolved.name->text, .position = resolved.position};
  callee.is_qualified =
      resolved.qualifier != nullptr || resolved.symbols.front()->scope->record != nullptr;
  if (const auto* builtin = resolved.As<BuiltinFunction>()) {
    callee.builtin = builtin->full_name;
  } else if (NamesIntrinsic(sema, resolved)) {
    callee.builtin = callee.name;
  }
  callee.overloads = resolved.symbols;
  return callee;
}

Callee FindMethod(Sema& sema, Expr* object, llvm::StringRef name, Position at) {
  Callee callee = {.name = name, .position = at, .object = Contents(sema, object)};
  const Type* type = callee.object->type;
  if (const UserRecord* record = AsUserRecord(type)) {
    callee.overloads = sema.symbols.FindMember(record->members, sema.program.names.Get(name));
  } else if (type->Is(Type::Kind::kObject) && IsBuiltin(name, type)) {
    callee.builtin = name;
    callee.builtin_owner = type;
  }
  return callee;
}

Callee FindCallOperator(Sema& sema, Expr* object, Position at) {
  if (!object->is_error() && !object->type->Is(Type::Kind::kStruct)) {
    object = MakeError(sema, at, Quoted(object->type) + " cannot be called");
  }
  return FindMethod(sema, object, "operator()", at);
}

bool CallsIntrinsicInstead(Sema& sema, const Variable& variable, const Resolved& resolved) {
  return !variable.type->Is(Type::Kind::kStruct) && NamesIntrinsic(sema, resolved);
}

void AddAssociated(Sema& sema, Callee& callee, llvm::ArrayRef<Expr*> arguments) {
  if (callee.object != nullptr || callee.is_qualified) return;
  for (const Expr* argument : arguments) {
    const UserRecord* record = AsUserRecord(argument->type);
    if (record == nullptr) continue;
    const Scope* space = EnclosingNamespace(record->members);
    if (IsInInstance(sema.scope)) {
      sema.journal.Instantiate();  // it sees what was declared after its template
    } else if (space == sema.symbols.global_scope()) {
      continue;
    }
    const Name* name = sema.program.names.Get(callee.name);
    const Overloads found = space->symbols.Find(name);
    if (found.empty() || SymbolTable::IsAllOf(callee.overloads, space, name)) continue;
    if (callee.overloads.empty()) {
      callee.overloads = found;
      continue;
    }
    llvm::SmallSetVector<Symbol*, 8> both(callee.overloads.begin(), callee.overloads.end());
    both.insert_range(found);
    callee.overloads = sema.program.arena.Copy(both.getArrayRef());
  }
}

}  // namespace weft::hlsl
