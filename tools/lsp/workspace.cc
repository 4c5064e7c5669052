#include "tools/lsp/workspace.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "tools/lsp/include_graph.h"

namespace weft::lsp {
namespace {

namespace paths = llvm::sys::path;

}  // namespace

Workspace::Workspace(Endpoint& endpoint, Client client, std::vector<std::string> roots,
                     Settings settings)
    : endpoint_(endpoint),
      client_(client),
      project_(files_, std::move(roots), std::move(settings),
               [this](const std::string& message) { Show(message); }) {}

void Workspace::Show(const llvm::Twine& warning) {
  constexpr int kWarning = 2;
  endpoint_.Notify("window/showMessage",
                   json::Object{{"type", kWarning}, {"message", Utf8("weft: " + warning.str())}});
}

std::string Workspace::PathOf(llvm::StringRef uri) const {
  if (std::optional<std::string> path = PathOfUri(uri)) return *path;
  std::string name = uri.str();
  std::ranges::replace_if(name, std::not_fn(IsWordCharacter), '_');
  return Resolve(project_.roots().empty() ? "/" : project_.roots().front(), name);
}

std::string Workspace::UriOf(llvm::StringRef identity) {
  for (const auto& [uri, document] : documents_) {
    if (files_.Identify(document.path) == identity) return uri;
  }
  // The editor may have reached its folder through a link.
  for (const std::string& root : project_.roots()) {
    llvm::StringRef rest = identity;
    if (rest.consume_front(files_.Identify(root) + "/")) return UriOfPath(Resolve(root, rest));
  }
  return UriOfPath(identity);
}

json::Value Workspace::LocationOf(const Span& span) {
  return json::Object{{"uri", UriOf(span.file->path)}, {"range", span.range()}};
}

Document* Workspace::Find(llvm::StringRef uri) {
  const auto found = documents_.find(uri.str());
  return found != documents_.end() ? &found->second : nullptr;
}

Document& Workspace::Open(llvm::StringRef uri, std::string text) {
  Document& document = documents_[uri.str()] = {.uri = uri.str(), .path = PathOf(uri)};
  SetText(document, std::move(text));
  project_.Discover(paths::parent_path(document.path));
  return document;
}

void Workspace::SetText(Document& document, std::string text) {
  files_.SetBuffer(document.path, text);
  document.text = Text(std::move(text));
  document.has_crashed = false;
}

void Workspace::Close(const Document& document) {
  files_.DropBuffer(document.path);
  documents_.erase(std::string(document.uri));
}

bool Workspace::Refresh(bool files_changed) {
  if (files_changed) files_.ForgetIdentities();
  const bool has_new_commands = project_.Refresh();
  for (Document& document : llvm::make_second_range(documents_)) {
    const bool is_guess = document.shader != nullptr && document.shader->is_guess();
    if (has_new_commands || (files_changed && is_guess)) document.shader = nullptr;
  }
  return has_new_commands;
}

void Workspace::AdoptHeaders(Analysis& analysis) {
  const Shader& shader = *analysis.shader();
  if (shader.is_guess() && !LooksLikeShader(shader.path())) return;
  for (Document& header : llvm::make_second_range(documents_)) {
    const bool is_alone = header.shader != nullptr && header.shader->is_guess() &&
                          header.shader->path() == header.path;
    if (!is_alone || header.chosen != nullptr || LooksLikeShader(header.path) ||
        analysis.FindFile(header.path) == nullptr)
      continue;
    header.shader = analysis.shader();
    header.may_be_stale = true;
  }
}

Shaders Workspace::AllShaders() {
  Shaders all;
  for (const Document& document : llvm::make_second_range(documents_)) {
    if (document.shader != nullptr) all.push_back(document.shader);
  }
  const Shaders open = all;
  for (ShaderRef& shader : project_.All()) {
    if (llvm::none_of(open, [&](const ShaderRef& known) { return known->IsLike(*shader); })) {
      all.push_back(std::move(shader));
    }
  }
  return all;
}

Shaders Workspace::PermutationsOf(const Document& document) {
  Shaders found = project_.CommandsFor(document.path);
  if (!found.empty()) return found;
  const std::string identity = files_.Identify(document.path);
  IncludeGraph graph(files_);
  // Only a header needs another file without a command to stand on.
  for (ShaderRef& shader : LooksLikeShader(document.path) ? project_.Commands() : project_.All()) {
    if (shader->is_guess() && !LooksLikeShader(shader->path())) continue;
    if (graph.Reach(*shader).contains(identity)) found.push_back(std::move(shader));
  }
  llvm::StringSet<> open;
  for (const Document& other : llvm::make_second_range(documents_))
    open.insert(files_.Identify(other.path));
  std::ranges::stable_sort(found, std::greater(), [&](const ShaderRef& shader) {
    return std::tuple(open.contains(files_.Identify(shader->path())), !shader->is_guess(),
                      Closeness(shader->path(), document.path));
  });
  found.push_back(project_.Guess(document.path));
  return found;
}

const ShaderRef& Workspace::ShaderOf(Document& document) {
  if (document.shader == nullptr) Analyse(document);
  return document.shader;
}

Analysis& Workspace::Analyse(Document& document) {
  // Returns whether the shader reads the document.
  const auto see_through = [&](const ShaderRef& shader) {
    const Analysis* last = document.analysis.get();
    if (last == nullptr || !last->IsCurrent() ||
        (last->shader() != shader && !last->shader()->IsLike(*shader))) {
      document.analysis = nullptr;
      document.shader_interface = nullptr;
      document.told = Document::Told::kNothing;
      document.analysis = std::make_unique<Analysis>(files_, shader, Analysis::Request());
    }
    document.shader = shader;
    return document.analysis->FindFile(document.path) != nullptr;
  };
  if (document.shader != nullptr && see_through(document.shader)) return *document.analysis;

  // A header may be included only under some #if. The last shader is the file itself.
  constexpr ptrdiff_t kMaxTries = 64;
  Shaders shaders = PermutationsOf(document);
  for (const Document& other : llvm::make_second_range(documents_)) {
    if (other.chosen == nullptr || &other == &document) continue;
    // A header follows the choice for its shader.
    std::stable_partition(shaders.begin(), shaders.end() - 1,
                          [&](const ShaderRef& it) { return it->IsLike(*other.chosen); });
  }
  if (document.chosen != nullptr) {
    const auto same =
        llvm::find_if(shaders, [&](const ShaderRef& it) { return it->IsLike(*document.chosen); });
    if (same != shaders.end() && see_through(*same)) return *document.analysis;
  }
  if (std::ssize(shaders) > kMaxTries)
    shaders.erase(shaders.begin() + kMaxTries - 1, shaders.end() - 1);
  if (llvm::none_of(shaders, see_through)) see_through(project_.Guess(document.path));
  return *document.analysis;
}

}  // namespace weft::lsp
