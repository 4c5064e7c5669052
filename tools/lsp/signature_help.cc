// The forms of the function whose arguments are being typed. The text says which call that is,
// since a half-typed one has no tree; the compiler says what its name means.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "tools/lsp/brackets.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/descriptions.h"
#include "tools/lsp/features.h"
#include "tools/lsp/index.h"
#include "tools/lsp/markup.h"

namespace weft::lsp {
namespace {

struct Form {
  std::string label;
  std::string documentation;
  bool is_chosen = false;
};

// The parts between the commas in the parentheses after the name.
std::vector<llvm::StringRef> ParametersIn(llvm::StringRef label, llvm::StringRef name) {
  std::vector<llvm::StringRef> parameters;
  size_t open = label.find((name + "(").str());
  open = label.find('(', open != llvm::StringRef::npos ? open : 0);
  int depth = 0;
  for (size_t i = open, start = open + 1; i < label.size(); ++i) {
    depth += int{label[i] == '(' || label[i] == '<'} - int{label[i] == ')' || label[i] == '>'};
    if (depth > 1 || (depth == 1 && label[i] != ',')) continue;
    llvm::StringRef parameter = label.slice(std::exchange(start, i + 1), i).trim().ltrim('[');
    if (parameter.count(']') > parameter.count('[')) parameter = parameter.drop_back();
    if (!parameter.empty()) parameters.push_back(parameter);
    if (depth <= 0) break;
  }
  return parameters;
}

void AddBuiltinForms(std::vector<Form>& forms, llvm::StringRef name, const hlsl::Type* object) {
  for (std::string& form : hlsl::DescribeBuiltin(name, object)) {
    forms.push_back({std::move(form), DescribeIntrinsic(name, object != nullptr).str()});
  }
}

std::vector<Form> FormsOf(Query& query, const RawToken& word) {
  Analysis& analysis = query.analysis();
  std::vector<Form> forms;
  const std::vector<Occurrence> meanings = analysis.index().Meanings(query.file(), word.offset);
  if (meanings.empty()) {
    AddBuiltinForms(forms, word.text, nullptr);
    return forms;
  }
  const Occurrence& name = meanings.front();
  if (name.is_declaration) return forms;
  if (name.macro != nullptr && name.macro->has_parameters) {
    const std::string whole = Declaration(analysis, *name.macro);
    forms.push_back({whole.substr(0, whole.find(')') + 1),
                     CommentOn(analysis.WordAt(name.macro->range.begin), {})});
  }

  // Not only the overload that the arguments so far would choose.
  std::vector<hlsl::Symbol*> symbols;
  if (name.mention != nullptr) symbols = name.mention->found;
  for (const Occurrence& meaning : meanings) {
    if (symbols.empty() || name.mention == nullptr) symbols.push_back(meaning.symbol);
  }
  for (hlsl::Symbol* symbol : symbols) {
    if (symbol != nullptr && symbol->As<hlsl::BuiltinFunction>() == nullptr &&
        llvm::is_contained({roles::kFunction, roles::kMethod}, RoleOf(*symbol))) {
      forms.push_back(
          {Declaration(analysis, *symbol),
           CommentOn(analysis.WordAt(symbol->position), ExtentOf(analysis, *symbol)),
           !name.is_guess && name.symbol != nullptr && name.symbol->position == symbol->position});
    }
  }
  if (const std::optional<Intrinsic> intrinsic = IntrinsicOf(name)) {
    AddBuiltinForms(forms, intrinsic->name, intrinsic->object);
  } else if (name.mention != nullptr && name.mention->scope != nullptr &&
             !name.mention->is_qualified) {
    AddBuiltinForms(forms, word.text, nullptr);  // which the user's overloads do not hide
  }
  return forms;
}

json::Value Help(Query& query, const OpenBracket& call, llvm::ArrayRef<Form> forms) {
  json::Array signatures;
  std::pair<int, size_t> best = {-1, 0};
  for (const auto [i, form] : llvm::enumerate(forms)) {
    const Text label(Utf8(form.label));
    json::Array parameters;
    for (const llvm::StringRef parameter : ParametersIn(label.str(), call.callee->text)) {
      const unsigned begin = parameter.data() - label.str().data();
      parameters.push_back(json::Object{
          {"label",
           query.workspace.client().takes_label_offsets
               ? json::Value(json::Array{label.PointAt(begin).character,
                                         label.PointAt(begin + parameter.size()).character})
               : parameter.str()}});
    }
    const int fit =
        (call.commas < std::max<size_t>(parameters.size(), 1) ? 2 : 0) + (form.is_chosen ? 1 : 0);
    if (fit > best.first) best = {fit, i};
    json::Object signature{{"label", label.str()}, {"parameters", std::move(parameters)}};
    if (!form.documentation.empty())
      signature["documentation"] =
          Markup(query.workspace.client()).AddText(form.documentation).ToJson();
    signatures.push_back(std::move(signature));
  }
  return json::Object{{"signatures", std::move(signatures)},
                      {"activeSignature", best.second},
                      {"activeParameter", call.commas}};
}

}  // namespace

Result HelpWithSignature(Query& query) {
  // In `a < b, c > (d)`, a variable takes no arguments.
  const auto is_template = [&](const RawToken& word) {
    const llvm::ArrayRef<Occurrence> meanings =
        query.analysis().index().At(query.file(), word.offset);
    return llvm::none_of(meanings, [](const Occurrence& it) {
      return it.symbol != nullptr && it.symbol->As<hlsl::Variable>() != nullptr;
    });
  };
  for (const OpenBracket& call :
       OpenBrackets(query.file().text.TokensBefore(query.offset()), is_template)) {
    if (call.callee == nullptr) continue;
    if (const std::vector<Form> forms = FormsOf(query, *call.callee); !forms.empty())
      return Help(query, call, forms);
  }
  return nullptr;
}

}  // namespace weft::lsp
