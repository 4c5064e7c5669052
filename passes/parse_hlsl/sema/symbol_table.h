// Declares and finds names. Built-in names are made on first use, in a scope around the global one.

#ifndef PASSES_PARSE_HLSL_SEMA_SYMBOL_TABLE_H_
#define PASSES_PARSE_HLSL_SEMA_SYMBOL_TABLE_H_

#include <optional>
#include <string>
#include <utility>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "passes/parse_hlsl/sema/overload_index.h"
#include "passes/parse_hlsl/syntax/program.h"

namespace weft::hlsl {

class SymbolTable {
 public:
  // `cursor` is the parser's, and goes back whenever a template is instantiated.
  SymbolTable(Program& program, const TokenIndex& cursor);

  Scope* global_scope() const { return global_; }
  // Holds the static methods of dx::HitObject.
  Scope* hit_object_scope() const { return hit_object_; }
  Scope* NewScope(Scope::Kind kind, Scope* parent, llvm::StringRef prefix = "");

  // Reports a redefinition, unless both are functions.
  void Declare(Scope* scope, Symbol* symbol);

  // What the name means in the scope or those around it. What a namespace declares
  // after the cursor counts only if there is nothing else.
  Overloads Find(Scope* scope, const Name* name) {
    // Most scopes on the way use no other, and know nothing of the name or just one meaning.
    for (; scope->also.empty(); scope = scope->parent) {
      const Overloads own = scope->symbols.Find(name);
      if (own.size() == 1 && own.front()->since <= cursor_) return own;
      if (!own.empty() || scope->has_builtins) break;
    }
    return FindInEarnest(scope, name);
  }
  // The same for `scope::name`.
  Overloads FindMember(Scope* scope, const Name* name);
  // Of all that the scope itself has by that name, at least the functions whose parameters begin
  // with these plain types. Nothing if the caller must look at them all. Valid until the next call.
  std::optional<llvm::ArrayRef<Symbol*>> FindTaking(const Scope* scope, const Name* name,
                                                    llvm::ArrayRef<const Type*> types);

  // Whether what was found is known to be just what the scope itself has by that name now.
  static bool IsAllOf(Overloads found, const Scope* scope, const Name* name);

  // Whether there is an intrinsic of this name, whatever hides it.
  bool IsIntrinsic(const Name* name);

  // Words for the error about a name that was not found: a near one, or why it is missing.
  std::string ExplainMissing(Scope* scope, const Name* name, bool is_member);

 private:
  Overloads FindInEarnest(Scope* scope, const Name* name);
  Overloads Search(Scope* scope, const Name* name, TokenIndex until);
  Overloads FindDeclared(Scope* scope, const Name* name, TokenIndex until, unsigned depth = 0);
  Overloads Late(Overloads found);
  Overloads Join(Overloads first, Overloads second);
  Symbol* MakeBuiltin(Scope* scope, const Name* name);
  const Type* BuiltinType(llvm::StringRef name);

  Program& program_;
  const TokenIndex& cursor_;
  Scope* builtins_;
  Scope* global_;
  Scope* vk_;
  Scope* dx_;
  Scope* hit_object_;
  llvm::DenseMap<const Name*, bool> intrinsics_;
  llvm::DenseSet<std::pair<const Scope*, const Name*>> not_built_in_;
  // By the scope and the first overload, so that a name which is given a new meaning starts anew.
  llvm::DenseMap<std::pair<const Scope*, const Symbol*>, OverloadIndex> indexes_;
};

// The struct whose method or member is being parsed in `scope`, if it is the innermost thing there.
UserRecord* EnclosingRecord(const Scope* scope);
Scope* EnclosingNamespace(Scope* scope);
// Whether the scope is inside an instance of a template.
bool IsInInstance(const Scope* scope);

// The first meaning of a name, if it is a T.
template <typename T>
T* FirstAs(llvm::ArrayRef<Symbol*> found) {
  return found.empty() ? nullptr : found.front()->As<T>();
}

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SEMA_SYMBOL_TABLE_H_
