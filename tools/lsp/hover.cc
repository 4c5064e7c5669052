// What a name is: its declaration, its value, its place in the module, and its comment.

#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "pipeline/ir/attributes.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/descriptions.h"
#include "tools/lsp/features.h"
#include "tools/lsp/index.h"
#include "tools/lsp/markup.h"
#include "tools/lsp/placement.h"

namespace weft::lsp {
namespace {

constexpr size_t kMaxMeanings = 8;

// A member of a built-in type, which has no symbol.
void AddBuiltinMember(Markup& markup, Query& query, const Occurrence& name) {
  const hlsl::Type& object = *name.mention->object;
  const llvm::StringRef word = name.span.text();
  if (object.IsNumeric()) {
    const size_t count = object.Is(hlsl::Type::Kind::kMatrix) ? word.count('_') : word.size();
    if (count == 0 || count > 4) return;
    const hlsl::Type* type =
        query.analysis().program().types.ScalarOrVector(hlsl::Concrete(object.scalar), count);
    markup.AddCode(type->ToString() + " " + word.str())
        .AddText("A swizzle of " + object.ToString() + ".");
  } else if (object.Is(hlsl::Type::Kind::kStruct)) {
    for (const hlsl::Field& field : object.record->fields) {
      if (field.name == word)
        markup.AddCode(field.type->ToString() + " " + object.ToString() + "::" + word.str());
    }
  }
}

bool IsInTemplate(const hlsl::Symbol& symbol) {
  const hlsl::Scope* scope = symbol.scope;
  while (scope != nullptr && scope->kind != hlsl::Scope::Kind::kTemplateArguments)
    scope = scope->parent;
  return scope != nullptr;
}

void AddSymbol(Markup& markup, Query& query, const Occurrence& name) {
  Analysis& analysis = query.analysis();
  hlsl::Symbol& symbol = *name.symbol;
  std::string code = Declaration(analysis, symbol);
  if (const auto* variable = symbol.As<hlsl::Variable>()) {
    if (const llvm::Constant* value = analysis.ValueOf(*variable))
      code += " = " + ValueText(*value, *variable->type);
  }
  markup.AddCode(code).AddText(llvm::join(PlacementOf(query, symbol), "\n"));
  if (IsLocal(symbol) && IsInTemplate(symbol))
    markup.AddText("In a template, whose instances may differ.");
  if (IsTemplateParameter(symbol)) return;
  // A parameter would get its function's.
  const Span whole = ExtentOf(analysis, symbol);
  const bool starts_line =
      whole && whole.file->text.TokensBefore(whole.begin + 1).back().starts_line;
  if (RoleOf(symbol) == roles::kParameter && !starts_line) return;
  const std::string comment = CommentOn(analysis.WordAt(symbol.position), whole);
  markup.AddText(comment.empty() ? CommentOn(name.home, whole) : comment);
}

void Add(Markup& markup, Query& query, const Occurrence& name) {
  Analysis& analysis = query.analysis();
  if (name.macro != nullptr) {
    markup.AddCode(Declaration(analysis, *name.macro))
        .AddText(CommentOn(analysis.WordAt(name.macro->range.begin), {}));
  } else if (name.is_macro) {
    markup.AddText(name.span.text().str() + " is not defined here.");
  } else if (const std::optional<Intrinsic> intrinsic = IntrinsicOf(name)) {
    markup.AddCode(
        name.builtin != nullptr
            ? Declaration(*name.builtin)
            : llvm::join(hlsl::DescribeBuiltin(intrinsic->name, intrinsic->object), "\n"));
    markup.AddText(DescribeIntrinsic(intrinsic->name, intrinsic->object != nullptr));
  } else if (name.symbol != nullptr) {
    AddSymbol(markup, query, name);
  } else {
    AddBuiltinMember(markup, query, name);
  }
}

// Semantics and attributes are no symbols.
void AddWord(Markup& markup, const Text& text, const RawToken& word) {
  const llvm::ArrayRef<RawToken> before = text.TokensBefore(word.offset);
  if (before.empty()) return;
  if (before.back().text == ":") {
    if (const llvm::StringRef meaning = DescribeSemantic(word.text); !meaning.empty())
      markup.AddCode(word.text).AddText(meaning);
    return;
  }
  const bool is_qualified = before.size() > 2 && before.back().text == "::";
  const std::string name =
      (is_qualified ? before.end()[-2].text.str() + "::" : "") + word.text.str();
  const AttributeRow* row = FindWrittenAttribute(llvm::StringRef(name).lower());
  if (row != nullptr && before.end()[is_qualified ? -3 : -1].text == "[")
    markup.AddCode("[" + name + "]").AddText(DescribeAttribute(*row));
}

}  // namespace

Result Hover(Query& query) {
  const File& file = query.file();
  const std::vector<Occurrence> meanings = query.analysis().index().Meanings(file, query.offset());
  Markup markup(query.workspace.client());
  Span span;
  if (const RawToken* word = file.text.WordAt(query.offset())) {
    span = {&file, word->offset, word->end()};
    if (meanings.empty() || meanings.front().is_guess) AddWord(markup, file.text, *word);
  }
  if (markup.empty()) {
    for (const Occurrence& name : llvm::ArrayRef(meanings).take_front(kMaxMeanings)) {
      span = name.span;
      Add(markup, query, name);
    }
  }
  if (markup.empty()) return nullptr;
  return json::Object{{"contents", markup.ToJson()}, {"range", span.range()}};
}

}  // namespace weft::lsp
