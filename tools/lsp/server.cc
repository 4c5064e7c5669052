#include "tools/lsp/server.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/support/source_text.h"
#include "tools/driver/version.h"
#include "tools/lsp/diagnostics.h"
#include "tools/lsp/endpoint.h"
#include "tools/lsp/features.h"
#include "tools/lsp/publisher.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {
namespace {

using Message = Endpoint::Message;

struct Feature {
  llvm::StringLiteral method;
  Result (*answer)(Query&);
  bool needs_point = true;
};

constexpr Feature kFeatures[] = {
    {"textDocument/codeAction", ListCodeActions, false},
    {"textDocument/completion", Complete},
    {"textDocument/declaration", FindDeclaration},
    {"textDocument/definition", FindDefinition},
    {"textDocument/documentHighlight", HighlightOccurrences},
    {"textDocument/documentSymbol", ListDocumentSymbols, false},
    {"textDocument/hover", Hover},
    {"textDocument/prepareRename", PrepareRename},
    {"textDocument/references", ListReferences},
    {"textDocument/rename", Rename},
    {"textDocument/semanticTokens/full", ListSemanticTokens, false},
    {"textDocument/semanticTokens/range", ListSemanticTokens, false},
    {"textDocument/signatureHelp", HelpWithSignature},
    {"textDocument/typeDefinition", FindTypeDefinition},
    {"weft/permutations", ListPermutations, false},
};

json::Value Capabilities() {
  constexpr int kIncremental = 2;
  return json::Object{
      {"textDocumentSync",
       json::Object{{"openClose", true}, {"change", kIncremental}, {"save", true}}},
      {"codeActionProvider", true},
      {"completionProvider",
       json::Object{{"triggerCharacters", json::Array{".", ":", "[", "\"", "<", "/", "#"}}}},
      {"declarationProvider", true},
      {"definitionProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"executeCommandProvider", json::Object{{"commands", json::Array{kChooseCommand}}}},
      {"hoverProvider", true},
      {"inactiveRegionsProvider", true},
      {"referencesProvider", true},
      {"renameProvider", json::Object{{"prepareProvider", true}}},
      {"semanticTokensProvider",
       json::Object{{"legend", SemanticTokenLegend()}, {"full", true}, {"range", true}}},
      {"signatureHelpProvider", json::Object{{"triggerCharacters", json::Array{"(", ","}}}},
      {"typeDefinitionProvider", true},
      {"workspaceSymbolProvider", true},
  };
}

llvm::ArrayRef<json::Value> FindList(const json::Object& object,
                                     llvm::ArrayRef<llvm::StringRef> keys) {
  const json::Value* value = Find(object, keys);
  const json::Array* list = value != nullptr ? value->getAsArray() : nullptr;
  return list != nullptr ? llvm::ArrayRef(list->data(), list->size())
                         : llvm::ArrayRef<json::Value>();
}

Client ClientOf(const json::Object& params) {
  const auto can = [&](std::vector<llvm::StringRef> keys) {
    keys.insert(keys.begin(), "capabilities");
    return IsTrue(params, keys);
  };
  return {
      .takes_markdown = llvm::is_contained(
          FindList(params, {"capabilities", "textDocument", "hover", "contentFormat"}),
          json::Value("markdown")),
      .takes_related_information =
          can({"textDocument", "publishDiagnostics", "relatedInformation"}),
      .takes_nested_symbols =
          can({"textDocument", "documentSymbol", "hierarchicalDocumentSymbolSupport"}),
      .takes_label_offsets = can({"textDocument", "signatureHelp", "signatureInformation",
                                  "parameterInformation", "labelOffsetSupport"}),
      .takes_inactive_regions =
          can({"textDocument", "inactiveRegionsCapabilities", "inactiveRegions"}),
      .refreshes_tokens = can({"workspace", "semanticTokens", "refreshSupport"}),
      .watches_files = can({"workspace", "didChangeWatchedFiles", "dynamicRegistration"}),
  };
}

std::vector<std::string> RootsOf(const json::Object& params) {
  std::vector<std::string> roots;
  const auto add = [&](std::optional<llvm::StringRef> uri) {
    if (std::optional<std::string> path = PathOfUri(uri.value_or("")))
      roots.push_back(std::move(*path));
  };
  for (const json::Value& folder : FindList(params, {"workspaceFolders"})) {
    if (const json::Object* fields = folder.getAsObject()) add(fields->getString("uri"));
  }
  if (roots.empty()) add(params.getString("rootUri"));
  return roots;
}

class Server {
 public:
  Server(editor::Channel& channel, Settings settings)
      : endpoint_(channel), settings_(std::move(settings)) {}

  bool Run() {
    while (true) {
      if (publisher_ && !is_shut_down_ && publisher_->Step()) continue;
      std::optional<Message> message = endpoint_.Receive();
      if (!message || message->method == "exit") return is_shut_down_;
      if (endpoint_.Handle(*message, [&] { return Dispatch(*message); }) || !workspace_) continue;
      const llvm::StringRef uri = FindString(message->params, {"textDocument", "uri"}).value_or("");
      if (Document* document = workspace_->Find(uri)) AbandonAnalysis(*document);
    }
  }

 private:
  Result Dispatch(const Message& message) {
    const llvm::StringRef method = message.method;
    if (method == "initialize" && message.id) return Initialize(message.params);
    if (!workspace_)
      return Refuse(ErrorCode::ServerNotInitialized, "the first request must be 'initialize'");
    if (is_shut_down_) return Refuse(ErrorCode::InvalidRequest, "the server is shut down");
    if (!message.id) {
      if (llvm::Error error = Hear(method, message.params)) return error;
      return nullptr;
    }
    if (method == "shutdown") {
      is_shut_down_ = true;
      return nullptr;
    }
    if (workspace_->Refresh(/*files_changed=*/false)) publisher_->SuspectAll();
    if (method == "workspace/symbol")
      return symbols_.Search(*workspace_, message.params.getString("query").value_or(""));
    if (method == "workspace/executeCommand") return Execute(message.params);
    const Feature* feature =
        llvm::find_if(kFeatures, [&](const Feature& it) { return it.method == method; });
    if (feature == std::end(kFeatures))
      return Refuse(ErrorCode::MethodNotFound, "weft has no method '" + method + "'");
    return Answer(*feature, message.params);
  }

  Result Initialize(const json::Object& params) {
    if (workspace_) return Refuse(ErrorCode::InvalidRequest, "the server is initialized already");
    for (const auto& [key, setting] : {std::pair("compileCommands", &settings_.compile_commands),
                                       std::pair("batchList", &settings_.batch_list)}) {
      const llvm::StringRef given = FindString(params, {"initializationOptions", key}).value_or("");
      if (!given.empty()) *setting = given;
    }
    for (const json::Value& flag : FindList(params, {"initializationOptions", "flags"})) {
      settings_.flags.emplace_back(flag.getAsString().value_or(""));
    }
    workspace_.emplace(endpoint_, ClientOf(params), RootsOf(params), settings_);
    publisher_.emplace(*workspace_);
    return json::Object{{"capabilities", Capabilities()},
                        {"serverInfo", json::Object{{"name", "weft"}, {"version", kVersion}}}};
  }

  Result Answer(const Feature& feature, const json::Object& params) {
    const std::optional<llvm::StringRef> uri = FindString(params, {"textDocument", "uri"});
    const std::optional<Point> point = Point::From(params.get("position"));
    if (!uri) return Refuse(ErrorCode::InvalidParams, "the request needs a document");
    if (feature.needs_point && !point)
      return Refuse(ErrorCode::InvalidParams, "the request needs a position");
    Document closed;
    Document* document = workspace_->Find(*uri);
    if (document == nullptr) {
      closed = {.uri = uri->str(), .path = workspace_->PathOf(*uri)};
      const std::optional<std::string> bytes = workspace_->files().Read(closed.path);
      if (!bytes)
        return Refuse(ErrorCode::InvalidParams, "'" + *uri + "' is neither open nor a file");
      closed.text = Text(DecodeSourceText(*bytes));
      document = &closed;
    }
    Query query(*workspace_, *document, params, point.value_or(Point()));
    return feature.answer(query);
  }

  Result Execute(const json::Object& params) {
    const llvm::ArrayRef<json::Value> arguments = FindList(params, {"arguments"});
    Document* document =
        arguments.size() == 2 ? workspace_->Find(arguments[0].getAsString().value_or("")) : nullptr;
    if (params.getString("command") != kChooseCommand || document == nullptr) {
      return Refuse(ErrorCode::InvalidParams, "the only command is " + kChooseCommand +
                                                  ", with an open document's URI and a label");
    }
    if (llvm::Error error =
            ChoosePermutation(*workspace_, *document, arguments[1].getAsString().value_or("")))
      return error;
    publisher_->SuspectAll();
    publisher_->RefreshTokens();
    return nullptr;
  }

  // A notification that is unknown is ignored, as the protocol asks.
  llvm::Error Hear(llvm::StringRef method, const json::Object& params) {
    llvm::StringRef event = method;
    if (method == "initialized") {
      WatchFiles();
    } else if (event.consume_front("textDocument/did")) {
      if (llvm::Error error = HearOfDocument(event, params)) return error;
    } else if (method != "workspace/didChangeWatchedFiles") {
      return llvm::Error::success();
    }
    if (method != "textDocument/didChange") workspace_->Refresh(/*files_changed=*/true);
    publisher_->SuspectAll();
    return llvm::Error::success();
  }

  llvm::Error HearOfDocument(llvm::StringRef event, const json::Object& params) {
    const std::optional<llvm::StringRef> uri = FindString(params, {"textDocument", "uri"});
    const std::optional<llvm::StringRef> text = FindString(params, {"textDocument", "text"});
    Document* document = !uri                      ? nullptr
                         : event == "Open" && text ? &workspace_->Open(*uri, text->str())
                                                   : workspace_->Find(*uri);
    if (document == nullptr) return llvm::createStringError("the document is not open");
    if (event == "Close") {
      document->version.reset();
      PublishNone(*workspace_, *document);
      workspace_->Close(*document);
      return llvm::Error::success();
    }
    publisher_->NoteEvent(*document, /*is_edit=*/event == "Change");
    if (const json::Value* version = Find(params, {"textDocument", "version"}))
      document->version = version->getAsInteger();
    for (const json::Value& change : FindList(params, {"contentChanges"})) {
      if (llvm::Error error = Apply(*document, change)) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error Apply(Document& document, const json::Value& change) {
    const json::Object* fields = change.getAsObject();
    const std::optional<llvm::StringRef> text =
        fields != nullptr ? fields->getString("text") : std::nullopt;
    if (!text) return llvm::createStringError("a change has no text");
    const Text& old = document.text;
    unsigned begin = 0;
    unsigned end = old.str().size();
    if (fields->getObject("range") != nullptr) {
      const std::optional<Point> from = Point::From(Find(*fields, {"range", "start"}));
      const std::optional<Point> to = Point::From(Find(*fields, {"range", "end"}));
      if (!from || !to || old.OffsetOf(*from) > old.OffsetOf(*to))
        return llvm::createStringError("a change has a malformed range");
      begin = old.OffsetOf(*from);
      end = old.OffsetOf(*to);
    }
    workspace_->SetText(
        document, (old.Slice(0, begin) + *text + llvm::StringRef(old.str()).substr(end)).str());
    return llvm::Error::success();
  }

  void WatchFiles() {
    if (!workspace_->client().watches_files) return;
    json::Array watchers;
    for (const char* pattern : {"**/*.{hlsl,hlsli,fx,fxh,h}", "**/compile_commands.json"})
      watchers.push_back(json::Object{{"globPattern", pattern}});
    json::Object registration{{"id", "sources"},
                              {"method", "workspace/didChangeWatchedFiles"},
                              {"registerOptions", json::Object{{"watchers", std::move(watchers)}}}};
    endpoint_.Ask("client/registerCapability",
                  json::Object{{"registrations", json::Array{std::move(registration)}}});
  }

  Endpoint endpoint_;
  Settings settings_;
  std::optional<Workspace> workspace_;
  std::optional<Publisher> publisher_;
  WorkspaceSymbols symbols_;
  bool is_shut_down_ = false;
};

}  // namespace

bool Serve(editor::Channel& channel, Settings settings) {
  return Server(channel, std::move(settings)).Run();
}

}  // namespace weft::lsp
