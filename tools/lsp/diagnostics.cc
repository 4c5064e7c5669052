#include "tools/lsp/diagnostics.h"

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Path.h"
#include "tools/lsp/features.h"
#include "tools/lsp/passes.h"

namespace weft::lsp {
namespace {

constexpr size_t kMaxProblems = 200;
constexpr int kError = 1;
constexpr int kWarning = 2;

// For each file that the document includes, at any depth, its own directive that does so.
llvm::DenseMap<const File*, Span> WaysInto(Analysis& analysis, const File& file) {
  llvm::DenseMap<const File*, Span> ways;
  for (const hlsl::DirectiveLog::Include& include : analysis.log().includes) {
    const Span name = analysis.Measure(include.range);
    const Span way = name.file == &file ? name : ways.lookup(name.file);
    if (const File* included = analysis.FindFile(include.file); included != nullptr && way)
      ways.try_emplace(included, way);
  }
  return ways;
}

void Send(Workspace& workspace, const Document& document, json::Array diagnostics) {
  json::Object params{{"uri", document.uri}, {"diagnostics", std::move(diagnostics)}};
  if (document.version) params["version"] = *document.version;
  workspace.endpoint().Notify("textDocument/publishDiagnostics", std::move(params));
}

void SendInactiveRegions(Workspace& workspace, const Document& document, const File& file) {
  json::Array regions;
  for (const Span& region : InactiveRegions(*document.analysis, file))
    regions.push_back(region.range());
  workspace.endpoint().Notify("textDocument/inactiveRegions",
                              json::Object{{"textDocument", json::Object{{"uri", document.uri}}},
                                           {"regions", std::move(regions)}});
}

}  // namespace

std::vector<Problem> ProblemsIn(Analysis& analysis, const File& file,
                                llvm::ArrayRef<Diagnostic> diagnostics) {
  const llvm::DenseMap<const File*, Span> ways = WaysInto(analysis, file);
  std::vector<Problem> problems;
  std::set<std::pair<Span, llvm::StringRef>> seen;
  while (!diagnostics.empty() && problems.size() < kMaxProblems) {
    const Diagnostic& diagnostic = diagnostics.consume_front();
    const auto notes =
        diagnostics.take_while([](const Diagnostic& it) { return it.severity == Severity::kNote; });
    diagnostics = diagnostics.drop_front(notes.size());

    Span span = analysis.Locate(diagnostic.location, diagnostic.length);
    if (!span) span = {&file, 0, file.text.LineEnd(0)};
    const bool is_elsewhere = span.file != &file;
    llvm::StringRef key = diagnostic.message;
    if (is_elsewhere) {
      span = ways.lookup(span.file);
      const auto cause = llvm::find_if(notes, [&](const Diagnostic& it) {
        return analysis.FindFile(it.location.file) == &file;
      });
      if (!span || (cause == notes.end() && diagnostic.severity != Severity::kError)) continue;
      if (cause != notes.end()) span = analysis.Locate(cause->location);
      key = "";  // the first one at each place is enough
    }
    if (seen.emplace(span, key).second)
      problems.push_back({span, &diagnostic, notes, is_elsewhere});
  }
  return problems;
}

json::Value Describe(Workspace& workspace, Analysis& analysis, const Problem& problem) {
  const Diagnostic& diagnostic = *problem.diagnostic;
  std::string message = (problem.is_elsewhere ? "in an included file: " : "") + diagnostic.message;
  json::Array related;
  const auto relate = [&](const Location& location, const std::string& text) {
    const Span span = analysis.Locate(location);
    const bool has_place = span && !span.file->is_built_in();
    if (has_place)
      related.push_back(
          json::Object{{"location", workspace.LocationOf(span)}, {"message", Utf8(text)}});
    if (has_place && workspace.client().takes_related_information) return;
    message += "\n" +
               (span ? llvm::sys::path::filename(location.file).str() + ":" +
                           std::to_string(location.line) + ": "
                     : "") +
               text;
  };
  if (problem.is_elsewhere) relate(diagnostic.location, "it is here");
  for (const Diagnostic& note : problem.notes) relate(note.location, note.message);

  json::Object result{{"range", problem.span.range()},
                      {"severity", diagnostic.severity == Severity::kError ? kError : kWarning},
                      {"source", "weft"},
                      {"message", Utf8(message)}};
  if (!diagnostic.flag.empty()) result["code"] = Utf8("-W" + diagnostic.flag);
  if (!related.empty()) result["relatedInformation"] = std::move(related);
  return result;
}

void Publish(Workspace& workspace, Document& document, bool is_urgent) {
  using Told = Document::Told;
  Analysis& analysis = workspace.Analyse(document);
  if (document.told == Told::kAll) return;
  const File& file = *analysis.FindFile(document.path);
  workspace.AdoptHeaders(analysis);
  const bool is_first = document.told == Told::kNothing;
  const bool goes_on = !analysis.unit().HasErrors() && !analysis.shader()->is_guess() &&
                       !analysis.shader()->is_for_dxil();
  std::optional<std::vector<Diagnostic>> all;
  // The later passes' messages would otherwise blink at each key.
  const bool must_wait = goes_on && document.has_late_messages;
  if (must_wait || (goes_on && !is_urgent)) all = CompileForMessages(workspace, *analysis.shader());
  if (must_wait && !all) return;
  document.has_late_messages = all && all->size() != analysis.unit().diagnostics.size();
  document.told = all || !goes_on ? Told::kAll : Told::kFrontEnd;
  if (!is_first && !document.has_late_messages) return;

  json::Array diagnostics;
  for (const Problem& problem :
       ProblemsIn(analysis, file, all ? *all : analysis.unit().diagnostics)) {
    diagnostics.push_back(Describe(workspace, analysis, problem));
  }
  Send(workspace, document, std::move(diagnostics));
  if (is_first && workspace.client().takes_inactive_regions)
    SendInactiveRegions(workspace, document, file);
}

void PublishNone(Workspace& workspace, const Document& document) { Send(workspace, document, {}); }

void PublishCrash(Workspace& workspace, const Document& document) {
  Send(workspace, document,
       json::Array{json::Object{
           {"range", document.text.RangeOf(0, document.text.LineEnd(0))},
           {"severity", kError},
           {"source", "weft"},
           {"message", "weft crashed on this text, and tries again after the next edit"}}});
}

}  // namespace weft::lsp
