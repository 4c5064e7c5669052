#include "tools/lsp/include_graph.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/source_text.h"

namespace weft::lsp {
namespace {

using llvm::sys::path::parent_path;

constexpr size_t kMaxDepth = 200;  // the preprocessor's

// An opening quote or angle bracket and what it encloses, if that could name a file.
llvm::StringRef QuotedName(llvm::StringRef line) {
  const llvm::StringRef rest = line.drop_until([](char c) { return c == '"' || c == '<'; });
  const size_t end = rest.find(rest.starts_with("<") ? '>' : '"', 1);
  const llvm::StringRef name = end != llvm::StringRef::npos && end > 1 ? rest.take_front(end) : "";
  return name.find_first_of("(),;") == llvm::StringRef::npos ? name : "";
}

}  // namespace

const std::vector<std::string>& IncludeGraph::NamesIn(const std::string& path) {
  const auto [entry, is_new] = names_.try_emplace(path);
  if (!is_new) return entry->second;
  const std::string text = DecodeSourceText(files_.Read(path).value_or(""));
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim();
    if (!line.consume_front("#")) continue;
    const llvm::StringRef name = QuotedName(line);
    // A macro may hold the name, as in `#include CONFIG`.
    const bool may_include = line.ltrim().starts_with("include") ||
                             (line.ltrim().starts_with("define") && name.contains('.'));
    if (may_include && !name.empty()) entry->second.push_back(name.str());
  }
  return entry->second;
}

const std::string& IncludeGraph::Locate(llvm::StringRef folder, llvm::StringRef name,
                                        bool in_any_case) {
  const auto [entry, is_new] =
      located_[in_any_case ? 1 : 0].try_emplace((folder + "/" + name).str());
  if (is_new) {
    std::string path = Resolve(folder, name);
    if (files_.Stamp(path) == 0) path = in_any_case ? case_matcher_.Find(path).path : "";
    entry->second = std::move(path);
  }
  return entry->second;
}

std::string IncludeGraph::Seek(llvm::ArrayRef<std::string> folders, llvm::StringRef name,
                               bool in_any_case) {
  for (const std::string& folder : folders) {
    if (const std::string& path = Locate(folder, name, in_any_case); !path.empty()) return path;
  }
  return "";
}

void IncludeGraph::Follow(Walk& walk, llvm::StringRef quoted) {
  // In the order of the preprocessor.
  std::vector<std::string> folders;
  if (quoted.starts_with('"')) folders.assign(walk.stack.rbegin(), walk.stack.rend());
  llvm::append_range(folders, walk.common);
  std::string path = Seek(folders, quoted.drop_front(), /*in_any_case=*/false);
  if (path.empty()) path = Seek(folders, quoted.drop_front(), /*in_any_case=*/true);
  if (!path.empty()) Enter(walk, path);
}

void IncludeGraph::Enter(Walk& walk, const std::string& path) {
  if (walk.stack.size() > kMaxDepth || !walk.reached.insert(files_.Identify(path)).second) return;
  const std::string folder = parent_path(path).str();
  if (!llvm::is_contained(walk.common, folder)) walk.common.push_back(folder);
  walk.stack.push_back(folder);
  for (const std::string& quoted : NamesIn(path)) Follow(walk, quoted);
  walk.stack.pop_back();
}

llvm::StringSet<> IncludeGraph::Reach(const Shader& shader) {
  Walk walk = {.common = shader.options().include_directories};
  Enter(walk, shader.path());
  walk.stack = {parent_path(shader.path()).str()};
  for (const std::string& macro : shader.options().defines) {
    if (const llvm::StringRef quoted = QuotedName(macro); !quoted.empty()) Follow(walk, quoted);
  }
  return std::move(walk.reached);
}

}  // namespace weft::lsp
