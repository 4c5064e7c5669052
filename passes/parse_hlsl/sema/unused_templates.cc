#include "passes/parse_hlsl/sema/unused_templates.h"

#include "llvm/ADT/DenseSet.h"
#include "passes/parse_hlsl/sema/functions.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/packs.h"
#include "passes/parse_hlsl/sema/records.h"

namespace weft::hlsl {
namespace {

void ReadWithUnknownArguments(Sema& sema, Template& generic) {
  Scope* scope = sema.symbols.NewScope(Scope::Kind::kTemplateArguments, generic.scope);
  for (const TemplateParameter& parameter : generic.parameters) {
    const TemplateArgument unknown = {sema.types.Error(), parameter.value_type != 0};
    BindArgument(sema, scope, parameter.name,
                 parameter.is_pack ? PackArgument(sema, {unknown}) : unknown, generic.position);
  }
  if (generic.form == Template::Form::kFunction) {
    sema.replayer.ReadSignature({generic.start, scope}, generic, /*in_pattern=*/false);
  } else if (generic.form == Template::Form::kRecord) {
    UserRecord& record = NewRecord(sema, generic.name->text.str(), generic.position, scope);
    record.origin = &generic;
    sema.replayer.ReadMembers({generic.start, scope}, record);
  }
}

}  // namespace

void ReadUnusedTemplates(Sema& sema) {
  // Reading declares more, but the tokens of a body are read only once.
  const std::vector<Transcript::Declaration>& declarations = sema.program.transcript->declarations;
  llvm::DenseSet<TokenIndex> read;
  for (const Transcript::Declaration& declaration : declarations) {
    const auto* function = declaration.symbol->As<Function>();
    if (function != nullptr && function->deferred && function->body != nullptr) {
      read.insert(function->deferred->start);
    }
  }
  for (size_t i = 0; i < declarations.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    Symbol& symbol = *declarations[i].symbol;
    sema.reporter.Attempt([&] {
      if (auto* function = symbol.As<Function>(); function != nullptr && function->deferred &&
                                                  read.insert(function->deferred->start).second) {
        CheckDeferredBody(sema, *function);
      } else if (auto* generic = symbol.As<Template>();
                 generic != nullptr && generic->name != nullptr && generic->start != 0 &&
                 read.insert(generic->start).second) {
        ReadWithUnknownArguments(sema, *generic);
      }
    });
  }
}

}  // namespace weft::hlsl
