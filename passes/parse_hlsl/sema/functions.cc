#include "passes/parse_hlsl/sema/functions.h"

#include "passes/parse_hlsl/sema/builtin_templates.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/statements.h"
#include "passes/parse_hlsl/sema/types.h"
#include "passes/parse_hlsl/syntax/limits.h"
#include "passes/parse_hlsl/syntax/nesting.h"

namespace weft::hlsl {
namespace {

// A struct in a signature need not be complete until the body.
bool IsSignatureType(Sema& sema, const Type* type, Position at) {
  if (sema.in_pattern) return true;
  CompleteType(sema, type, at);
  const UserRecord* record = AsUserRecord(type->Innermost());
  return (record != nullptr && !record->is_complete) || RequireValueType(sema, type, at);
}

bool HasErrors(const Function& function) {
  return function.result->Is(Type::Kind::kError) ||
         llvm::any_of(function.parameters, [](const Variable* parameter) {
           return parameter->type->Is(Type::Kind::kError);
         });
}

void AnnounceChange(Sema& sema, const Function& function) {
  sema.journal.Change(function);
  for (const Variable* parameter : function.parameters) sema.journal.Change(*parameter);
}

Function& Redeclare(Sema& sema, Scope* owner, Function& function, bool defines) {
  llvm::SmallVector<const Type*, 8> types;
  for (const Variable* parameter : function.parameters) types.push_back(parameter->type->plain);
  Function* earlier = nullptr;
  for (Symbol* symbol : sema.symbols.FindTaking(owner, function.name, types)
                            .value_or(owner->symbols.Find(function.name))) {
    auto* other = symbol->As<Function>();
    if (other != nullptr && HaveSameParameters(*other, function)) earlier = other;
  }
  if (!HasErrors(function)) DiagnoseFunction(sema.diagnoser, function, earlier, *owner);
  if (earlier == nullptr) {
    sema.symbols.Declare(owner, &function);
    if (owner->kind == Scope::Kind::kNamespace) {
      sema.journal.Change(sema.program.functions);
      sema.program.functions.push_back(&function);
    }
    return function;
  }
  if (HasErrors(function)) return function;
  const bool redefines = defines && earlier->has_definition();
  if (redefines || earlier->result->plain != function.result->plain) {
    const llvm::StringRef name = function.name->text;
    sema.reporter.Error(function.position,
                        redefines ? "redefinition of '" + name + "'"
                                  : "'" + name + "' was declared with another result type");
    sema.reporter.Note(earlier->position, "the earlier one is here");
    return function;
  }
  Merge(sema, *earlier, function, defines);
  return *earlier;
}

}  // namespace

Function& NewFunction(Sema& sema, const Declarator& declarator) {
  return *sema.program.NewSymbol<Function>(declarator.name, declarator.position, sema.scope);
}

Variable& NewParameter(Sema& sema, Function& function, const Specifiers& specifiers,
                       const Declarator& declarator, const Type* type) {
  const Position at = declarator.position;
  auto* parameter = sema.program.NewSymbol<Variable>(declarator.name, at, sema.scope);
  type = Orient(sema, type, specifiers.row_major_by_default);
  parameter->type = IsSignatureType(sema, type, at) ? type : sema.types.Error();
  parameter->storage = Variable::Storage::kParameter;
  parameter->is_const = (type->Innermost()->modifiers & kConst) != 0 && !specifiers.is_out;
  parameter->function = &function;
  if (specifiers.is_out) parameter->passing = specifiers.is_in ? Passing::kInOut : Passing::kOut;
  parameter->is_groupshared = specifiers.is_groupshared;
  if (specifiers.is_groupshared) parameter->passing = Passing::kInOut;
  return *parameter;
}

void AddParameterPack(Sema& sema, Function& function, ParameterPack pack,
                      llvm::ArrayRef<Variable*> parameters) {
  for (const auto [index, parameter] : llvm::enumerate(parameters.slice(pack.first, pack.count))) {
    parameter->name =
        sema.program.names.Get((pack.name->text + "[" + llvm::Twine(index) + "]").str());
  }
  llvm::SmallVector<ParameterPack, 2> packs(function.packs);
  packs.push_back(pack);
  function.packs = sema.program.arena.Copy(packs);
}

void DeclareParameters(Sema& sema, llvm::ArrayRef<Variable*> parameters,
                       llvm::ArrayRef<ParameterPack> packs) {
  for (Variable* parameter : parameters) sema.symbols.Declare(sema.scope, parameter);
  for (const auto& [name, at, first, count] : packs) {
    auto* pack = sema.program.NewSymbol<Pack>(name, at, sema.scope);
    pack->elements =
        sema.program.arena.Copy(llvm::SmallVector<Symbol*>(parameters.slice(first, count)));
    sema.symbols.Declare(sema.scope, pack);
  }
}

void SetSignature(Sema& sema, Function& function, const Specifiers& specifiers, const Type* result,
                  llvm::ArrayRef<Variable*> parameters, Annotations annotations) {
  result = Orient(sema, result, specifiers.row_major_by_default);
  const bool is_valid = result->Is(Type::Kind::kVoid) || IsAuto(result) ||
                        IsSignatureType(sema, result, specifiers.position);
  function.result = is_valid ? result : sema.types.Error();
  function.parameters = sema.program.arena.Copy(parameters);
  function.annotations = sema.program.arena.Copy(annotations);
  function.is_static = specifiers.is_static;
  function.is_constexpr = specifiers.is_constexpr;
  DiagnoseQualifiers(sema.diagnoser, specifiers.qualifiers, result, AttributeRow::kOnFunction);
  function.is_instance = IsInInstance(sema.scope);
  const UserRecord* record = EnclosingRecord(sema.scope);
  if (record != nullptr && !specifiers.is_static) function.object = record->type;
}

Function* DeclareFunction(Sema& sema, Scope* owner, Function& function, bool defines) {
  // A function declared inside another belongs to the namespace around them.
  if (owner->kind == Scope::Kind::kBlock) {
    if (defines) {
      sema.reporter.Error(function.position, "a function cannot be defined inside another");
      return nullptr;
    }
    owner = EnclosingNamespace(owner);
    function.scope = owner;
    function.is_instance = false;
  }
  if (Find(function.annotations, Attr::kShader) || Find(function.annotations, Attr::kExport)) {
    sema.journal.Pin();
  }
  Function& declared = Redeclare(sema, owner, function, defines);
  DeclareTypeDefinition(sema, declared);
  return &declared;
}

bool HaveSameParameters(const Function& a, const Function& b) {
  return a.is_const == b.is_const &&
         llvm::equal(a.parameters, b.parameters, [](const Variable* x, const Variable* y) {
           return x->type->plain == y->type->plain && x->is_groupshared == y->is_groupshared &&
                  (x->passing == Passing::kIn) == (y->passing == Passing::kIn);
         });
}

void Merge(Sema& sema, Function& earlier, const Function& later, bool defines) {
  AnnounceChange(sema, earlier);
  sema.journal.Affect(earlier.name);
  sema.journal.ReachFar();
  TranscribeChoice(sema, {later.position, &earlier});
  AnnotationList annotations(later.annotations);
  for (const Annotation& annotation : earlier.annotations) {
    if (annotation.id == Attr::kUser || Find(later.annotations, annotation.id) == nullptr) {
      annotations.push_back(annotation);
    }
  }
  earlier.annotations = sema.program.arena.Copy(annotations);
  for (const auto [old, fresh] : llvm::zip_equal(earlier.parameters, later.parameters)) {
    const Variable& source = fresh->has_default() ? *fresh : *old;
    old->initializer = fresh->initializer = source.initializer;
    old->deferred_default = fresh->deferred_default = source.deferred_default;
    fresh->function = &earlier;
  }
  earlier.is_constexpr |= later.is_constexpr;
  if (!defines) return;
  earlier.parameters = later.parameters;
  earlier.packs = later.packs;
  earlier.position = later.position;
  earlier.range = later.range;
}

bool DeferBody(Sema& sema, Function& function, const Scope* owner, TokenIndex start) {
  const bool is_in_struct = owner->record != nullptr && owner->record->is_being_defined;
  if (!function.is_instance && !is_in_struct) return false;
  function.deferred = {start, sema.scope};
  if (!function.is_instance) sema.methods->push_back(&function);
  return true;
}

void CheckDeferredBody(Sema& sema, Function& function) {
  if (function.body != nullptr) return;
  const Nesting nesting = NestTemplate(sema, function.position);
  sema.journal.Change(function);
  function.body = NewStmt(sema, Stmt::Kind::kBlock, function.position);  // for calls from within
  sema.replayer.ReadBody(*function.deferred, function);
}

void CheckBody(Sema& sema, Function& function, llvm::function_ref<Stmt*()> read) {
  AnnounceChange(sema, function);
  const llvm::SaveAndRestore current(sema.function, &function);
  const llvm::SaveAndRestore jumps(sema.jumps, Jumps());
  const llvm::SaveAndRestore has_return(sema.has_return, false);
  const llvm::SaveAndRestore<BufferBlock*> buffer(sema.block, nullptr);
  const auto block = sema.EnterBlock();
  for (Variable* parameter : function.parameters) {
    if (!RequireValueType(sema, parameter->type, parameter->position)) {
      parameter->type = sema.types.Error();
    }
  }
  DeclareParameters(sema, function.parameters, function.packs);
  if (!function.result->Is(Type::Kind::kVoid) && !IsAuto(function.result)) {
    RequireValueType(sema, function.result, function.position);
  }
  const unsigned errors = sema.reporter.error_count();
  function.body = read();
  function.is_checked = true;
  if (IsAuto(function.result)) function.result = sema.types.Void();
  if (sema.reporter.error_count() == errors && !sema.reporter.has_stopped()) {
    DiagnoseBody(sema.diagnoser, function, sema.has_return);
  }
}

}  // namespace weft::hlsl
