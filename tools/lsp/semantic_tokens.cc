// What each name is, and which lines are inactive. The editor colours the rest by itself.

#include <algorithm>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/features.h"
#include "tools/lsp/index.h"

namespace weft::lsp {
namespace {

constexpr llvm::StringLiteral kTypes[] = {
    "namespace", "type",       "struct",   "enum",   "typeParameter", "parameter", "variable",
    "property",  "enumMember", "function", "method", "macro",         "comment"};
constexpr llvm::StringLiteral kModifiers[] = {"declaration", "readonly", "static",
                                              "defaultLibrary"};
enum Modifier : uint8_t { kDeclaration = 1, kReadOnly = 2, kStatic = 4, kDefaultLibrary = 8 };

struct Token {
  unsigned begin;
  unsigned end;
  llvm::StringRef type;
  unsigned modifiers = 0;
};

unsigned ModifiersOf(const Occurrence& name) {
  using Storage = hlsl::Variable::Storage;
  unsigned modifiers = name.is_declaration ? kDeclaration : 0;
  if (!name.is_macro && !name.home) modifiers |= kDefaultLibrary;
  if (const auto* variable = name.symbol != nullptr ? name.symbol->As<hlsl::Variable>() : nullptr) {
    if (variable->is_const || variable->storage == Storage::kUniform) modifiers |= kReadOnly;
    if (variable->storage == Storage::kStatic || variable->storage == Storage::kLocalStatic)
      modifiers |= kStatic;
  }
  return modifiers;
}

std::vector<Token> TokensOf(Query& query) {
  const File& file = query.file();
  std::vector<Token> tokens;
  for (const Occurrence& name : query.analysis().index().In(file)) {
    tokens.push_back({name.span.begin, name.span.end, RoleOf(name).token_type, ModifiersOf(name)});
  }
  if (!query.workspace.client().takes_inactive_regions) {
    for (const Span& region : InactiveRegions(query.analysis(), file)) {
      for (unsigned line = file.text.LineOf(region.begin); line <= file.text.LineOf(region.end);
           ++line) {
        tokens.push_back({file.text.LineStart(line), file.text.LineEnd(line), "comment"});
      }
    }
  }
  std::ranges::stable_sort(tokens, {}, &Token::begin);
  return tokens;
}

}  // namespace

json::Value SemanticTokenLegend() {
  return json::Object{{"tokenTypes", json::Array(kTypes)},
                      {"tokenModifiers", json::Array(kModifiers)}};
}

std::vector<Span> InactiveRegions(Analysis& analysis, const File& file) {
  const Text& text = file.text;
  const llvm::ArrayRef<Occurrence> names = analysis.index().In(file);
  std::vector<Span> regions;
  for (const hlsl::SourceRange& range : analysis.log().skipped) {
    const Span skipped = analysis.Measure(range);
    if (skipped.file != &file) continue;
    // The directives at its two ends are active, and the first may have several lines.
    unsigned first = text.LineOf(skipped.begin);
    while (text.Slice(text.LineStart(first), text.LineEnd(first)).ends_with("\\")) ++first;
    const unsigned last = text.LineOf(skipped.end - 1);
    if (last <= first + 1) continue;
    const Span region = {&file, text.LineStart(first + 1), text.LineEnd(last - 1)};
    // A file that is included twice may be read only once, as behind a guard.
    const auto inside =
        llvm::ArrayRef(std::ranges::lower_bound(names, region.begin, {},
                                                [](const Occurrence& it) { return it.span.begin; }),
                       names.end())
            .take_while([&](const Occurrence& it) { return it.span.end <= region.end; });
    const bool is_read = llvm::any_of(
        inside, [](const Occurrence& it) { return it.is_declaration || !it.is_macro; });
    if (!is_read) regions.push_back(region);
  }
  std::ranges::sort(regions);
  regions.erase(llvm::unique(regions), regions.end());
  return regions;
}

Result ListSemanticTokens(Query& query) {
  const Text& text = query.file().text;
  const std::optional<Point> from = Point::From(Find(query.params, {"range", "start"}));
  const std::optional<Point> to = Point::From(Find(query.params, {"range", "end"}));
  unsigned done = from ? text.OffsetOf(*from) : 0;
  const unsigned end = to ? text.OffsetOf(*to) : text.str().size();
  json::Array data;
  Point last;
  for (const Token& token : TokensOf(query)) {
    if (token.begin < done || token.begin >= end || token.begin == token.end) continue;
    const Point start = text.PointAt(token.begin);
    for (const unsigned number :
         {start.line - last.line, start.character - (start.line == last.line ? last.character : 0),
          text.PointAt(token.end).character - start.character,
          static_cast<unsigned>(llvm::find(kTypes, token.type) - kTypes), token.modifiers}) {
      data.push_back(number);
    }
    last = start;
    done = token.end;
  }
  return json::Object{{"data", std::move(data)}};
}

}  // namespace weft::lsp
