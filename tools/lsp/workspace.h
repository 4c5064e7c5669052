// What the server knows: the open documents, the shader that each is seen through, and its
// analysis.

#ifndef TOOLS_LSP_WORKSPACE_H_
#define TOOLS_LSP_WORKSPACE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/core/memo.h"
#include "tools/lsp/analysis.h"
#include "tools/lsp/endpoint.h"
#include "tools/lsp/files.h"
#include "tools/lsp/project.h"
#include "tools/lsp/text.h"

namespace weft::lsp {

struct Interface;

// What the editor has said that it understands.
struct Client {
  bool takes_markdown = false;
  bool takes_related_information = false;
  bool takes_nested_symbols = false;
  bool takes_label_offsets = false;
  bool takes_inactive_regions = false;  // as clangd sends them
  bool refreshes_tokens = false;
  bool watches_files = false;
};

struct Document {
  std::string uri;
  std::string path;
  std::optional<int64_t> version;
  Text text;  // as the editor has it

  ShaderRef chosen;  // by the user
  ShaderRef shader;  // that it is seen through; null until that is needed

  // These go together.
  std::unique_ptr<Analysis> analysis;
  std::shared_ptr<const Interface> shader_interface;  // see passes.h
  // What the editor has been told about this analysis.
  enum class Told : uint8_t { kNothing, kFrontEnd, kAll } told = Told::kNothing;

  bool may_be_stale = false;       // some file has changed since the analysis was last looked at
  bool has_late_messages = false;  // the last that the editor heard came from the later passes
  bool has_crashed = false;
};

class Workspace {
 public:
  Workspace(Endpoint& endpoint, Client client, std::vector<std::string> roots, Settings settings);

  Endpoint& endpoint() { return endpoint_; }
  const Client& client() const { return client_; }
  Files& files() { return files_; }
  Project& project() { return project_; }
  std::map<std::string, Document>& documents() { return documents_; }

  // A buffer that is no file, such as "untitled:1", gets a path in the first root.
  std::string PathOf(llvm::StringRef uri) const;
  // As the editor spells it.
  std::string UriOf(llvm::StringRef identity);
  json::Value LocationOf(const Span& span);

  // Null unless it is open.
  Document* Find(llvm::StringRef uri);
  Document& Open(llvm::StringRef uri, std::string text);
  void SetText(Document& document, std::string text);
  void Close(const Document& document);
  // Reads the lists of commands again where they have changed. With `files_changed`, which shader
  // includes a header is sought again too. Returns whether there are new commands.
  bool Refresh(bool files_changed);

  // The shaders that the document may be seen through, the likeliest first.
  Shaders PermutationsOf(const Document& document);
  const ShaderRef& ShaderOf(Document& document);
  // Is current, and has read the document.
  Analysis& Analyse(Document& document);
  // Open headers that stood alone are from now on seen through the shader, if it has read them.
  void AdoptHeaders(Analysis& analysis);
  // Those of the open documents, and then the project's.
  Shaders AllShaders();

  // Spares completion and the later passes their work on the headers.
  Memo* memo() { return &memo_; }

  void Show(const llvm::Twine& warning);

 private:
  Endpoint& endpoint_;
  Client client_;
  Files files_;
  Project project_;
  std::map<std::string, Document> documents_;  // by URI
  Memo memo_{/*shelf=*/nullptr, /*capacity=*/size_t{16} << 20};
};

// A request about a document, and perhaps a point in it.
class Query {
 public:
  Query(Workspace& workspace, Document& document, const json::Object& params, Point point)
      : workspace(workspace), document(document), params(params), point(point) {}

  // It is made or checked once, so that the whole answer is about one text.
  Analysis& analysis() {
    return *(analysis_ != nullptr ? analysis_ : analysis_ = &workspace.Analyse(document));
  }
  const File& file() { return *analysis().FindFile(document.path); }
  unsigned offset() { return file().text.OffsetOf(point); }

  Workspace& workspace;
  Document& document;
  const json::Object& params;
  const Point point;

 private:
  Analysis* analysis_ = nullptr;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_WORKSPACE_H_
