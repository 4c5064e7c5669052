// The declarations that may stand in any scope, and variables.

#include "passes/parse_hlsl/parse/parser.h"
#include "passes/parse_hlsl/sema/names.h"
#include "passes/parse_hlsl/sema/nodes.h"
#include "passes/parse_hlsl/sema/patterns.h"
#include "passes/parse_hlsl/sema/records.h"
#include "passes/parse_hlsl/sema/statements.h"
#include "passes/parse_hlsl/sema/types.h"
#include "passes/parse_hlsl/sema/variables.h"

namespace weft::hlsl {
namespace {

// The effect framework's techniques and states, and Direct3D's subobjects. They are no part of a
// SPIR-V module, and DXC skips them too.
constexpr llvm::StringLiteral kEffectWords[] = {
    "technique",       "technique10",      "technique11",      "BlendState",   "DepthStencilState",
    "RasterizerState", "DepthStencilView", "RenderTargetView", "VertexShader", "PixelShader",
    "GeometryShader",  "HullShader",       "DomainShader",     "ComputeShader"};
constexpr llvm::StringLiteral kSubobjects[] = {
    "GlobalRootSignature",       "LocalRootSignature",     "SubobjectToExportsAssociation",
    "StateObjectConfig",         "RaytracingShaderConfig", "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1", "TriangleHitGroup",       "ProceduralPrimitiveHitGroup"};

bool AtPipelineDescription(Parser& p) {
  if (p.sema.scope->record != nullptr || !p.At(Tok::kIdentifier)) return false;
  const Name* word = p.Peek().name;
  return word->text.size() >= kEffectWords[0].size() &&  // the shortest
         (llvm::is_contained(kEffectWords, word->text) ||
          llvm::is_contained(kSubobjects, word->text)) &&
         LookUp(p.sema, nullptr, word).empty();
}

// Takes a keyword that may begin a declaration only in a namespace.
bool TakeNamespaceKeyword(Parser& p) {
  const Token& keyword = p.Take();
  if (p.sema.block != nullptr) {
    DiagnoseRemoved(p.sema.diagnoser, keyword.position,
                    Spelling(keyword.kind) + " inside a constant buffer");
  }
  if (p.sema.scope->kind == Scope::Kind::kNamespace) return true;
  p.Lose(keyword.position, "a " + Spelling(keyword.kind) + " cannot stand here");
  return false;
}

void ParseNamespaceAlias(Parser& p, const Token& name) {
  auto* target = ParseName(p).As<Namespace>();
  if (target == nullptr) return p.Lose(name.position, "this is an alias of no namespace");
  AliasNamespace(p.sema, name.name, *target);
  p.Expect(Tok::kSemicolon);
}

void ParseNamespace(Parser& p) {
  const Nesting nesting = p.NestType();
  const Position begin = p.Here();
  if (!TakeNamespaceKeyword(p)) return;
  const llvm::SaveAndRestore outer(p.sema.scope);
  llvm::SmallVector<Namespace*, 2> opened;
  // The members of an unnamed namespace are simply those of the one around it.
  while (p.At(Tok::kIdentifier)) {
    const Token& name = p.Take();
    if (p.Accept(Tok::kEqual)) return ParseNamespaceAlias(p, name);
    opened.push_back(&OpenNamespace(p.sema, name.name, name.position));
    TranscribeRedeclaration(p.sema, name.name, name.position);
    p.sema.scope = opened.back()->members;
    if (!p.Accept(Tok::kColonColon)) break;
    p.sema.reporter.Extension(p.Here(), "two namespaces in one definition");
  }
  if (!p.Expect(Tok::kLeftBrace, "after the namespace's name")) return;
  ParseDeclarations(p, Tok::kRightBrace);
  p.Expect(Tok::kRightBrace, "at the end of the namespace");
  for (Namespace* space : opened) {
    p.sema.journal.Change(*space);
    if (space->range.begin == Position::kNone) space->range = p.Since(begin);
  }
}

// `using namespace A` or `using A::name`, after the `using`.
void ParseUsed(Parser& p) {
  const bool is_directive = p.Accept(Tok::kNamespace);
  const TokenIndex start = p.index;
  p.Accept(Tok::kTypename);
  // Only the last part of the name may be a template, and here it takes no arguments.
  Resolved resolved;
  p.sema.reporter.Attempt([&] { resolved = ParseName(p); });
  const auto* space = resolved.As<Namespace>();
  if (p.SetLost(false) || resolved.symbols.empty() || (is_directive && space == nullptr)) {
    p.index = start;
    return p.Expected(is_directive ? "the name of a namespace" : "a declared name");
  }
  if (is_directive) return UseNamespace(p.sema, *space);
  UseDeclaration(p.sema, resolved);
}

void ParseUsing(Parser& p) {
  const Position begin = p.Take().position;
  if (p.At(Tok::kIdentifier) && (p.At(Tok::kEqual, 1) || p.At(Tok::kLeftSquare, 1))) {
    const Token& name = p.Take();
    TypeSymbol& alias = DeclareType(p.sema, name.name, name.position, ParseAliased(p));
    alias.range = p.Since(begin);
  } else {
    ParseUsed(p);
  }
  p.Expect(Tok::kSemicolon, "after 'using'");
}

void ParseTypedef(Parser& p) {
  if (p.sema.scope->record != nullptr) {
    p.sema.reporter.Extension(p.Here(), "'typedef' in a struct; it accepts 'using'");
  }
  const Position begin = p.Take().position;
  Specifiers specifiers = ParseSpecifiers(p);
  do {
    const Position at = p.Here();
    const Name* name = p.ExpectName("a name for the type");
    const Type* type = ParseArrayBounds(p, AliasedType(p.sema, specifiers));
    ParseAttributes(p, specifiers.annotations);
    AnnotateAlias(p.sema, type, specifiers.annotations);
    DeclareType(p.sema, name, at, type).range = p.Since(begin);
  } while (p.Accept(Tok::kComma));
  p.Expect(Tok::kSemicolon, "after 'typedef'");
}

void ParseStaticAssert(Parser& p) {
  const Position at = p.Take().position;
  const llvm::SmallVector<Expr*, 4> arguments = ParseArguments(p);
  p.Expect(Tok::kSemicolon, "after the assertion");
  CheckStaticAssert(p.sema, arguments, at);
}

void ParseBufferBlock(Parser& p, AnnotationList annotations) {
  const Nesting nesting = p.NestType();
  const Token& keyword = p.Peek();
  if (!TakeNamespaceKeyword(p)) return;
  const Position at = p.Here();
  const Name* name = p.ExpectName("the buffer's name");
  ParseSemantics(p, annotations);
  if (!p.Expect(Tok::kLeftBrace, "after the buffer's name")) return;
  Variable& buffer =
      DefineBufferBlock(p.sema, {name, at}, keyword.kind == Tok::kTbuffer, annotations, [&] {
        ParseDeclarations(p, Tok::kRightBrace);
        p.Expect(Tok::kRightBrace, "at the end of the buffer");
      });
  buffer.range = p.Since(keyword.position);
}

// After a field's colon a lone name is a semantic, whatever else has that name.
std::optional<int64_t> ParseBitWidth(Parser& p, bool has_name) {
  if (p.sema.scope->record == nullptr || !p.At(Tok::kColon)) return std::nullopt;
  if (has_name && p.At(Tok::kIdentifier, 1) && !p.At(Tok::kColonColon, 2)) {
    const auto* constant = FirstAs<Variable>(LookUp(p.sema, nullptr, p.Peek(1).name));
    if (constant == nullptr || !constant->is_const) return std::nullopt;
    if (p.At(Tok::kSemicolon, 2) || p.At(Tok::kComma, 2) || p.At(Tok::kColon, 2)) {
      if (constant->type->Is(Type::Kind::kScalar) && IsInteger(constant->type->scalar)) {
        const llvm::StringRef name = p.Peek(1).name->text;
        p.sema.reporter.Warning(
            p.Peek(1).position, "semantic-identifier-collision",
            "'" + name + "' is a semantic here; for a bit-field's width, write '(" + name + ")'");
      }
      return std::nullopt;
    }
  }
  p.Take();
  return ConstantInteger(p.sema, ParseBinary(p), "a bit-field's width");
}

// Whether a struct or an enum has just ended, and what follows is no declarator.
bool LacksSemicolonAfterRecord(Parser& p) {
  if (!p.After(Tok::kRightBrace)) return false;
  if (!p.At(Tok::kIdentifier)) return !p.At(Tok::kOperator) && !p.At(Tok::kColon);
  return p.At(Tok::kIdentifier, 1) ||
         (p.At(Tok::kLess, 1) && NamesType(LookUp(p.sema, nullptr, p.Peek().name)));
}

// Variables or a function.
void ParseTypedDeclaration(Parser& p, AnnotationList annotations, Stmts* locals) {
  const Specifiers specifiers = ParseSpecifiers(p, std::move(annotations));
  if (p.At(Tok::kSemicolon) && specifiers.type->IsNumeric()) {
    p.sema.reporter.Warning(specifiers.position, "missing-declarations", "this declares nothing");
  }
  if (p.Accept(Tok::kSemicolon)) return AddIfAnonymous(p.sema, specifiers.type);
  if (LacksSemicolonAfterRecord(p)) return p.MissSemicolon("after the type's definition");
  do {
    const Declarator declarator = ParseDeclarator(p);
    if (p.At(Tok::kLeftParen)) return ParseFunction(p, specifiers, declarator);
    Variable* variable = ParseVariable(p, specifiers, declarator);
    if (variable != nullptr && locals != nullptr) {
      locals->push_back(DeclarationStmt(p.sema, *variable));
    }
  } while (p.Accept(Tok::kComma));
  p.Expect(Tok::kSemicolon, "after the declaration");
}

}  // namespace

bool AtStaticAssert(Parser& p) {
  return p.At(Tok::kStaticAssert) ||
         (p.Has(kHlsl202x) && p.AtWord("static_assert") && p.At(Tok::kLeftParen, 1) &&
          LookUp(p.sema, nullptr, p.Peek().name).empty());
}

void ParseDeclarations(Parser& p, Tok closer) {
  while (p.Before(closer)) {
    p.known.Read(p.index, [&] {
      const TokenIndex start = p.index;
      ParseDeclaration(p);
      p.Recover(start);
      return p.Before(closer);
    });
  }
}

void ParseDeclaration(Parser& p, AnnotationList annotations, Stmts* locals) {
  ParseAttributes(p, annotations);
  switch (p.Peek().kind) {
    case Tok::kSemicolon:
      p.Take();
      return;
    case Tok::kNamespace:
      return ParseNamespace(p);
    case Tok::kUsing:
      return ParseUsing(p);
    case Tok::kTypedef:
      return ParseTypedef(p);
    case Tok::kTemplate:
      return ParseTemplate(p, std::move(annotations));
    case Tok::kCbuffer:
    case Tok::kTbuffer:
      return ParseBufferBlock(p, std::move(annotations));
    default:
      break;
  }
  if (AtStaticAssert(p)) return ParseStaticAssert(p);
  if (p.At(Tok::kColon, 1) &&
      (p.AtWord("public") || p.AtWord("private") || p.AtWord("protected"))) {
    p.sema.reporter.Tolerate(p.Here(), "HLSL has no access control, so this is ignored");
    p.index += 2;
  } else if (AtPipelineDescription(p)) {
    // DXC warns of the effect framework's, and is silent on subobjects.
    const llvm::StringRef word = p.Peek().name->text;
    const bool is_effect = llvm::is_contained(kEffectWords, word);
    if (is_effect) DiagnoseRemoved(p.sema.diagnoser, p.Here(), "effect syntax");
    p.sema.reporter.Warning(p.Here(), "effects-syntax", "'" + word + "' is ignored",
                            {.is_advice = !is_effect});
    SkipDeclaration(p);
  } else {
    ParseTypedDeclaration(p, std::move(annotations), locals);
  }
}

Declarator ParseDeclarator(Parser& p) {
  Declarator declarator = {.position = p.Here()};
  if (p.At(Tok::kStar) || p.At(Tok::kAmp)) p.Lose(p.Here(), "HLSL has no pointers or references");
  // A bit-field may have no name.
  if (p.At(Tok::kColon) && p.sema.scope->record != nullptr) return declarator;
  while (p.At(Tok::kIdentifier) && (p.At(Tok::kColonColon, 1) || p.At(Tok::kLess, 1))) {
    Resolved part = {.name = p.Peek().name, .position = p.Here()};
    part.symbols = LookUp(p.sema, declarator.qualifier, part.name);
    const auto* generic = part.As<Template>();
    if (p.At(Tok::kLess, 1) && (generic == nullptr || generic->form != Template::Form::kRecord)) {
      break;
    }
    p.Take();
    Transcribe(p.sema, part);
    ParseTypeArguments(p, part);
    declarator.qualifier = MembersOf(p.sema, part);
    if (declarator.qualifier == nullptr) {
      p.Lose(part.position, "'" + part.name->text + "' is not a struct or a namespace");
    }
    p.Expect(Tok::kColonColon);
  }
  declarator.position = p.Here();
  declarator.name = ParseUnqualifiedName(p, "a name");
  return declarator;
}

const Type* ParseAliased(Parser& p) {
  AnnotationList annotations;
  ParseAttributes(p, annotations);
  p.Expect(Tok::kEqual, "after the alias's name");
  const Type* type = ParseType(p);
  AnnotateAlias(p.sema, type, annotations);
  return type;
}

void ParseInitialValue(Parser& p, Variable& variable) {
  if (!p.Accept(Tok::kEqual)) return;
  Initialize(p.sema, variable, p.Here(), [&] { return ParseInitializer(p, variable.type); });
}

Variable* ParseVariable(Parser& p, const Specifiers& specifiers, const Declarator& declarator) {
  Sema& sema = p.sema;
  const llvm::SaveAndRestore scope(sema.scope, Requalify(sema, declarator.qualifier));
  const Type* type =
      Orient(sema, ParseArrayBounds(p, specifiers.type), specifiers.row_major_by_default);
  AnnotationList annotations = specifiers.annotations;
  ParseAttributes(p, annotations);
  const std::optional<int64_t> bit_width = ParseBitWidth(p, declarator.name != nullptr);
  ParseSemantics(p, annotations);
  if (sema.scope->kind == Scope::Kind::kNamespace) SkipEffectSyntax(p);
  if (p.is_lost() || (declarator.name == nullptr && !bit_width)) return nullptr;

  if (declarator.qualifier != nullptr) {
    if (Variable* member = FindStaticMember(sema, declarator)) {
      ParseInitialValue(p, *member);
    } else {
      p.Lose();
    }
    return nullptr;
  }

  if (IsAuto(type) && sema.program.options.hlsl_version <= 2021) {
    sema.reporter.Warning(specifiers.position, "c++11-extensions", "'auto' is from HLSL 202x");
  }
  Expr* deduced =
      IsAuto(type) && p.Accept(Tok::kEqual) ? DeducedValue(sema, ParseAssignment(p)) : nullptr;
  if (deduced != nullptr)
    type = sema.types.WithModifiers(deduced->type->plain, specifiers.modifiers);
  Variable& variable = DeclareVariable(sema, specifiers, declarator, type, annotations);
  if (deduced != nullptr) {
    Initialize(sema, variable, p.Here(), [&] { return deduced; });
  } else {
    ParseInitialValue(p, variable);
  }
  variable.range = p.Since(specifiers.begin);
  if (specifiers.is_constexpr) RequireConstantValue(sema, variable);
  FinishVariable(sema, variable, bit_width);
  return &variable;
}

}  // namespace weft::hlsl
