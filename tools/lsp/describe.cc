#include "tools/lsp/describe.h"

#include <charconv>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

namespace weft::lsp {
namespace {

using hlsl::Function;
using hlsl::Symbol;
using hlsl::Template;
using hlsl::Type;
using hlsl::Variable;
using Storage = Variable::Storage;

constexpr size_t kMaxDeclaration = 1000;

llvm::StringRef WordFor(hlsl::Passing passing) {
  return passing == hlsl::Passing::kIn ? "" : passing == hlsl::Passing::kOut ? "out " : "inout ";
}

// Without comments, and with one space wherever there was any.
std::string OnOneLine(llvm::ArrayRef<RawToken> tokens) {
  std::string line;
  const RawToken* last = nullptr;
  for (const RawToken& token : tokens) {
    if (token.kind == RawToken::Kind::kComment) continue;
    if (line.size() > kMaxDeclaration) return line + " ...";
    const llvm::StringRef text = token.text.ltrim("\\\n");
    if (last != nullptr && last->end() < token.offset) line += ' ';
    line += text;
    last = &token;
  }
  return line;
}

llvm::ArrayRef<RawToken> TokensOf(const Span& span) {
  if (!span) return {};
  return span.file->text.TokensBefore(span.end).drop_front(
      span.file->text.TokensBefore(span.begin).size());
}

// The source up to a body or the end, for what has types that only an instance knows.
std::string WrittenHead(Analysis& analysis, Symbol& symbol) {
  const auto is_head = [](const RawToken& token) { return token.text != "{" && token.text != ";"; };
  return OnOneLine(TokensOf(analysis.Measure(symbol.range)).take_while(is_head));
}

bool IsUnknown(const Type* type) {
  return type == nullptr || type->Innermost()->Is(Type::Kind::kError) ||
         type->Innermost()->Is(Type::Kind::kDependent);
}

// An array's bounds follow the name.
std::string Named(const Type* type, const std::string& name) {
  const Type* inner = type->Innermost();
  const std::string element = inner->ToString();
  const bool is_row_major =
      inner->Is(Type::Kind::kMatrix) && (inner->modifiers & hlsl::kRowMajor) != 0;
  return (is_row_major ? "row_major " : "") + element + (name.empty() ? "" : " ") + name +
         type->ToString().substr(element.size());
}

std::string SemanticOf(hlsl::Annotations annotations) {
  const hlsl::Annotation* semantic = hlsl::Find(annotations, Attr::kSemantic);
  return semantic != nullptr ? " : " + semantic->arguments[0]->text->text.str() : "";
}

std::string DeclareVariable(Analysis& analysis, Variable& variable) {
  if (variable.block != nullptr && variable.block->variable == &variable) {
    return (variable.block->is_texture ? "tbuffer " : "cbuffer ") + hlsl::QualifiedName(variable);
  }
  if (IsUnknown(variable.type)) {
    std::string written = WrittenHead(analysis, variable);
    return written.empty() ? hlsl::QualifiedName(variable) : written;
  }
  const bool is_static =
      variable.storage == Storage::kStatic || variable.storage == Storage::kLocalStatic;
  std::string text = variable.is_groupshared ? "groupshared "
                     : is_static             ? "static "
                                             : WordFor(variable.passing).str();
  if (variable.is_const && variable.storage != Storage::kConstant) text += "const ";
  const std::string name = variable.name == nullptr ? ""
                           : IsLocal(variable)      ? variable.name->text.str()
                                                    : hlsl::QualifiedName(variable);
  text += Named(variable.type, name) + SemanticOf(variable.annotations);
  if (variable.storage == Storage::kParameter && variable.initializer != nullptr) {
    text += " = " + OnOneLine(TokensOf(analysis.Measure(variable.initializer->range)));
  }
  return text;
}

std::string Spell(llvm::ArrayRef<hlsl::TemplateArgument> arguments) {
  std::vector<std::string> words;
  for (const hlsl::TemplateArgument& argument : arguments) {
    const hlsl::UserRecord* record = hlsl::AsUserRecord(argument.type);
    if (record == nullptr || !record->is_pack) {
      words.push_back(argument.is_value ? std::to_string(argument.value)
                                        : argument.type->ToString());
    } else if (!record->arguments.empty()) {
      words.push_back(Spell(record->arguments));
    }
  }
  return llvm::join(words, ", ");
}

std::string DeclareFunction(Analysis& analysis, Function& function) {
  const bool is_known =
      !IsUnknown(function.result) &&
      llvm::none_of(function.parameters, [](const Variable* it) { return IsUnknown(it->type); });
  if (!is_known) return WrittenHead(analysis, function);
  std::string text = std::string(function.is_static ? "static " : "") +
                     (function.is_constexpr ? "constexpr " : "") + function.result->ToString() +
                     " " + hlsl::QualifiedName(function);
  if (!function.template_arguments.empty()) text += "<" + Spell(function.template_arguments) + ">";
  const auto declare = [&](Variable* parameter) { return DeclareVariable(analysis, *parameter); };
  return text + "(" + llvm::join(llvm::map_range(function.parameters, declare), ", ") + ")" +
         (function.is_const ? " const" : "") + SemanticOf(function.annotations);
}

std::string DeclareType(Analysis& analysis, hlsl::TypeSymbol& named) {
  const std::string name = hlsl::QualifiedName(named);
  if (IsTemplateParameter(named)) {
    return "typename " + named.name->text.str() +
           (IsUnknown(named.type) ? "" : " = " + named.type->ToString());
  }
  if (const hlsl::UserRecord* record = RecordDeclaredBy(named)) {
    if (named.type->Is(Type::Kind::kEnum))
      return (record->is_scoped ? "enum class " : "enum ") + record->name;
    return (record->is_interface ? "interface " : "struct ") + record->name +
           (record->base != nullptr ? " : " + record->base->ToString() : "");
  }
  if (IsUnknown(named.type))
    return named.position == hlsl::Position::kNone ? name : WrittenHead(analysis, named);
  const std::string meaning = named.type->ToString();
  return meaning == name ? name : "using " + name + " = " + meaning;
}

// With the types that it has in one instance.
std::string DeclarePack(const hlsl::Pack& pack) {
  std::vector<std::string> types;
  for (Symbol* element : pack.elements) {
    const auto* variable = element->As<Variable>();
    const auto* named = element->As<hlsl::TypeSymbol>();
    const Type* type = variable != nullptr ? variable->type
                       : named != nullptr  ? named->type
                                           : nullptr;
    if (!IsUnknown(type)) types.push_back(type->ToString());
  }
  return pack.name->text.str() + "..." +
         (types.empty() ? "" : " (" + llvm::join(types, ", ") + ")");
}

// Without the marks that make it one.
std::string TextOfComment(llvm::StringRef comment) {
  if (comment.consume_front("/*")) comment.consume_back("*/");
  std::vector<llvm::StringRef> lines;
  for (const llvm::StringRef line : llvm::split(comment, '\n'))
    lines.push_back(line.ltrim().ltrim("/*!").trim());
  return llvm::StringRef(llvm::join(lines, "\n")).trim().str();
}

std::string ScalarText(const llvm::Constant& value, hlsl::Scalar scalar) {
  if (const auto* whole = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
    if (scalar == hlsl::Scalar::kBool) return whole->isZero() ? "false" : "true";
    return llvm::toString(whole->getValue(), 10, hlsl::IsSigned(scalar));
  }
  const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value);
  if (real == nullptr) return "?";
  // The fewest digits that give the number again.
  char digits[32];
  const llvm::APFloat& number = real->getValueAPF();
  return {digits, value.getType()->isDoubleTy()
                      ? std::to_chars(digits, std::end(digits), number.convertToDouble()).ptr
                      : std::to_chars(digits, std::end(digits), number.convertToFloat()).ptr};
}

// Those of a vector or a matrix, row by row.
void ListScalars(const llvm::Constant& value, hlsl::Scalar scalar,
                 std::vector<std::string>& scalars) {
  if (!value.getType()->isVectorTy() && !value.getType()->isArrayTy())
    return scalars.push_back(ScalarText(value, scalar));
  const uint64_t count = value.getType()->isArrayTy()
                             ? value.getType()->getArrayNumElements()
                             : llvm::cast<llvm::FixedVectorType>(value.getType())->getNumElements();
  for (unsigned i = 0; i < count; ++i) {
    if (const llvm::Constant* part = value.getAggregateElement(i))
      ListScalars(*part, scalar, scalars);
  }
}

}  // namespace

