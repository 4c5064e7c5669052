// Finds a symbol's name throughout the project. The text tells which words could be it; shaders are
// then analysed only while one of their files has such a word that none has explained.

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/features.h"
#include "tools/lsp/include_graph.h"
#include "tools/lsp/words.h"

namespace weft::lsp {
namespace {

// Words in code that no shader uses would have them all analysed.
constexpr unsigned kMaxMisses = 16;

class Search {
 public:
  Search(Query& query, llvm::ArrayRef<Occurrence> meanings)
      : query_(query),
        name_(meanings.front().span.text()),
        is_macro_(meanings.front().is_macro),
        bounds_(BoundsOf(query.analysis(), meanings.front())),
        words_(query.workspace.files(), name_) {
    for (const Occurrence& meaning : meanings) {
      const Span home = HomeOf(query.analysis(), meaning);
      if (home) homes_.emplace(home.file->path, home.begin);
    }
    if (is_macro_ && homes_.empty()) homes_.emplace(query.file().path, 0);
  }

  llvm::Error Run() {
    Workspace& workspace = query_.workspace;
    Explain(query_.analysis());
    if (homes_.empty() || (bounds_ && Progress(bounds_.file->path).unexplained.empty()))
      return llvm::Error::success();
    IncludeGraph graph(workspace.files());
    for (const ShaderRef& shader : workspace.AllShaders()) {
      if (llvm::Error error = workspace.endpoint().CheckCancelled()) return error;
      // Only a shader that includes the declaration can name it.
      const llvm::StringSet<> reached = graph.Reach(*shader);
      if (llvm::none_of(homes_, [&](const auto& home) { return reached.contains(home.first); }))
        continue;
      std::map<InFile*, size_t> open;  // with how many words each has to explain
      for (const llvm::StringRef path : reached.keys()) {
        InFile& file = Progress(path.str());
        if (!file.unexplained.empty() && file.misses < kMaxMisses)
          open[&file] = file.unexplained.size();
      }
      if (open.empty() || shader == query_.analysis().shader()) continue;
      Analysis analysis(workspace.files(), shader, {});
      Explain(analysis);
      for (const auto [file, count] : open)
        file->misses += file->unexplained.size() == count ? 1 : 0;
    }
    return llvm::Error::success();
  }

  json::Array Locations(bool with_declarations) {
    json::Array locations;
    for (auto& [path, file] : files_) {
      // A macro would replace its name wherever that were read.
      for (const unsigned offset : is_macro_ ? file.unexplained : std::set<unsigned>())
        file.found.try_emplace(offset, false);
      const std::string uri = file.found.empty() ? "" : query_.workspace.UriOf(path);
      for (const auto [offset, is_declaration] : file.found) {
        if (is_declaration && !with_declarations) continue;
        locations.push_back(json::Object{
            {"uri", uri}, {"range", words_.In(path).text.RangeOf(offset, offset + name_.size())}});
      }
    }
    return locations;
  }

 private:
  struct InFile {
    std::map<unsigned, bool> found;  // by offset, whether it is a declaration
    std::set<unsigned> unexplained;
    unsigned misses = 0;  // shaders that explained none of those
  };

  InFile& Progress(const std::string& path) {
    const auto [entry, is_new] = files_.try_emplace(path);
    if (!is_new || (bounds_ && path != bounds_.file->path)) return entry->second;
    for (const RawToken* token : words_.In(path).tokens) {
      if (!bounds_ || bounds_.Contains({bounds_.file, token->offset, token->end()}))
        entry->second.unexplained.insert(token->offset);
    }
    return entry->second;
  }

  // All macros of one name are one, and so are all built-ins.
  bool IsWanted(const Occurrence& occurrence) const {
    if (is_macro_ || occurrence.is_macro) return is_macro_ == occurrence.is_macro;
    return occurrence.home ? homes_.contains({occurrence.home.file->path, occurrence.home.begin})
                           : homes_.empty();
  }

  void Explain(Analysis& analysis) {
    for (const Occurrence& occurrence : analysis.index().all()) {
      if (occurrence.span.text() != name_ || occurrence.span.file->is_built_in()) continue;
      InFile& file = Progress(occurrence.span.file->path);
      file.unexplained.erase(occurrence.span.begin);
      if (IsWanted(occurrence)) file.found[occurrence.span.begin] |= occurrence.is_declaration;
    }
  }

  Query& query_;
  llvm::StringRef name_;
  bool is_macro_;
  Span bounds_;
  Words words_;
  std::set<std::pair<std::string, unsigned>> homes_;  // by file and offset, as in any shader
  std::map<std::string, InFile> files_;
};

}  // namespace

Result ListReferences(Query& query) {
  const std::vector<Occurrence> meanings =
      query.analysis().index().Meanings(query.file(), query.offset());
  if (meanings.empty()) return json::Array();
  Search search(query, meanings);
  if (llvm::Error error = search.Run()) return error;
  return search.Locations(IsTrue(query.params, {"context", "includeDeclaration"}));
}

}  // namespace weft::lsp
