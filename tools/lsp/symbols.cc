// The outline of a document, and the search of all declarations by name.

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/features.h"
#include "tools/lsp/include_graph.h"
#include "tools/lsp/index.h"

namespace weft::lsp {
namespace {

struct Item {
  const Occurrence* name;
  Span whole;
  Role role;
  const Item* parent = nullptr;
};

// In the order of the text.
std::vector<Item> OutlineOf(Analysis& analysis, const File& file) {
  std::vector<Item> items;
  for (const Occurrence& name : analysis.index().In(file)) {
    if (!name.is_declaration || (!items.empty() && items.back().name->span == name.span)) continue;
    if (name.symbol != nullptr && IsLocal(*name.symbol)) continue;
    const Span whole =
        name.is_macro ? analysis.Measure(name.macro->range) : ExtentOf(analysis, *name.symbol);
    items.push_back({&name, whole.Contains(name.span) ? whole : name.span, RoleOf(name)});
  }
  const Item* open = nullptr;
  for (Item& item : items) {
    while (open != nullptr && !open->whole.Contains(item.whole)) open = open->parent;
    item.parent = open;
    if (llvm::is_contained({roles::kNamespace, roles::kStruct, roles::kEnum, roles::kBuffer},
                           item.role))
      open = &item;
  }
  return items;
}

std::string ContainerOf(const Item& item) {
  if (item.parent == nullptr) return "";
  const std::string outer = ContainerOf(*item.parent);
  return (outer.empty() ? "" : outer + "::") + item.parent->name->span.text().str();
}

// Takes the children of `parent` from the front of `items`.
json::Array Nest(Analysis& analysis, llvm::ArrayRef<Item>& items, const Item* parent) {
  json::Array symbols;
  while (!items.empty() && items.front().parent == parent) {
    const Item& item = items.consume_front();
    json::Object symbol{{"name", item.name->span.text().str()},
                        {"kind", item.role.symbol_kind},
                        {"range", item.whole.range()},
                        {"selectionRange", item.name->span.range()}};
    if (item.name->symbol != nullptr)
      symbol["detail"] = Utf8(Declaration(analysis, *item.name->symbol));
    if (json::Array children = Nest(analysis, items, &item); !children.empty())
      symbol["children"] = std::move(children);
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

}  // namespace

Result ListDocumentSymbols(Query& query) {
  const std::vector<Item> items = OutlineOf(query.analysis(), query.file());
  if (llvm::ArrayRef<Item> rest = items; query.workspace.client().takes_nested_symbols) {
    return Nest(query.analysis(), rest, nullptr);
  }
  json::Array symbols;
  for (const Item& item : items) {
    symbols.push_back(json::Object{{"name", item.name->span.text().str()},
                                   {"kind", item.role.symbol_kind},
                                   {"containerName", ContainerOf(item)},
                                   {"location", query.workspace.LocationOf(item.whole)}});
  }
  return symbols;
}

void WorkspaceSymbols::Read(Workspace& workspace, const ShaderRef& shader) {
  Analysis analysis(workspace.files(), shader, {});
  for (const SourceFile& source : analysis.unit().files) {
    const File& file = *analysis.FindFile(source.path);
    const auto known = files_.find(file.path);
    if (known == files_.end() || std::exchange(known->second.tries_left, 0) == 0) continue;
    for (const Item& item : OutlineOf(analysis, file)) {
      known->second.entries.push_back({item.name->span.text().str(), ContainerOf(item),
                                       item.role.symbol_kind, item.name->span.range()});
    }
  }
}

Result WorkspaceSymbols::Search(Workspace& workspace, llvm::StringRef pattern) {
  constexpr unsigned kTries = 4;
  constexpr size_t kMaxFound = 500;
  IncludeGraph graph(workspace.files());
  llvm::StringSet<> present;
  for (const ShaderRef& shader : workspace.AllShaders()) {
    if (llvm::Error error = workspace.endpoint().CheckCancelled()) return error;
    std::vector<Known*> unread;
    const llvm::StringSet<> reached = graph.Reach(*shader);
    for (const llvm::StringRef path : reached.keys()) {
      Known& known = files_[path.str()];
      if (present.insert(path).second) {
        if (const uint64_t stamp = workspace.files().Stamp(path); stamp != known.stamp)
          known = {.stamp = stamp, .tries_left = kTries};
      }
      if (known.tries_left > 0) unread.push_back(&known);
    }
    if (!unread.empty()) Read(workspace, shader);
    for (Known* known : unread) known->tries_left -= known->tries_left > 0 ? 1 : 0;
  }
  std::erase_if(files_, [&](const auto& file) { return !present.contains(file.first); });

  const bool is_qualified = pattern.contains("::");
  std::vector<std::pair<const std::string*, const Entry*>> found;
  for (const auto& [path, known] : files_) {
    for (const Entry& entry : known.entries) {
      if (MatchesLoosely(is_qualified ? entry.container + "::" + entry.name : entry.name, pattern))
        found.emplace_back(&path, &entry);
    }
  }
  std::ranges::stable_sort(found, {}, [&](const auto& it) {
    const llvm::StringRef name = it.second->name;
    return std::tuple(!name.starts_with_insensitive(pattern), !name.contains_insensitive(pattern),
                      name.size());
  });
  json::Array symbols;
  for (const auto& [path, entry] : llvm::ArrayRef(found).take_front(kMaxFound)) {
    symbols.push_back(json::Object{
        {"name", entry->name},
        {"kind", entry->kind},
        {"containerName", entry->container},
        {"location", json::Object{{"uri", workspace.UriOf(*path)}, {"range", entry->range}}}});
  }
  return symbols;
}

}  // namespace weft::lsp