Role RoleOf(Symbol& symbol) {
  if (IsTemplateParameter(symbol)) return roles::kTypeParameter;
  const hlsl::Scope* scope = symbol.scope;
  while (scope->kind == hlsl::Scope::Kind::kTemplateArguments) scope = scope->parent;
  const Role callable = scope->record != nullptr ? roles::kMethod : roles::kFunction;
  if (const auto* variable = symbol.As<Variable>()) {
    if (variable->block != nullptr && variable->block->variable == variable) return roles::kBuffer;
    if (variable->storage == Storage::kParameter) return roles::kParameter;
    if (variable->storage == Storage::kField) return roles::kField;
    if (variable->storage == Storage::kConstant) return roles::kEnumerator;
    return variable->is_const && !variable->is_local() ? roles::kConstant : roles::kVariable;
  }
  if (const auto* generic = symbol.As<Template>()) {
    if (generic->form == Template::Form::kFunction) return callable;
    if (generic->form == Template::Form::kVariable) return roles::kConstant;
    return generic->form == Template::Form::kRecord ? roles::kStruct : roles::kType;
  }
  if (const hlsl::UserRecord* record = RecordDeclaredBy(symbol)) {
    return record->type->Is(Type::Kind::kEnum) ? roles::kEnum : roles::kStruct;
  }
  switch (symbol.kind) {
    case Symbol::Kind::kFunction:
    case Symbol::Kind::kBuiltinFunction:
      return callable;
    case Symbol::Kind::kNamespace:
      return roles::kNamespace;
    case Symbol::Kind::kPack:
      return roles::kParameter;
    case Symbol::Kind::kHeap:
      return roles::kVariable;
    default:
      return roles::kType;
  }
}

