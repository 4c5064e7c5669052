// Names, and the types that they and their qualifiers spell.

#include "passes/parse_hlsl/check/conversions.h"
#include "passes/parse_hlsl/parse/parser.h"
#include "pipeline/ir/attributes.h"

namespace weft::hlsl {
namespace {

uint8_t ModifierOf(Qualifier qualifier) {
  constexpr uint8_t kModifiers[] = {kConst, kRowMajor, kColumnMajor, kSnorm, kUnorm, kCoherent};
  if (qualifier < Qualifier::kConst || qualifier > Qualifier::kCoherent) return 0;
  return kModifiers[static_cast<int>(qualifier) - static_cast<int>(Qualifier::kConst)];
}

// HLSL has no references, but DXC's `decltype` gives them, and libraries of traits count on it.
const Type* DeclaredTypeOf(TypeTable& types, const Expr& value) {
  if (value.Is(Expr::Kind::kIndex) && value.category != Expr::Category::kValue) {
    const bool is_const = value.category == Expr::Category::kReadOnly;
    return types.WithModifiers(value.type->plain, kReference | (is_const ? kConst : 0));
  }
  const bool is_const = value.Is(Expr::Kind::kVariable) && IsConst(value.variable->type);
  return types.WithModifiers(value.type->plain, is_const ? kConst : 0);
}

bool NamesType(Symbol* symbol) {
  const auto* generic = symbol->As<Template>();
  return symbol->kind == Symbol::Kind::kType || symbol->kind == Symbol::Kind::kBuiltinTemplate ||
         (generic != nullptr &&
          (generic->form == Template::Form::kRecord || generic->form == Template::Form::kAlias));
}

}  // namespace

bool Parser::AtQualifier() {
  const Token& token = Peek();
  if (token.kind != Tok::kIdentifier || token.name->qualifier == Qualifier::kNone) return false;
  if (token.name->qualifier == Qualifier::kConst || token.name->qualifier == Qualifier::kUnsigned) {
    return true;
  }
  const Token& next = Peek(1);
  const bool word_follows = next.kind == Tok::kIdentifier || next.kind >= Tok::kBreak ||
                            next.kind == Tok::kColonColon ||
                            (next.kind == Tok::kLeftSquare && At(Tok::kLeftSquare, 2));
  if (!word_follows) return false;
  const llvm::ArrayRef<Symbol*> found = symbols_.Find(scope_, token.name);
  if (found.empty() || !NamesType(found.front())) return true;
  // `payload` is a type of the user's, so it qualifies only if another type follows.
  return next.kind == Tok::kIdentifier && At(Tok::kIdentifier, 2);
}

void Parser::ParseQualifiers(Specifiers& specifiers) {
  while (AtQualifier() || (At(Tok::kLeftSquare) && At(Tok::kLeftSquare, 1))) {
    if (At(Tok::kLeftSquare)) {
      ParseAttributes(specifiers.annotations);
      continue;
    }
    const Token& token = Take();
    const Qualifier qualifier = token.name->qualifier;
    specifiers.modifiers |= ModifierOf(qualifier);
    specifiers.is_static |= qualifier == Qualifier::kStatic;
    specifiers.is_groupshared |= qualifier == Qualifier::kGroupshared;
    specifiers.is_unsigned |= qualifier == Qualifier::kUnsigned;
    specifiers.is_in |= qualifier == Qualifier::kIn || qualifier == Qualifier::kInOut;
    specifiers.is_out |= qualifier == Qualifier::kOut || qualifier == Qualifier::kInOut;
    if (qualifier == Qualifier::kRecorded) {
      specifiers.annotations.push_back(
          {FindWrittenAttribute(token.name->text)->id, token.position});
    }
  }
}

// Gives the resolved name its type, if it has one, parsing the template arguments.
void Parser::ResolveType(Resolved& resolved) {
  if (resolved.symbols.empty() || !NamesType(resolved.symbols.front())) return;
  Symbol* symbol = resolved.symbols.front();
  if (const auto* named = symbol->As<TypeSymbol>()) {
    resolved.type = named->type;
    if (in_pattern_ && IsDependent(named->type) && At(Tok::kLess)) {
      TemplateArguments parts = {{named->type}};
      llvm::append_range(parts, ParseTemplateArguments());
      resolved.type = NewPattern(Pattern::Kind::kApplied, nullptr, std::move(parts));
    }
    return;
  }
  Template* generic = symbol->As<Template>();
  if (generic != nullptr && !At(Tok::kLess)) {
    // Inside a template, its bare name is the instance.
    for (const Scope* scope = scope_; scope != nullptr; scope = scope->parent) {
      if (scope->record != nullptr && scope->record->origin == generic) {
        resolved.type = scope->record->type;
        return;
      }
    }
    if (At(Tok::kComma) || At(Tok::kGreater)) {
      resolved.type = generic->as_argument;
      return;
    }
  }
  TemplateArguments arguments;
  if (At(Tok::kLess)) arguments = ParseTemplateArguments(/*completes=*/generic == nullptr);
  const auto any = [&](Type::Kind kind) {
    return llvm::any_of(arguments, [&](const TemplateArgument& a) { return a.type->Is(kind); });
  };
  if (is_lost_ || any(Type::Kind::kError)) {
    resolved.type = types_.Error();
  } else if (any(Type::Kind::kDependent) &&
             (generic == nullptr || generic->form == Template::Form::kRecord)) {
    resolved.type = NewPattern(Pattern::Kind::kInstance, symbol, arguments);
  } else if (generic == nullptr) {
    resolved.type = Apply(*symbol->As<BuiltinTemplate>(), arguments, resolved.position);
  } else {
    Symbol* instance = Instantiate(*generic, arguments, resolved.position);
    resolved.type = instance != nullptr ? instance->As<TypeSymbol>()->type : types_.Error();
  }
}

Parser::Resolved Parser::ParseName() {
  Resolved resolved;
  if (Accept(Tok::kColonColon)) resolved.qualifier = symbols_.global_scope();
  while (true) {
    if (resolved.qualifier != nullptr) Accept(Tok::kTemplate);
    resolved.position = Here();
    resolved.name = At(Tok::kOperator) ? ParseOperatorName() : ExpectName("a name");
    if (resolved.name == nullptr) return {.type = types_.Error()};
    const llvm::ArrayRef<Symbol*> found = LookUp(resolved.qualifier, resolved.name);
    resolved.symbols.assign(found.begin(), found.end());
    ResolveType(resolved);
    if (!At(Tok::kColonColon) || resolved.symbols.empty()) return resolved;

    Scope* members = nullptr;
    if (const auto* space = resolved.symbols.front()->As<Namespace>()) members = space->members;
    if (resolved.type != nullptr) {
      CompleteType(resolved.type, resolved.position);
      if (const UserRecord* record = AsUserRecord(resolved.type)) members = record->members;
    }
    if (members == nullptr) break;
    Take();
    resolved = {.qualifier = members};
  }
  if (resolved.type == nullptr) return resolved;
  // A member of what has none, or of what is not known yet.
  const bool is_dependent = IsDependent(resolved.type);
  if (!is_dependent && !resolved.type->Is(Type::Kind::kError)) {
    reporter_.Error(resolved.position, "'" + resolved.type->ToString() + "' has no members");
  }
  while (Accept(Tok::kColonColon)) {
    const bool is_template = Accept(Tok::kTemplate);
    ExpectName("a member's name");
    if (is_template && At(Tok::kLess)) ParseTemplateArguments();
  }
  return {.type = is_dependent ? NewPattern(Pattern::Kind::kOpaque) : types_.Error()};
}

void Parser::ReportUnknown(const Resolved& resolved, llvm::StringRef what) {
  const bool is_member = resolved.qualifier != nullptr && !resolved.qualifier->prefix.empty();
  const std::string name =
      (is_member ? resolved.qualifier->prefix : "") + resolved.name->text.str();
  if (!resolved.symbols.empty()) {
    reporter_.Error(resolved.position, "'" + name + "' is not a " + what);
    return;
  }
  reporter_.Error(resolved.position,
                  "unknown " + what + " '" + name + "'" +
                      symbols_.ExplainMissing(is_member ? resolved.qualifier : scope_,
                                              resolved.name, is_member));
}

// The type at the cursor, or null with the cursor unmoved.
const Type* Parser::ParseTypeName(Specifiers& specifiers) {
  if (At(Tok::kStruct) || At(Tok::kClass) || At(Tok::kInterface)) {
    return ParseRecord(specifiers.annotations);
  }
  if (At(Tok::kEnum)) return ParseEnum();
  const TokenIndex start = index_;
  const Type* type = nullptr;
  if ((AtWord("__decltype") || AtWord("decltype")) && At(Tok::kLeftParen, 1)) {
    Take();
    const llvm::SaveAndRestore unevaluated(is_unevaluated_, true);
    if (!in_pattern_) return DeclaredTypeOf(types_, *checker_.Settle(ParseParenthesized()));
    SkipBalanced();
    return NewPattern(Pattern::Kind::kOpaque);
  }
  const bool is_promised = Accept(Tok::kTypename);
  // A name with template arguments in it is parsed again if it is no type. Nested ones would take
  // exponential time if that were not remembered.
  if ((At(Tok::kIdentifier) || At(Tok::kColonColon)) && !not_types_.contains({start, scope_})) {
    const Resolved resolved = ParseName();
    type = resolved.type;
    if (type == nullptr && is_promised) {
      ReportUnknown(resolved, "type");
      type = types_.Error();
    }
    if (type == nullptr && index_ > start + 3) not_types_.insert({start, scope_});
  }
  if (type != nullptr) return type;
  index_ = start;
  return specifiers.is_unsigned ? types_.Get(Scalar::kUint) : nullptr;
}

const Type* Parser::Finish(const Specifiers& specifiers) {
  const Type* type = specifiers.type;
  if (IsDependent(type)) return type;
  if (specifiers.is_unsigned && type->IsNumeric() && IsInteger(type->scalar) &&
      IsSigned(type->scalar)) {
    type = types_.WithScalar(type, static_cast<Scalar>(static_cast<int>(type->scalar) + 1));
  }
  return types_.WithModifiers(type, specifiers.modifiers);
}

Parser::Specifiers Parser::ParseSpecifiers(AnnotationList annotations) {
  Specifiers specifiers = {.annotations = std::move(annotations)};
  ParseAttributes(specifiers.annotations);
  ParseQualifiers(specifiers);
  ParseAttributes(specifiers.annotations);
  ParseQualifiers(specifiers);
  specifiers.position = Here();
  specifiers.row_major_by_default = Peek().row_major;
  specifiers.type = ParseTypeName(specifiers);
  if (specifiers.type == nullptr) {
    specifiers.type = types_.Error();
    if (At(Tok::kIdentifier) || At(Tok::kColonColon)) {
      const Resolved resolved = ParseName();
      if (resolved.type == nullptr) ReportUnknown(resolved, "type");
      is_lost_ |= !At(Tok::kIdentifier);
    } else {
      Expected("a type");
    }
  }
  ParseQualifiers(specifiers);
  specifiers.type = Finish(specifiers);
  return specifiers;
}

// A type without a name after it, as in a cast; or null with the cursor unmoved. An instance of a
// template may still be incomplete.
const Type* Parser::TryParseType() {
  const TokenIndex start = index_;
  Specifiers specifiers;
  if (AtQualifier()) ParseQualifiers(specifiers);
  specifiers.type = ParseTypeName(specifiers);
  if (specifiers.type == nullptr) {
    index_ = start;
    return nullptr;
  }
  if (AtQualifier()) ParseQualifiers(specifiers);
  if (IsDependent(specifiers.type) && (specifiers.modifiers & kConst) != 0) {
    specifiers.type = NewPattern(Pattern::Kind::kConst, nullptr, {{specifiers.type}});
  }
  return ParseArrayBounds(Finish(specifiers));
}

const Type* Parser::ParseType() { return ParseArrayBounds(ParseSpecifiers().type); }

const Type* Parser::ParseArrayBounds(const Type* element) {
  const Position at = Here();
  llvm::SmallVector<TemplateArgument, 2> bounds;
  while (At(Tok::kLeftSquare) && !At(Tok::kLeftSquare, 1)) {
    Take();
    std::optional<TemplateArgument> bound = TryParseDependentValue(Tok::kRightSquare);
    if (!bound) bound = {types_.Get(Scalar::kUint), true, 0};
    if (!At(Tok::kRightSquare)) {
      const llvm::SaveAndRestore angles(in_angles_, false);
      Expr* length = ParseAssignment();
      bound->value = checker_.ConstantInteger(length, "an array's length").value_or(1);
      if (bound->value < 1 || bound->value > UINT32_MAX) {
        reporter_.Error(length->position,
                        "an array cannot have " + llvm::Twine(bound->value) + " elements");
        bound->value = 1;
      }
    }
    Expect(Tok::kRightSquare, "after the array's length");
    bounds.push_back(*bound);
  }
  if (bounds.empty() || element->Is(Type::Kind::kError)) return element;
  size_t dimensions = bounds.size();
  for (const Type* inner = element; inner->Is(Type::Kind::kArray); inner = inner->element)
    ++dimensions;
  if (dimensions > kMaxArrayDimensions) {
    reporter_.Error(
        at, "an array has more dimensions than the limit of " + llvm::Twine(kMaxArrayDimensions));
    return types_.Error();
  }
  for (const TemplateArgument& bound : llvm::reverse(bounds)) {
    if (IsDependent(element) || IsDependent(bound.type)) {
      element = NewPattern(Pattern::Kind::kArray, nullptr, {{element}, bound});
    } else if (element->Is(Type::Kind::kVoid) || element->Is(Type::Kind::kString) ||
               (QualifiersOf(element) & kReference) != 0 ||
               (element->Is(Type::Kind::kArray) && element->count == 0)) {
      reporter_.Error(at, "there are no arrays of '" + element->ToString() + "'");
      return types_.Error();
    } else {
      element = types_.Array(element, bound.value);
    }
  }
  return element;
}

// Gives a matrix that names no orientation the one in force.
const Type* Parser::Orient(const Type* type, bool row_major) {
  const Type* inner = type->Innermost();
  if (!inner->Is(Type::Kind::kMatrix) || (inner->modifiers & (kRowMajor | kColumnMajor)) != 0) {
    return type;
  }
  return types_.WithModifiers(type, row_major ? kRowMajor : kColumnMajor);
}

// Whether there can be values of the type; reports why not.
bool Parser::RequireValueType(const Type* type, Position at) {
  CompleteType(type, at);
  const Type* inner = type->Innermost();
  if (inner->Is(Type::Kind::kError)) return false;
  if (IsDependent(inner)) {
    reporter_.Error(at, "'auto' needs a variable with an initializer, or a function with a body");
    return false;
  }
  if (inner->Is(Type::Kind::kVoid) ||
      (inner->Is(Type::Kind::kStruct) && !inner->record->is_complete)) {
    reporter_.Error(at, "'" + inner->ToString() + "' is an incomplete type");
    return false;
  }
  if (LeafCount(type) > kMaxScalarsInType) {
    reporter_.Error(at, "'" + type->ToString() + "' is larger than the limit of " +
                            llvm::Twine(kMaxScalarsInType) + " scalars");
    return false;
  }
  return true;
}

}  // namespace weft::hlsl
