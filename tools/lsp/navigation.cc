// From a name to its definition, its declaration, its type and its other places in the document.

#include <set>

#include "llvm/ADT/STLExtras.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/features.h"
#include "tools/lsp/index.h"
#include "tools/lsp/intrinsic_pages.h"

namespace weft::lsp {
namespace {

Span DefinitionOf(Analysis& analysis, const Occurrence& name) {
  if (!name.home || IsTemplateParameter(*name.symbol)) return HomeOf(analysis, name);
  // A struct may have been declared before.
  if (const Span whole = ExtentOf(analysis, *name.symbol);
      whole && RecordDeclaredBy(*name.symbol) != nullptr) {
    for (const Occurrence& other : analysis.index().In(*whole.file)) {
      if (other.home == name.home && whole.Contains(other.span)) return other.span;
    }
    return name.home;
  }
  return name.symbol->position != hlsl::Position::kNone ? analysis.WordAt(name.symbol->position)
                                                        : name.home;
}

Span TypeDefinitionOf(Analysis& analysis, const Occurrence& name) {
  if (name.symbol == nullptr) return {};
  const hlsl::Type* type = nullptr;
  if (const auto* variable = name.symbol->As<hlsl::Variable>()) type = variable->type;
  if (const auto* function = name.symbol->As<hlsl::Function>()) type = function->result;
  if (const auto* named = name.symbol->As<hlsl::TypeSymbol>()) type = named->type;
  // Through arrays and buffers.
  while (type != nullptr && type->element != nullptr) type = type->element;
  const hlsl::UserRecord* record = type != nullptr ? hlsl::AsUserRecord(type) : nullptr;
  return record != nullptr ? analysis.WordAt(record->position) : Span();
}

Result Go(Query& query, Span (*target_of)(Analysis&, const Occurrence&)) {
  Analysis& analysis = query.analysis();
  const Span cursor = {&query.file(), query.offset(), query.offset()};
  std::vector<Span> targets;
  json::Array locations;
  for (const Occurrence& name : analysis.index().Meanings(query.file(), query.offset())) {
    targets.push_back(target_of(analysis, name));
    const std::optional<Intrinsic> intrinsic = IntrinsicOf(name);
    if (!intrinsic || target_of == TypeDefinitionOf) continue;
    if (auto page = PageOfIntrinsic(intrinsic->name, intrinsic->object))
      locations.push_back(std::move(*page));
  }
  for (const hlsl::DirectiveLog::Include& include : analysis.log().includes) {
    if (analysis.Measure(include.range).Contains(cursor))
      targets.push_back({analysis.FindFile(include.file)});
  }
  std::set<Span> seen;
  for (const Span& target : targets) {
    if (target && !target.file->is_built_in() && seen.insert(target).second) {
      locations.push_back(query.workspace.LocationOf(target));
    }
  }
  return locations;
}

}  // namespace

Result FindDefinition(Query& query) { return Go(query, DefinitionOf); }
Result FindDeclaration(Query& query) { return Go(query, HomeOf); }
Result FindTypeDefinition(Query& query) { return Go(query, TypeDefinitionOf); }

Result HighlightOccurrences(Query& query) {
  const Index& index = query.analysis().index();
  const llvm::ArrayRef<Occurrence> meanings = index.At(query.file(), query.offset());
  json::Array highlights;
  Span last;
  for (const Occurrence& other : index.In(query.file())) {
    const auto is_same = [&](const Occurrence& it) {
      return it.home == other.home && it.is_macro == other.is_macro &&
             it.span.text() == other.span.text();
    };
    if (other.span == last || llvm::none_of(meanings, is_same)) continue;
    last = other.span;
    highlights.push_back(json::Object{{"range", other.span.range()}});
  }
  return highlights;
}

}  // namespace weft::lsp