std::optional<Intrinsic> IntrinsicOf(const Occurrence& occurrence) {
  const Type* object = occurrence.mention != nullptr ? occurrence.mention->object : nullptr;
  const llvm::StringRef word = occurrence.span.text();
  if (object != nullptr && object->Is(Type::Kind::kObject) && hlsl::IsBuiltin(word, object))
    return Intrinsic{word, object};
  if (occurrence.builtin != nullptr) return Intrinsic{hlsl::NameOf(*occurrence.builtin)};
  const auto* named =
      occurrence.symbol != nullptr ? occurrence.symbol->As<hlsl::BuiltinFunction>() : nullptr;
  return named != nullptr ? std::optional(Intrinsic{named->full_name}) : std::nullopt;
}

Role RoleOf(const Occurrence& occurrence) {
  if (occurrence.is_macro) return roles::kMacro;
  if (occurrence.symbol != nullptr) return RoleOf(*occurrence.symbol);
  const std::optional<Intrinsic> intrinsic = IntrinsicOf(occurrence);
  return !intrinsic                     ? roles::kField
         : intrinsic->object != nullptr ? roles::kMethod
                                        : roles::kFunction;
}

std::string Declaration(Analysis& analysis, Symbol& symbol) {
  if (auto* variable = symbol.As<Variable>()) return DeclareVariable(analysis, *variable);
  if (auto* function = symbol.As<Function>()) return DeclareFunction(analysis, *function);
  if (auto* named = symbol.As<hlsl::TypeSymbol>()) return DeclareType(analysis, *named);
  if (const auto* pack = symbol.As<hlsl::Pack>()) return DeclarePack(*pack);
  if (symbol.kind == Symbol::Kind::kTemplate) return WrittenHead(analysis, symbol);
  return (symbol.kind == Symbol::Kind::kNamespace ? "namespace " : "") +
         hlsl::QualifiedName(symbol);
}

std::string Declaration(Analysis& analysis, const hlsl::DirectiveLog::Macro& macro) {
  // One from the command line is in no file.
  const Text text(analysis.program().sources.Measure(macro.range).text.str());
  return "#define " + OnOneLine(text.tokens());
}

