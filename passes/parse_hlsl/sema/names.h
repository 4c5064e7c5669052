// What a name means where it stands, and the declarations that only give names: namespaces,
// aliases and `using`.

#ifndef PASSES_PARSE_HLSL_SEMA_NAMES_H_
#define PASSES_PARSE_HLSL_SEMA_NAMES_H_

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/sema/sema.h"
#include "passes/parse_hlsl/sema/written.h"

namespace weft::hlsl {

// The meanings of `qualifier::name`, or without a qualifier, of `name`.
inline Overloads LookUp(Sema& sema, Scope* qualifier, const Name* name) {
  return qualifier != nullptr ? sema.symbols.FindMember(qualifier, name)
                              : sema.symbols.Find(sema.scope, name);
}

// These note a name in the program's transcript, if it has one.
void Transcribe(Sema& sema, const Resolved& resolved);
void TranscribeRedeclaration(Sema& sema, const Name* name, Position at);
void TranscribeMember(Sema& sema, const Type* object, const Name* name, Position at);
void TranscribeChoice(Sema& sema, const Transcript::Choice& choice);

// Whether these meanings are a type, or a template of types.
bool NamesType(llvm::ArrayRef<Symbol*> found);

// The scope of a namespace, a struct or an enum; otherwise null.
Scope* MembersOf(Symbol& symbol);
// The same for the `A` of `A::name`, which this completes if it is an instance.
Scope* MembersOf(Sema& sema, const Resolved& owner);
// The type of `owner::name` where the owner is a type without a scope.
const Type* MemberOfScopeless(Sema& sema, const Resolved& owner);

// Reports that the name is no `what`, such as a "type".
void ReportUnknown(Sema& sema, const Resolved& resolved, llvm::StringRef what);

// The scope in which to check the rest of `A::name`: A's, under the template arguments in force.
Scope* Requalify(Sema& sema, Scope* qualifier);

// The namespace `name` of the current scope, which is new unless it was opened before.
Namespace& OpenNamespace(Sema& sema, const Name* name, Position at);
void AliasNamespace(Sema& sema, const Name* name, Namespace& target);
void UseNamespace(Sema& sema, const Namespace& space);
void UseDeclaration(Sema& sema, const Resolved& resolved);

TypeSymbol& DeclareType(Sema& sema, const Name* name, Position at, const Type* type);
// Attributes on an alias describe the SPIR-V type that it names.
void AnnotateAlias(Sema& sema, const Type* type, Annotations annotations);

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_NAMES_H_
