// Fixes for the front end's errors, and the choice among a file's permutations.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "tools/lsp/diagnostics.h"
#include "tools/lsp/features.h"

namespace weft::lsp {
namespace {

struct Fix {
  std::string title;
  Span span;
  std::string text;
};

// The message points at the token before the gap. If a macro made that, its use goes on.
unsigned EndOfStatement(const Span& last) {
  const Text& text = last.file->text;
  unsigned end = last.end;
  int depth = 0;
  for (const RawToken& token : text.tokens().drop_front(text.TokensBefore(last.end).size())) {
    const bool is_on_line = text.LineOf(token.offset) == text.LineOf(end);
    if (depth <= 0 && (!is_on_line || (token.text != "(" && token.text != ")"))) break;
    depth += int{token.text == "("} - int{token.text == ")"};
    end = token.end();
  }
  return end;
}

std::optional<Fix> FixFor(const Problem& problem) {
  const llvm::StringRef message = problem.diagnostic->message;
  if (problem.is_elsewhere) return std::nullopt;
  if (message.starts_with("expected ';'")) {
    // After a half-typed `a.`, the next line's first word was taken for a member.
    const llvm::ArrayRef<RawToken> last =
        problem.span.file->text.TokensBefore(problem.span.end).take_back(2);
    if (last.size() == 2 && last[0].text == "." && last[1].starts_line) return std::nullopt;
    const unsigned end = EndOfStatement(problem.span);
    return Fix{"Insert ';'", {problem.span.file, end, end}, ";"};
  }
  // The wrong name may be in the body of a macro, and then is not what the message points at.
  auto [complaint, near] = message.split("; did you mean '");
  if (!near.consume_back("'?") || !complaint.contains((problem.span.text() + "'").str()))
    return std::nullopt;
  return Fix{("Change to '" + near + "'").str(), problem.span, near.str()};
}

// Of the flags that `all` do not share.
std::vector<std::string> LabelsOf(const Shaders& all) {
  std::map<std::string, size_t> uses;
  for (const ShaderRef& shader : all) {
    const std::vector<std::string>& macros = shader->options().defines;
    for (const std::string& macro : std::set(macros.begin(), macros.end())) ++uses[macro];
  }
  std::vector<std::string> labels;
  std::map<std::string, unsigned> repeats;
  for (const ShaderRef& shader : all) {
    const Options& options = shader->options();
    std::string label = llvm::sys::path::filename(shader->path()).str();
    if (shader->is_guess()) {
      label += " without a command";
    } else {
      if (options.stage) label += " " + std::string(RowOf(*options.stage).profile);
      if (options.stage != Stage::kLibrary) label += " " + options.entry;
      for (const std::string& macro : options.defines)
        label += uses[macro] < all.size() ? " " + macro : "";
    }
    if (const unsigned count = ++repeats[label]; count > 1)
      label += " (" + std::to_string(count) + ")";
    labels.push_back(Utf8(label));
  }
  return labels;
}

bool IsWanted(const Query& query, llvm::StringRef kind) {
  const json::Value* only = Find(query.params, {"context", "only"});
  return only == nullptr || only->getAsArray() == nullptr ||
         llvm::any_of(*only->getAsArray(),
                      [&](const json::Value& it) { return it.getAsString() == kind; });
}

// Editors ask at every move of the cursor, so the choice is offered only where it shows.
bool OffersPermutations(Query& query, unsigned offset) {
  const Text& text = query.file().text;
  const unsigned line = text.LineOf(offset);
  const llvm::StringRef start = text.Slice(text.LineStart(line), text.LineEnd(line)).ltrim("# \t");
  const llvm::ArrayRef<RawToken> tokens = text.TokensBefore(text.LineEnd(line));
  const bool is_condition = !tokens.empty() && tokens.back().in_directive &&
                            (start.starts_with("if") || start.starts_with("el"));
  return line == 0 || is_condition ||
         llvm::any_of(InactiveRegions(query.analysis(), query.file()),
                      [&](const Span& it) { return it.begin <= offset && offset <= it.end; });
}

void AddPermutations(Query& query, json::Array& actions) {
  constexpr size_t kMaxOffered = 64;
  const Shaders all = query.workspace.PermutationsOf(query.document);
  for (const auto [shader, label] : llvm::zip_equal(all, LabelsOf(all))) {
    if (shader->IsLike(*query.analysis().shader()) || actions.size() >= kMaxOffered) continue;
    const std::string title = "See as " + label;
    actions.push_back(json::Object{
        {"title", title},
        {"command", json::Object{{"title", title},
                                 {"command", kChooseCommand},
                                 {"arguments", json::Array{query.document.uri, label}}}}});
  }
}

}  // namespace

Result ListCodeActions(Query& query) {
  const std::optional<Point> start = Point::From(Find(query.params, {"range", "start"}));
  const std::optional<Point> end = Point::From(Find(query.params, {"range", "end"}));
  if (!start || !end) return Refuse(ErrorCode::InvalidParams, "the request needs a range");
  Analysis& analysis = query.analysis();
  const File& file = query.file();
  json::Array actions;
  for (const Problem& problem : ProblemsIn(analysis, file, analysis.unit().diagnostics)) {
    const unsigned line = file.text.LineOf(problem.span.begin);
    const std::optional<Fix> fix =
        start->line <= line && line <= end->line ? FixFor(problem) : std::nullopt;
    if (!fix || !IsWanted(query, "quickfix")) continue;
    json::Object edit{{"range", fix->span.range()}, {"newText", Utf8(fix->text)}};
    actions.push_back(json::Object{
        {"title", Utf8(fix->title)},
        {"kind", "quickfix"},
        {"isPreferred", true},
        {"diagnostics", json::Array{Describe(query.workspace, analysis, problem)}},
        {"edit", json::Object{{"changes", json::Object{{query.document.uri,
                                                        json::Array{std::move(edit)}}}}}}});
  }
  if (IsWanted(query, "") && OffersPermutations(query, file.text.OffsetOf(*start)))
    AddPermutations(query, actions);
  return actions;
}

Result ListPermutations(Query& query) {
  const Shaders all = query.workspace.PermutationsOf(query.document);
  json::Array permutations;
  for (const auto [shader, label] : llvm::zip_equal(all, LabelsOf(all))) {
    permutations.push_back(
        json::Object{{"label", label},
                     {"flags", Utf8(llvm::join(shader->options().arguments, " "))},
                     {"isCurrent", shader->IsLike(*query.analysis().shader())}});
  }
  return permutations;
}

llvm::Error ChoosePermutation(Workspace& workspace, Document& document, llvm::StringRef label) {
  const Shaders all = workspace.PermutationsOf(document);
  for (const auto [shader, its_label] : llvm::zip_equal(all, LabelsOf(all))) {
    if (its_label != label) continue;
    document.chosen = shader;
    // Its headers follow it.
    for (Document& open : llvm::make_second_range(workspace.documents())) open.shader = nullptr;
    if (!workspace.Analyse(document).shader()->IsLike(*shader))
      workspace.Show(label + " does not include this file");
    return llvm::Error::success();
  }
  return Refuse(ErrorCode::InvalidParams, "this file has no permutation '" + label + "'");
}

}  // namespace weft::lsp
