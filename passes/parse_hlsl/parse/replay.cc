#include "passes/parse_hlsl/parse/replay.h"

#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {
namespace {

// The start of an instance's declaration. Returns false after a syntax error.
bool ParseHead(Parser& p, const Template& generic, Specifiers& specifiers, Declarator& declarator) {
  specifiers = ParseSpecifiers(p, AnnotationList(generic.annotations));
  specifiers.is_static |= generic.is_static;
  declarator = ParseDeclarator(p);
  declarator.qualifier = nullptr;  // the template's scope is already inside it
  return !p.is_lost() && !p.sema.reporter.has_stopped();
}

}  // namespace

// Parses elsewhere while it lives.
class Replay::Detour {
 public:
  Detour(Replay& replay, Deferred tokens, bool in_pattern = false)
      : Detour(replay, tokens, in_pattern, Announced()) {
    // The body of an ordinary method waits too, but it is its own struct's.
    if (IsInInstance(tokens.scope)) replay.p_.sema.journal.Instantiate();
  }
  // For what sema has told the journal of.
  struct Announced {};
  Detour(Replay& replay, Deferred tokens, bool in_pattern, Announced)
      : bookmark_(replay.p_),
        in_angles_(replay.p_.in_angles, false),
        site_(replay.p_.sema, Site{.scope = tokens.scope, .in_pattern = in_pattern}),
        instance_(replay.p_.sema.journal.EnterInstance(IsInInstance(tokens.scope))) {
    replay.p_.index = tokens.start;
    replay.p_.SetLost(false);
  }

 private:
  Cursor::Bookmark bookmark_;
  llvm::SaveAndRestore<bool> in_angles_;
  llvm::SaveAndRestore<Site> site_;
  llvm::SaveAndRestore<bool> instance_;
};

TemplateArgument Replay::ReadArgument(Deferred tokens, bool in_pattern) {
  const Detour detour(*this, tokens, in_pattern);
  return ParseTemplateArgument(p_);
}

TemplateArguments Replay::ReadArguments(Deferred tokens) {
  const Detour detour(*this, tokens);
  return ParseTemplateArguments(p_);
}

const Type* Replay::ReadSpecifiers(Deferred tokens) {
  const Detour detour(*this, tokens);
  return ParseSpecifiers(p_).type;
}

const Type* Replay::ReadAlias(Deferred tokens, bool in_pattern) {
  const Detour detour(*this, tokens, in_pattern);
  return ParseAliased(p_);
}

Function* Replay::ReadSignature(Deferred tokens, const Template& generic, bool in_pattern) {
  const Detour detour(*this, tokens, in_pattern, Detour::Announced());
  Specifiers specifiers;
  Declarator declarator;
  if (!ParseHead(p_, generic, specifiers, declarator)) return nullptr;
  Function& function = ParseSignature(p_, specifiers, declarator);
  if (p_.At(Tok::kLeftBrace)) function.deferred = {p_.index, tokens.scope};
  return p_.is_lost() ? nullptr : &function;
}

Variable* Replay::ReadVariable(Deferred tokens, const Template& generic, const Name* name,
                               bool in_pattern) {
  const Detour detour(*this, tokens, in_pattern);
  Specifiers specifiers;
  Declarator declarator;
  if (!ParseHead(p_, generic, specifiers, declarator)) return nullptr;
  if (p_.At(Tok::kLess)) ParseTemplateArguments(p_);
  specifiers.is_static = true;
  declarator.name = name;
  return ParseVariable(p_, specifiers, declarator);
}

Expr* Replay::ReadInitializer(Deferred tokens, const Type* type) {
  const Detour detour(*this, tokens);
  return ParseInitializer(p_, type);
}

void Replay::ReadDeclaration(Deferred tokens) {
  const Detour detour(*this, tokens);
  ParseDeclaration(p_);
}

void Replay::ReadMembers(Deferred tokens, UserRecord& record) {
  const Detour detour(*this, tokens);
  ParseRecordBody(p_, record);
}

void Replay::ReadBody(Deferred tokens, Function& function) {
  const Detour detour(*this, tokens);
  ParseBody(p_, function);
}

}  // namespace weft::hlsl
