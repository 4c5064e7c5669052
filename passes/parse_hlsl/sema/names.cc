#include "passes/parse_hlsl/sema/names.h"

#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/patterns.h"

namespace weft::hlsl {
namespace {

// An editor does work for each overload of each mention.
Overloads FirstOf(Overloads found) {
  constexpr size_t kMaxOverloads = 128;
  return found.take_front(kMaxOverloads);
}

}  // namespace

void Transcribe(Sema& sema, const Resolved& resolved) {
  if (sema.program.transcript == nullptr) return;
  const bool is_qualified = resolved.qualifier != nullptr;
  Transcript& transcript = *sema.program.transcript;
  transcript.mentions.push_back({.name = resolved.name,
                                 .position = resolved.position,
                                 .found = FirstOf(resolved.symbols),
                                 .scope = is_qualified ? resolved.qualifier : sema.scope,
                                 .is_qualified = is_qualified,
                                 .declared = transcript.declarations.size()});
}

void TranscribeRedeclaration(Sema& sema, const Name* name, Position at) {
  if (sema.program.transcript == nullptr || name == nullptr) return;
  sema.program.transcript->mentions.push_back({.name = name,
                                               .position = at,
                                               .found = FirstOf(sema.scope->symbols.Find(name)),
                                               .scope = sema.scope,
                                               .is_declaration = true});
}

void TranscribeMember(Sema& sema, const Type* object, const Name* name, Position at) {
  if (sema.program.transcript == nullptr) return;
  if (object->IsObject(ObjectKind::Class::kConstantBuffer)) object = object->element;
  Transcript::Mention mention = {.name = name, .position = at, .object = object};
  if (const UserRecord* record = AsUserRecord(object)) {
    mention.found = FirstOf(sema.symbols.FindMember(record->members, name));
  }
  sema.program.transcript->mentions.push_back(mention);
}

void TranscribeChoice(Sema& sema, const Transcript::Choice& choice) {
  if (sema.program.transcript != nullptr) sema.program.transcript->choices.push_back(choice);
}

bool NamesType(llvm::ArrayRef<Symbol*> found) {
  if (found.empty()) return false;
  const Symbol::Kind kind = found.front()->kind;
  const auto* generic = found.front()->As<Template>();
  return kind == Symbol::Kind::kType || kind == Symbol::Kind::kBuiltinTemplate ||
         (generic != nullptr &&
          (generic->form == Template::Form::kRecord || generic->form == Template::Form::kAlias));
}

Scope* MembersOf(Symbol& symbol) {
  if (const auto* space = symbol.As<Namespace>()) return space->members;
  const auto* named = symbol.As<TypeSymbol>();
  const UserRecord* record = named != nullptr ? AsUserRecord(named->type) : nullptr;
  return record != nullptr ? record->members : nullptr;
}

Scope* MembersOf(Sema& sema, const Resolved& owner) {
  if (const auto* space = owner.As<Namespace>()) return space->members;
  if (owner.type == nullptr) return nullptr;
  if (owner.type->IsObject(ObjectKind::Class::kHitObject)) return sema.symbols.hit_object_scope();
  CompleteType(sema, owner.type, owner.position);
  const UserRecord* record = AsUserRecord(owner.type);
  return record != nullptr ? record->members : nullptr;
}

const Type* MemberOfScopeless(Sema& sema, const Resolved& owner) {
  if (IsDependent(owner.type)) return NewPattern(sema, Pattern::Kind::kOpaque);
  if (!owner.type->Is(Type::Kind::kError)) {
    sema.reporter.Error(owner.position, "'" + owner.type->ToString() + "' has no members");
  }
  return sema.types.Error();
}

void ReportUnknown(Sema& sema, const Resolved& resolved, llvm::StringRef what) {
  const bool is_member = resolved.qualifier != nullptr && !resolved.qualifier->prefix.empty();
  const std::string name =
      ((is_member ? resolved.qualifier->prefix : "") + resolved.name->text).str();
  if (!resolved.symbols.empty()) {
    return sema.reporter.Error(resolved.position, "'" + name + "' is not a " + what);
  }
  Scope* searched = is_member ? resolved.qualifier : sema.scope;
  sema.reporter.Error(resolved.position,
                      "unknown " + what + " '" + name + "'" +
                          sema.symbols.ExplainMissing(searched, resolved.name, is_member));
}

Scope* Requalify(Sema& sema, Scope* qualifier) {
  if (qualifier == nullptr) return sema.scope;
  if (sema.scope->kind != Scope::Kind::kTemplateArguments) return qualifier;
  Scope* arguments = sema.symbols.NewScope(Scope::Kind::kTemplateArguments, qualifier);
  for (const Scope* scope = sema.scope; scope->kind == Scope::Kind::kTemplateArguments;
       scope = scope->parent) {
    for (const auto& [name, symbols] : scope->symbols.entries()) {
      if (arguments->symbols.Find(name).empty())
        arguments->symbols.Set(sema.program.arena, name, symbols);
    }
  }
  return arguments;
}

Namespace& OpenNamespace(Sema& sema, const Name* name, Position at) {
  auto* space = FirstAs<Namespace>(sema.symbols.FindMember(sema.scope, name));
  if (space != nullptr && space->members->parent == sema.scope) return *space;
  space = sema.program.NewSymbol<Namespace>(name, at, sema.scope);
  space->members =
      sema.symbols.NewScope(Scope::Kind::kNamespace, sema.scope, QualifiedName(*space) + "::");
  sema.symbols.Declare(sema.scope, space);
  return *space;
}

// The scope, for a change that is no declaration.
static Scope& ChangeScope(Sema& sema) {
  if (sema.scope->kind == Scope::Kind::kNamespace) sema.journal.ChangeForAll(*sema.scope);
  return *sema.scope;
}

void AliasNamespace(Sema& sema, const Name* name, Namespace& target) {
  ChangeScope(sema).symbols.Set(sema.program.arena, name, &target);
}

void UseNamespace(Sema& sema, const Namespace& space) {
  sema.program.arena.Append(ChangeScope(sema).also, space.members);
}

void UseDeclaration(Sema& sema, const Resolved& resolved) {
  SymbolMap& known = ChangeScope(sema).symbols;
  for (Symbol* symbol : resolved.symbols) {
    if (llvm::is_contained(known.Find(resolved.name), symbol)) continue;
    known.Add(sema.program.arena, resolved.name, symbol);
  }
}

TypeSymbol& DeclareType(Sema& sema, const Name* name, Position at, const Type* type) {
  auto* symbol = sema.program.NewSymbol<TypeSymbol>(name, at, sema.scope);
  symbol->type = type;
  if (at != Position::kNone) DiagnoseName(sema.diagnoser, *symbol);
  const UserRecord* record = AsUserRecord(type);
  if (record != nullptr && record->is_unnamed && record->is_complete) {
    record->members->record->is_unnamed = false;
  }
  sema.symbols.Declare(sema.scope, symbol);
  return *symbol;
}

void AnnotateAlias(Sema& sema, const Type* type, Annotations annotations) {
  if (annotations.empty()) return;
  sema.journal.ChangeForAll(sema.program.spirv_type_annotations);
  sema.program.spirv_type_annotations[type->plain] = sema.program.arena.Copy(annotations);
}

}  // namespace weft::hlsl
