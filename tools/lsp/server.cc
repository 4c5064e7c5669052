#include "tools/lsp/server.h"

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "pipeline/support/source_text.h"
#include "tools/driver/version.h"
#include "tools/lsp/diagnostics.h"
#include "tools/lsp/endpoint.h"
#include "tools/lsp/features.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {
namespace {

using namespace std::chrono_literals;
using Message = Endpoint::Message;
using Told = Document::Told;

// How long the editor must be quiet after an edit. A request often follows at once.
constexpr auto kBeforeFrontEnd = 20ms;
constexpr auto kBeforePasses = 300ms;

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
      if (DoIdleWork()) continue;
      std::optional<Message> message = endpoint_.Receive();
      if (!message || message->method == "exit") return is_shut_down_;
      if (!endpoint_.Handle(*message, [&] { return Dispatch(*message); })) DistrustAnalyses();
    }
  }

 private:
  // After a crash, not even their destructors can be relied on.
  void DistrustAnalyses() {
    if (!workspace_) return;
    for (Document& document : llvm::make_second_range(workspace_->documents())) {
      if (document.analysis != nullptr) llvm::BuryPointer(std::move(document.analysis));
    }
  }

  // The one that was touched last comes first.
  Document* FindDocument(llvm::function_ref<bool(const Document&)> is_wanted) {
    Document* found = nullptr;
    for (auto& [uri, document] : workspace_->documents()) {
      if (!document.has_crashed && is_wanted(document) &&
          (found == nullptr || uri == last_touched_))
        found = &document;
    }
    return found;
  }

  // Returns whether it has done some.
  bool DoIdleWork() {
    if (!workspace_ || is_shut_down_) return false;
    Document* document = FindDocument(
        [](const Document& it) { return it.may_be_stale || it.told == Told::kNothing; });
    auto patience = document != nullptr && document->is_settled ? 0ms : kBeforeFrontEnd;
    if (document == nullptr) {
      document = FindDocument([](const Document& it) { return it.told == Told::kFrontEnd; });
      patience = kBeforePasses;
    }
    if (document == nullptr || endpoint_.HasInput(patience)) return false;

    document->may_be_stale = false;
    const Analysis* before = document->analysis.get();
    const bool was_current =
        before != nullptr && before->shader() == document->shader && before->IsCurrent();
    Message work = {.method = "diagnostics"};
    document->has_crashed = !endpoint_.Handle(work, [&] {
      Publish(*workspace_, *document);
      return nullptr;
    });
    if (document->has_crashed) {
      DistrustAnalyses();
      PublishCrash(*workspace_, *document);
    } else if (before != nullptr && !was_current && document->uri != last_touched_) {
      RefreshTokens();
    }
    return true;
  }

  void RefreshTokens() {
    if (workspace_->client().refreshes_tokens) endpoint_.Ask("workspace/semanticTokens/refresh");
  }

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
    if (workspace_->Refresh(/*files_changed=*/false)) SuspectAll();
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
    SuspectAll();
    RefreshTokens();
    return nullptr;
  }

  void SuspectAll() {
    for (Document& document : llvm::make_second_range(workspace_->documents()))
      document.may_be_stale = true;
  }

  // A notification that is unknown is ignored, as the protocol asks.
  llvm::Error Hear(llvm::StringRef method, const json::Object& params) {
    if (method == "initialized") {
      WatchFiles();
    } else if (method.consume_front("textDocument/did")) {
      if (llvm::Error error = HearOfDocument(method, params)) return error;
    } else if (method != "workspace/didChangeWatchedFiles") {
      return llvm::Error::success();
    }
    if (method != "Change") workspace_->Refresh(/*files_changed=*/true);
    SuspectAll();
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
    last_touched_ = document->uri;
    if (const json::Value* version = Find(params, {"textDocument", "version"}))
      document->version = version->getAsInteger();
    document->is_settled = event != "Change";
    if (event != "Change") return llvm::Error::success();
    document->told = Told::kNothing;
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
  WorkspaceSymbols symbols_;
  std::string last_touched_;
  bool is_shut_down_ = false;
};

}  // namespace

bool Serve(editor::Channel& channel, Settings settings) {
  return Server(channel, std::move(settings)).Run();
}

}  // namespace weft::lsp
