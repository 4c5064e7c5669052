#include "tools/lsp/include_graph.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/source_text.h"

namespace weft::lsp {
namespace {

using llvm::sys::path::parent_path;

// What stands in quotes or angle brackets, if it could name a file.
llvm::StringRef QuotedName(llvm::StringRef line) {
  const llvm::StringRef rest = line.drop_until([](char c) { return c == '"' || c == '<'; });
  const size_t end = rest.find(rest.starts_with("<") ? '>' : '"', 1);
  const llvm::StringRef name = end != llvm::StringRef::npos ? rest.slice(1, end) : "";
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

llvm::StringSet<> IncludeGraph::Reach(const Shader& shader) {
  // In the order of the preprocessor: the includer's own, those of -I, and those of other files.
  std::vector<std::string> folders = {""};
  llvm::append_range(folders, shader.options().include_directories);
  llvm::StringSet<> reached = {files_.Identify(shader.path())};
  std::vector<std::string> pending = {shader.path()};
  const auto follow = [&](llvm::StringRef name) {
    std::string path = Seek(folders, name, /*in_any_case=*/false);
    if (path.empty()) path = Seek(folders, name, /*in_any_case=*/true);
    if (!path.empty() && reached.insert(files_.Identify(path)).second) pending.push_back(path);
  };
  folders.front() = parent_path(shader.path());
  for (const std::string& macro : shader.options().defines) {
    if (const llvm::StringRef name = QuotedName(macro); !name.empty()) follow(name);
  }
  while (!pending.empty()) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    const std::string folder = parent_path(path).str();
    folders.front() = folder;
    if (!llvm::is_contained(llvm::drop_begin(folders), folder)) folders.push_back(folder);
    llvm::for_each(NamesIn(path), follow);
  }
  return reached;
}

}  // namespace weft::lsp
