#include "tools/lsp/references.h"

#include "llvm/ADT/STLExtras.h"
#include "pipeline/support/source_text.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/features.h"
#include "tools/lsp/include_graph.h"

namespace weft::lsp {
namespace {

class Search {
 public:
  Search(Workspace& workspace, Subject subject, Span bounds)
      : workspace_(workspace), subject_(std::move(subject)), bounds_(bounds) {}

  References::InFile& Words(const std::string& path) {
    const auto [entry, is_new] = references_.files.try_emplace(path);
    References::InFile& file = entry->second;
    if (!is_new) return file;
    std::string text = DecodeSourceText(workspace_.files().Read(path).value_or(""));
    if (text.find(subject_.name) == std::string::npos) return file;
    file.text = Text(std::move(text));
    for (const RawToken& token : file.text.tokens()) {
      const bool is_within =
          !bounds_ || (path == bounds_.file->path && bounds_.begin <= token.offset &&
                       token.offset < bounds_.end);
      if (token.text == subject_.name && is_within) file.unexplained.insert(token.offset);
    }
    return file;
  }

  void Explain(Analysis& analysis) {
    for (const Occurrence& occurrence : analysis.index().all()) {
      if (occurrence.span.text() != subject_.name || occurrence.span.file->is_built_in()) continue;
      References::InFile& file = Words(occurrence.span.file->path);
      file.unexplained.erase(occurrence.span.begin);
      if (subject_.Is(occurrence)) file.found[occurrence.span.begin] |= occurrence.is_declaration;
    }
  }

  References Finish() && {
    // A macro would replace its name wherever that were read.
    for (References::InFile& file : llvm::make_second_range(references_.files)) {
      if (!subject_.is_macro) break;
      for (const unsigned offset : std::exchange(file.unexplained, {}))
        file.found.try_emplace(offset, false);
    }
    return std::move(references_);
  }

 private:
  Workspace& workspace_;
  Subject subject_;
  Span bounds_;
  References references_;
};

// The text outside which a local name means something else.
Span BoundsOf(Analysis& analysis, const Occurrence& name) {
  if (!name.home || !IsLocal(*name.symbol)) return {};
  Span bounds = name.home;
  for (const hlsl::Transcript::Declaration& declaration : analysis.transcript().declarations) {
    hlsl::Symbol& symbol = *declaration.symbol;
    if (symbol.As<hlsl::Function>() == nullptr && symbol.As<hlsl::Template>() == nullptr) continue;
    if (const Span whole = ExtentOf(analysis, symbol); whole.Contains(bounds)) bounds = whole;
  }
  return bounds;
}

}  // namespace

Subject Subject::Of(llvm::ArrayRef<Occurrence> meanings) {
  Subject subject = {.name = meanings.front().span.text().str(),
                     .is_macro = meanings.front().is_macro};
  for (const Occurrence& meaning : meanings) {
    if (meaning.home && !subject.is_macro)
      subject.homes.emplace(meaning.home.file->path, meaning.home.begin);
  }
  return subject;
}

bool Subject::Is(const Occurrence& occurrence) const {
  if (occurrence.is_macro != is_macro || occurrence.span.text() != name) return false;
  return occurrence.home ? homes.contains({occurrence.home.file->path, occurrence.home.begin})
                         : homes.empty();
}

llvm::Expected<References> FindReferences(Query& query, llvm::ArrayRef<Occurrence> meanings,
                                          bool is_thorough,
                                          llvm::function_ref<void(Analysis&)> visit) {
  constexpr unsigned kMaxMisses = 16;
  Workspace& workspace = query.workspace;
  const Subject subject = Subject::Of(meanings);
  const Span bounds = BoundsOf(query.analysis(), meanings.front());
  Search search(workspace, subject, bounds);
  search.Explain(query.analysis());
  visit(query.analysis());

  // Only a shader that includes the declaration can name it.
  std::set<std::string> homes;
  for (const auto& home : subject.homes) homes.insert(home.first);
  if (subject.is_macro) {
    const hlsl::DirectiveLog::Macro* macro = meanings.front().macro;
    const Span definition = macro != nullptr ? query.analysis().WordAt(macro->range.begin) : Span();
    homes = {(definition ? definition.file : &query.file())->path};
  }
  if (homes.empty() || (bounds && search.Words(bounds.file->path).unexplained.empty()))
    return std::move(search).Finish();

  IncludeGraph graph(workspace.files());
  for (const ShaderRef& shader : workspace.AllShaders()) {
    if (llvm::Error error = workspace.endpoint().CheckCancelled()) return error;
    const llvm::StringSet<> reached = graph.Reach(*shader);
    if (llvm::none_of(homes, [&](const std::string& home) { return reached.contains(home); }))
      continue;
    std::map<References::InFile*, size_t> open;  // with how many words each has to explain
    for (const llvm::StringRef path : reached.keys()) {
      References::InFile& file = search.Words(path.str());
      if (!file.unexplained.empty() && (is_thorough || file.misses < kMaxMisses))
        open[&file] = file.unexplained.size();
    }
    if (open.empty() || shader == query.analysis().shader()) continue;
    Analysis analysis(workspace.files(), shader, {});
    search.Explain(analysis);
    visit(analysis);
    for (const auto [file, count] : open) file->misses += file->unexplained.size() == count ? 1 : 0;
  }
  return std::move(search).Finish();
}

Result ListReferences(Query& query) {
  const std::vector<Occurrence> meanings =
      query.analysis().index().Meanings(query.file(), query.offset());
  if (meanings.empty()) return json::Array();
  llvm::Expected<References> references =
      FindReferences(query, meanings, /*is_thorough=*/false, [](Analysis&) {});
  if (!references) return references.takeError();
  const bool wants_declarations = IsTrue(query.params, {"context", "includeDeclaration"});
  const unsigned length = meanings.front().span.text().size();
  json::Array locations;
  for (const auto& [path, file] : references->files) {
    const std::string uri = file.found.empty() ? "" : query.workspace.UriOf(path);
    for (const auto [offset, is_declaration] : file.found) {
      if (is_declaration && !wants_declarations) continue;
      locations.push_back(
          json::Object{{"uri", uri}, {"range", file.text.RangeOf(offset, offset + length)}});
    }
  }
  return locations;
}

}  // namespace weft::lsp