std::string Declaration(const hlsl::BuiltinSignature& signature) {
  const auto declare = [](const hlsl::BuiltinParameter& parameter) {
    return WordFor(parameter.passing).str() + parameter.type->ToString();
  };
  return signature.result->ToString() + " " + hlsl::NameOf(signature).str() + "(" +
         llvm::join(llvm::map_range(signature.parameters, declare), ", ") + ")";
}

Span ExtentOf(Analysis& analysis, Symbol& symbol) {
  const hlsl::UserRecord* record = RecordDeclaredBy(symbol);
  return analysis.Measure(record != nullptr ? record->range : symbol.range);
}

Span HomeOf(Analysis& analysis, const Occurrence& name) {
  return name.macro != nullptr ? analysis.WordAt(name.macro->range.begin) : name.home;
}

Span BoundsOf(Analysis& analysis, const Occurrence& name) {
  if (!name.home || !IsLocal(*name.symbol)) return {};
  Span bounds = name.home;
  for (const hlsl::Transcript::Declaration& declaration : analysis.transcript().declarations) {
    Symbol& symbol = *declaration.symbol;
    if (symbol.As<Function>() == nullptr && symbol.As<Template>() == nullptr) continue;
    if (const Span whole = ExtentOf(analysis, symbol); whole.Contains(bounds)) bounds = whole;
  }
  // One that a macro declares may be used wherever that is.
  return bounds != name.home ? bounds : Span();
}

std::string CommentOn(const Span& name, const Span& declaration) {
  if (!name) return "";
  const Text& text = name.file->text;
  const auto is_comment = [](const RawToken& token) {
    return token.kind == RawToken::Kind::kComment;
  };
  unsigned line = text.LineOf(declaration.Contains(name) ? declaration.begin : name.begin);
  // Attributes may have lines of their own.
  const auto has_only_attributes = [](llvm::StringRef it) {
    return it.starts_with("[") && it.ends_with("]");
  };
  while (line > 0 &&
         has_only_attributes(text.Slice(text.LineStart(line - 1), text.LineEnd(line - 1)).trim()))
    --line;

  std::vector<std::string> parts;
  for (const RawToken& token : llvm::reverse(text.TokensBefore(text.LineStart(line)))) {
    if (!is_comment(token) || !token.starts_line || text.LineOf(token.end()) + 1 < line) break;
    parts.push_back(TextOfComment(token.text));
    line = text.LineOf(token.offset);
  }
  const llvm::ArrayRef<RawToken> through_line =
      text.TokensBefore(text.LineEnd(text.LineOf(name.begin)));
  if (parts.empty() && !through_line.empty() && is_comment(through_line.back())) {
    parts.push_back(TextOfComment(through_line.back().text));
  }
  return llvm::StringRef(llvm::join(llvm::reverse(parts), "\n")).trim().str();
}

std::string ValueText(const llvm::Constant& value, const Type& type) {
  std::vector<std::string> parts;
  if (type.IsNumeric() || type.Is(Type::Kind::kEnum)) {
    ListScalars(value, type.scalar, parts);
    return parts.size() == 1 ? parts.front()
                             : type.ToString() + "(" + llvm::join(parts, ", ") + ")";
  }
  if (!type.Is(Type::Kind::kArray) && !type.Is(Type::Kind::kStruct)) return "?";
  const bool is_array = type.Is(Type::Kind::kArray);
  const llvm::SmallVector<const Type*, 8> members =
      is_array ? llvm::SmallVector<const Type*, 8>() : hlsl::MemberTypes(*type.record);
  constexpr size_t kEnough = 200;
  std::string text;
  for (unsigned i = 0; i < (is_array ? type.count : members.size()); ++i) {
    const llvm::Constant* part = value.getAggregateElement(i);
    if (part == nullptr || text.size() > kEnough) return "{" + text + ", ...}";
    text += (i == 0 ? "" : ", ") + ValueText(*part, is_array ? *type.element : *members[i]);
  }
  return "{" + text + "}";
}

}  // namespace weft::lsp
