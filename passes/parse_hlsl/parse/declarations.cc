// The top level, and the declarations that may stand in any scope.

#include "passes/parse_hlsl/parse/parser.h"

namespace weft::hlsl {
namespace {

// The effect framework's techniques and states, and Direct3D's subobjects. They are no part of a
// SPIR-V module, and DXC skips them too.
bool DescribesPipeline(llvm::StringRef word) {
  return llvm::is_contained(
      {"technique", "technique10", "technique11", "BlendState", "DepthStencilState",
       "RasterizerState", "GlobalRootSignature", "LocalRootSignature",
       "SubobjectToExportsAssociation", "StateObjectConfig", "RaytracingShaderConfig",
       "RaytracingPipelineConfig", "RaytracingPipelineConfig1", "TriangleHitGroup",
       "ProceduralPrimitiveHitGroup"},
      word);
}

}  // namespace

Parser::Parser(Program& program, Generator& generator, std::vector<Token> tokens, Memo* memo)
    : Cursor(std::move(tokens), program.reporter),
      program_(program),
      types_(program.types),
      symbols_(program, index_),
      checker_(program, symbols_, generator, *this),
      known_bodies_(memo, program, this->tokens()),
      scope_(symbols_.global_scope()) {}

void Parser::ParseProgram() {
  ParseDeclarations(Tok::kEnd);
  if (globals_block_ != nullptr) Complete(globals_block_->record);
  ParseUsedInstances();
  if (reporter_.error_count() == 0) known_bodies_.Publish();
}

void Parser::ParseDeclarations(Tok closer) {
  while (Before(closer)) {
    const TokenIndex start = index_;
    ParseDeclaration({});
    Recover(start);
  }
}

void Parser::ParseDeclaration(AnnotationList annotations, llvm::SmallVectorImpl<Stmt*>* locals) {
  ParseAttributes(annotations);
  switch (Peek().kind) {
    case Tok::kSemicolon:
      Take();
      return;
    case Tok::kNamespace:
      return ParseNamespace();
    case Tok::kUsing:
      return ParseUsing();
    case Tok::kTypedef:
      return ParseTypedef();
    case Tok::kStaticAssert:
      return ParseStaticAssert();
    case Tok::kTemplate:
      return ParseTemplate(std::move(annotations));
    case Tok::kCbuffer:
    case Tok::kTbuffer:
      return ParseBufferBlock(std::move(annotations));
    default:
      break;
  }
  if ((AtWord("public") || AtWord("private") || AtWord("protected")) && At(Tok::kColon, 1)) {
    index_ += 2;
    return;
  }
  if (scope_->kind == Scope::Kind::kNamespace && At(Tok::kIdentifier) &&
      DescribesPipeline(Peek().name->text) && symbols_.Find(scope_, Peek().name).empty()) {
    reporter_.Warning(Here(), "effects-syntax", "'" + Peek().name->text + "' is ignored");
    return SkipDeclaration();
  }

  const Specifiers specifiers = ParseSpecifiers(std::move(annotations));
  if (Accept(Tok::kSemicolon)) return;
  do {
    const Declarator declarator = ParseDeclarator();
    if (At(Tok::kLeftParen)) return ParseFunction(specifiers, declarator);
    Variable* variable = ParseVariable(specifiers, declarator);
    if (variable != nullptr && locals != nullptr) {
      locals->push_back(NewStmt(Stmt::Kind::kDeclaration, variable->position));
      locals->back()->variable = variable;
    }
  } while (Accept(Tok::kComma));
  Expect(Tok::kSemicolon, "after the declaration");
}

Parser::Declarator Parser::ParseDeclarator() {
  Declarator declarator = {.position = Here()};
  if (At(Tok::kStar) || At(Tok::kAmp)) Lose(Here(), "HLSL has no pointers or references");
  // A bit-field may have no name.
  if (At(Tok::kColon) && scope_->record != nullptr) return declarator;
  while (At(Tok::kIdentifier) && (At(Tok::kColonColon, 1) || At(Tok::kLess, 1))) {
    Resolved part = {.name = Peek().name, .position = Here()};
    llvm::append_range(part.symbols, LookUp(declarator.qualifier, part.name));
    const auto* generic = part.symbols.empty() ? nullptr : part.symbols.front()->As<Template>();
    if (At(Tok::kLess, 1) && (generic == nullptr || generic->form != Template::Form::kRecord))
      break;
    Take();
    ResolveType(part);
    declarator.qualifier = nullptr;
    if (part.type != nullptr) {
      CompleteType(part.type, part.position);
      if (const UserRecord* record = AsUserRecord(part.type))
        declarator.qualifier = record->members;
    } else if (auto* space =
                   part.symbols.empty() ? nullptr : part.symbols.front()->As<Namespace>()) {
      declarator.qualifier = space->members;
    }
    if (declarator.qualifier == nullptr) {
      Lose(part.position, "'" + part.name->text + "' is not a struct or a namespace");
    }
    Expect(Tok::kColonColon);
  }
  declarator.position = Here();
  declarator.name = At(Tok::kOperator) ? ParseOperatorName() : ExpectName("a name");
  return declarator;
}

// The scope in which to parse the rest of `A::name`: A's, under the template arguments in force.
Scope* Parser::Requalify(Scope* qualifier) {
  if (qualifier == nullptr) return scope_;
  if (scope_->kind != Scope::Kind::kTemplateArguments) return qualifier;
  Scope* arguments = symbols_.NewScope(Scope::Kind::kTemplateArguments, qualifier);
  for (const Scope* scope = scope_; scope->kind == Scope::Kind::kTemplateArguments;
       scope = scope->parent) {
    arguments->symbols.insert(scope->symbols.begin(), scope->symbols.end());
  }
  return arguments;
}

void Parser::ParseNamespace() {
  const Nesting nesting = NestType();
  const Position keyword = Take().position;
  if (scope_->kind != Scope::Kind::kNamespace)
    return Lose(keyword, "a namespace cannot stand here");
  const llvm::SaveAndRestore outer(scope_);
  // The members of an unnamed namespace are simply those of the one around it.
  while (At(Tok::kIdentifier)) {
    const Token& name = Take();
    if (Accept(Tok::kEqual)) {
      const Resolved target = ParseName();
      if (target.symbols.empty() || target.symbols.front()->As<Namespace>() == nullptr) {
        return Lose(name.position, "this is an alias of no namespace");
      }
      scope_->symbols[name.name] = Overloads(target.symbols.front());
      Expect(Tok::kSemicolon);
      return;
    }
    const llvm::ArrayRef<Symbol*> found = symbols_.FindMember(scope_, name.name);
    Namespace* space = found.empty() ? nullptr : found.front()->As<Namespace>();
    if (space == nullptr || space->members->parent != scope_) {
      space = program_.NewSymbol<Namespace>(name.name, name.position, scope_);
      space->members =
          symbols_.NewScope(Scope::Kind::kNamespace, scope_, QualifiedName(*space) + "::");
      symbols_.Declare(scope_, space);
    }
    scope_ = space->members;
    if (!Accept(Tok::kColonColon)) break;
  }
  if (!Expect(Tok::kLeftBrace, "after the namespace's name")) return;
  ParseDeclarations(Tok::kRightBrace);
  Expect(Tok::kRightBrace, "at the end of the namespace");
}

void Parser::DeclareType(const Name* name, Position at, const Type* type) {
  auto* symbol = program_.NewSymbol<TypeSymbol>(name, at, scope_);
  symbol->type = type;
  symbols_.Declare(scope_, symbol);
}

void Parser::ParseUsing() {
  Take();
  if (At(Tok::kIdentifier) && (At(Tok::kEqual, 1) || At(Tok::kLeftSquare, 1))) {
    const Token& name = Take();
    DeclareType(name.name, name.position, ParseAliased());
  } else {
    const bool is_directive = Accept(Tok::kNamespace);
    const TokenIndex start = index_;
    Accept(Tok::kTypename);
    // Only the last part of the name may be a template, and here it takes no arguments.
    Resolved resolved;
    reporter_.Attempt([&] { resolved = ParseName(); });
    const auto* space =
        resolved.symbols.empty() ? nullptr : resolved.symbols.front()->As<Namespace>();
    if (resolved.symbols.empty() || is_lost_ || (is_directive && space == nullptr)) {
      is_lost_ = false;
      index_ = start;
      return Expected(is_directive ? "the name of a namespace" : "a declared name");
    }
    if (is_directive) {
      scope_->also.push_back(space->members);
    } else {
      Overloads& known = scope_->symbols[resolved.name];
      for (Symbol* symbol : resolved.symbols) {
        if (!llvm::is_contained(known, symbol)) known.push_back(symbol);
      }
    }
  }
  Expect(Tok::kSemicolon, "after 'using'");
}

// What follows the name in `using Name [[attributes]] = type`.
const Type* Parser::ParseAliased() {
  AnnotationList annotations;
  ParseAttributes(annotations);
  Expect(Tok::kEqual, "after the alias's name");
  const Type* type = ParseType();
  if (!annotations.empty())
    program_.spirv_type_annotations[type->plain] = program_.arena.Copy(annotations);
  return type;
}

void Parser::ParseTypedef() {
  Take();
  Specifiers specifiers = ParseSpecifiers();
  // A `#pragma pack_matrix` sticks to the alias.
  if (specifiers.row_major_by_default != program_.options.row_major) {
    specifiers.type = Orient(specifiers.type, specifiers.row_major_by_default);
  }
  do {
    const Position at = Here();
    const Name* name = ExpectName("a name for the type");
    const Type* type = ParseArrayBounds(specifiers.type);
    ParseAttributes(specifiers.annotations);
    if (!specifiers.annotations.empty()) {
      program_.spirv_type_annotations[type->plain] = program_.arena.Copy(specifiers.annotations);
    }
    DeclareType(name, at, type);
  } while (Accept(Tok::kComma));
  Expect(Tok::kSemicolon, "after 'typedef'");
}

void Parser::ParseStaticAssert() {
  const Position at = Take().position;
  const llvm::SmallVector<Expr*, 4> arguments = ParseArguments();
  Expect(Tok::kSemicolon, "after the assertion");
  if (arguments.empty()) return reporter_.Error(at, "the assertion has no condition");
  if (checker_.ConstantInteger(checker_.Condition(arguments[0]), "the assertion's condition") ==
      0) {
    const bool has_text = arguments.size() > 1 && arguments[1]->Is(Expr::Kind::kString);
    reporter_.Error(
        at, "static assertion failed" + (has_text ? ": " + arguments[1]->text->text.str() : ""));
  }
}

// The members of a cbuffer are names of the scope around it.
void Parser::ParseBufferBlock(AnnotationList annotations) {
  const Nesting nesting = NestType();
  const Token& keyword = Take();
  if (scope_->kind != Scope::Kind::kNamespace) {
    return Lose(keyword.position, "a " + Spelling(keyword.kind) + " cannot stand here");
  }
  const Position at = Here();
  const Name* name = ExpectName("the buffer's name");
  ParseSemantics(annotations);
  if (!Expect(Tok::kLeftBrace, "after the buffer's name")) return;
  BufferBlock* block = NewBlock(name, at);
  block->is_texture = keyword.kind == Tok::kTbuffer;
  block->variable->annotations = program_.arena.Copy(annotations);
  const llvm::SaveAndRestore current(block_, block);
  ParseDeclarations(Tok::kRightBrace);
  Expect(Tok::kRightBrace, "at the end of the buffer");
  Complete(block->record);
  if (!block->record.fields.empty()) AddGlobal(*block->variable);
}

}  // namespace weft::hlsl
