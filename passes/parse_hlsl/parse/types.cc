// Names, and the types that they and their qualifiers spell.

#include "passes/parse_hlsl/sema/types.h"

#include <array>
#include "llvm/ADT/StringExtras.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/instances.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/packs.h"
#include "passes/parse_hlsl/sema/patterns.h"

namespace weft::hlsl {
namespace {

bool AtDoubleBracket(Parser& p, TokenIndex ahead = 0) {
  return p.At(Tok::kLeftSquare, ahead) && p.At(Tok::kLeftSquare, ahead + 1);
}

void ParseQualifiers(Parser& p, Specifiers& specifiers) {
  while (true) {
    if (AtQualifier(p)) {
      const Token& word = p.Take();
      AddQualifier(specifiers, *word.name, word.position);
      specifiers.is_constexpr |= p.Has(kHlsl202y) && word.name->text == "constexpr";
    } else if (AtDoubleBracket(p)) {
      ParseAttributes(p, specifiers.annotations);
    } else {
      return;
    }
  }
}

bool NeedsArguments(const BuiltinTemplate& generic) {
  return generic.object != nullptr && generic.object->element() == ObjectKind::Element::kAny;
}

// The members of what has none, or of what is not known yet.
void SkipMembers(Parser& p) {
  while (p.Accept(Tok::kColonColon)) {
    const bool is_template = p.Accept(Tok::kTemplate);
    p.ExpectName("a member's name");
    if (is_template && p.At(Tok::kLess)) ParseTemplateArguments(p);
  }
}

const Type* ParseDecltype(Parser& p) {
  p.Take();
  const llvm::SaveAndRestore unevaluated(p.sema.is_unevaluated, true);
  if (!p.sema.in_pattern) return DeclaredTypeOf(p.sema, ParseParenthesized(p));
  p.SkipBalanced();
  return NewPattern(p.sema, Pattern::Kind::kOpaque);
}

// The type at the cursor, or null with the cursor unmoved.
const Type* ParseTypeName(Parser& p, const Specifiers& specifiers) {
  if (p.At(Tok::kStruct) || p.At(Tok::kClass) || p.At(Tok::kInterface)) {
    return ParseRecord(p, specifiers.annotations);
  }
  if (p.At(Tok::kEnum)) return ParseEnum(p);
  if (p.At(Tok::kLeftParen, 1) && (p.AtWord("__decltype") || p.AtWord("decltype"))) {
    return ParseDecltype(p);
  }
  const TokenIndex start = p.index;
  const bool is_promised = p.Accept(Tok::kTypename);
  // A name with template arguments in it is parsed again if it is no type. Nested ones would take
  // exponential time if that were not remembered.
  if ((p.At(Tok::kIdentifier) || p.At(Tok::kColonColon)) &&
      !p.not_types.contains({start, p.sema.scope})) {
    const Resolved resolved = ParseName(p);
    if (resolved.type != nullptr) return resolved.type;
    if (is_promised) {
      ReportUnknown(p.sema, resolved, "type");
      return p.sema.types.Error();
    }
    if (p.index > start + 3) p.not_types.insert({start, p.sema.scope});
  }
  p.index = start;
  return specifiers.is_unsigned ? p.sema.types.Get(Scalar::kUint) : nullptr;
}

// The tokens from `start` to the cursor as DXC prints a type, less the spaces after commas.
const Name* SpellingOf(Parser& p, TokenIndex start, const Specifiers& resource) {
  llvm::ArrayRef<Token> tokens = llvm::ArrayRef(p.tokens()).slice(start, p.index - start);
  if (tokens.size() == 3 && tokens[1].kind == Tok::kLess) tokens = tokens.take_front();
  const Type* element = resource.type->element;
  std::string text = (resource.modifiers & kCoherent) != 0 ? "globallycoherent" : "";
  for (const Token& token : tokens) {
    llvm::StringRef word = token.name != nullptr ? token.name->text : Spelling(token.kind);
    const char last = text.empty() ? ' ' : text.back();
    if (token.kind == Tok::kGreater
            ? last == '>'
            : llvm::isAlnum(last) && (token.name != nullptr || token.kind == Tok::kLeftSquare)) {
      text += ' ';
    }
    // A struct that is named without its namespace gets it.
    if (last == '<' && element != nullptr && element->Is(Type::Kind::kStruct) &&
        llvm::StringRef(element->record->name).rsplit("::").second == word) {
      word = element->record->name;
    }
    text += word;
  }
  return p.sema.program.names.Get(text);
}

// Goes on only if a declarator follows the unknown name.
void ReportMissingType(Parser& p) {
  if (!p.At(Tok::kIdentifier) && !p.At(Tok::kColonColon)) return p.Expected("a type");
  const Resolved resolved = ParseName(p);
  if (resolved.type == nullptr) ReportUnknown(p.sema, resolved, "type");
  if (!p.At(Tok::kIdentifier)) p.Lose();
}

}  // namespace

void ParseTypeArguments(Parser& p, Resolved& resolved) {
  Sema& sema = p.sema;
  if (const auto* named = resolved.As<TypeSymbol>()) {
    resolved.type = named->type;
    if (sema.in_pattern && IsDependent(named->type) && p.At(Tok::kLess)) {
      TemplateArguments parts = {{named->type}};
      llvm::append_range(parts, ParseTemplateArguments(p));
      resolved.type = NewPattern(sema, Pattern::Kind::kApplied, nullptr, std::move(parts));
    }
    return;
  }
  if (!NamesType(resolved.symbols)) return;
  const auto* generic = resolved.As<Template>();
  TemplateArguments arguments;
  if (p.At(Tok::kLess)) {
    arguments = ParseTemplateArguments(p, /*completes=*/generic == nullptr);
  } else if (generic != nullptr) {
    resolved.type = EnclosingInstance(sema, *generic);
    if (resolved.type != nullptr) return;
    if (p.At(Tok::kComma) || p.At(Tok::kGreater)) {
      resolved.type = generic->as_argument;
      return;
    }
  } else if (auto* builtin = resolved.As<BuiltinTemplate>();
             (p.At(Tok::kComma) || p.At(Tok::kGreater)) && NeedsArguments(*builtin)) {
    resolved.type = AsArgument(sema, *builtin);
    return;
  }
  resolved.type = p.is_lost() ? sema.types.Error()
                              : ApplyTemplate(sema, *resolved.symbols.front(), arguments,
                                              {resolved.position, p.Here(), p.Peek().row_major});
}

// Every way out gives `resolved`, so that it is not copied.
Resolved ParseName(Parser& p) {
  Resolved resolved;
  if (p.Accept(Tok::kColonColon)) resolved.qualifier = p.sema.symbols.global_scope();
  while (true) {
    if (resolved.qualifier != nullptr) p.Accept(Tok::kTemplate);
    resolved.position = p.Here();
    resolved.name = ParseUnqualifiedName(p, "a name");
    if (resolved.name == nullptr) {
      resolved = {.type = p.sema.types.Error()};
      return resolved;
    }
    resolved.symbols = LookUp(p.sema, resolved.qualifier, resolved.name);
    Transcribe(p.sema, resolved);
    if (const auto* pack = resolved.As<Pack>()) {
      resolved.symbols =
          p.sema.program.arena.Copy(std::array{ElementOf(p.sema, *pack, resolved.position)});
    }
    ParseTypeArguments(p, resolved);
    if (!p.At(Tok::kColonColon)) return resolved;

    Scope* members = MembersOf(p.sema, resolved);
    if (members == nullptr) break;
    p.Take();
    resolved = {.qualifier = members};
  }
  if (resolved.type == nullptr) return resolved;
  const Type* member = MemberOfScopeless(p.sema, resolved);
  SkipMembers(p);
  resolved = {.type = member};
  return resolved;
}

bool AtQualifier(Parser& p) {
  const Token& token = p.Peek();
  if (token.kind != Tok::kIdentifier || token.name->qualifier == Qualifier::kNone) return false;
  if (token.name->qualifier == Qualifier::kConst || token.name->qualifier == Qualifier::kUnsigned) {
    return true;
  }
  const Tok next = p.Peek(1).kind;
  const bool word_follows = next == Tok::kIdentifier || next >= Tok::kBreak ||
                            next == Tok::kColonColon || AtDoubleBracket(p, 1);
  if (!word_follows) return false;
  if (!NamesType(LookUp(p.sema, nullptr, token.name))) return true;
  // `payload` is a type of the user's, so it qualifies only if another type follows.
  return next == Tok::kIdentifier && p.At(Tok::kIdentifier, 2);
}

Specifiers ParseSpecifiers(Parser& p, AnnotationList annotations) {
  Specifiers specifiers = {.annotations = std::move(annotations), .begin = p.Here()};
  ParseAttributes(p, specifiers.annotations);
  ParseQualifiers(p, specifiers);
  ParseAttributes(p, specifiers.annotations);
  ParseQualifiers(p, specifiers);
  specifiers.position = p.Here();
  specifiers.row_major_by_default = p.Peek().row_major;
  const TokenIndex start = p.index;
  specifiers.type = ParseTypeName(p, specifiers);
  if (specifiers.type == nullptr) {
    specifiers.type = p.sema.types.Error();
    ReportMissingType(p);
  } else if (specifiers.type->IsObject(ObjectKind::Class::kConstantBuffer) ||
             (p.sema.program.options.reflect && specifiers.type->IsResource())) {
    specifiers.spelling = SpellingOf(p, start, specifiers);
  }
  if (!IsInInstance(p.sema.scope) && !p.At(Tok::kLeftSquare, 1)) {
    DiagnoseDeclaredType(p.sema.diagnoser, specifiers.type, specifiers.position);
  }
  // On the line after a struct, they begin the next declaration, and a semicolon is missing.
  if (!p.After(Tok::kRightBrace) || p.At(Tok::kSemicolon) || !p.BeginsLine()) {
    ParseQualifiers(p, specifiers);
  }
  specifiers.type = QualifiedType(p.sema, specifiers);
  return specifiers;
}

const Type* ParseType(Parser& p) { return ParseArrayBounds(p, ParseSpecifiers(p).type); }

const Type* TryParseType(Parser& p) {
  const TokenIndex start = p.index;
  Specifiers specifiers;
  if (AtQualifier(p)) ParseQualifiers(p, specifiers);
  specifiers.type = ParseTypeName(p, specifiers);
  if (specifiers.type == nullptr) {
    p.index = start;
    return nullptr;
  }
  if (AtQualifier(p)) ParseQualifiers(p, specifiers);
  return ParseArrayBounds(p, QualifiedPattern(p.sema, specifiers));
}

const Type* ParseArrayBounds(Parser& p, const Type* element) {
  const Position at = p.Here();
  llvm::SmallVector<TemplateArgument, 2> bounds;
  while (p.At(Tok::kLeftSquare) && !AtDoubleBracket(p)) {
    p.Take();
    const llvm::SaveAndRestore angles(p.in_angles, false);
    const std::optional<TemplateArgument> dependent = TryParseDependentValue(p, Tok::kRightSquare);
    Expr* length = p.At(Tok::kRightSquare) ? nullptr : ParseAssignment(p);
    bounds.push_back(dependent.value_or(ArrayBound(p.sema, length)));
    p.Expect(Tok::kRightSquare, "after the array's length");
  }
  return bounds.empty() ? element : ArrayOf(p.sema, element, bounds, at);
}

}  // namespace weft::hlsl
