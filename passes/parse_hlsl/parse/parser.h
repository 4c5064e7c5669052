// A recursive-descent parser that checks as it goes, since HLSL, like C++, cannot be parsed without
// knowing what its names are. Templates and the bodies of methods are kept as tokens and parsed
// when their time comes, in a scope that binds the template's arguments.

#ifndef PASSES_PARSE_HLSL_PARSE_PARSER_H_
#define PASSES_PARSE_HLSL_PARSE_PARSER_H_

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"
#include "passes/parse_hlsl/check/checker.h"
#include "passes/parse_hlsl/check/symbol_table.h"
#include "passes/parse_hlsl/parse/cursor.h"
#include "passes/parse_hlsl/parse/deduction.h"
#include "passes/parse_hlsl/parse/known_bodies.h"
#include "passes/parse_hlsl/syntax/limits.h"

namespace weft::hlsl {

class Parser final : private Cursor, private Instantiator {
 public:
  Parser(Program& program, Generator& generator, std::vector<Token> tokens, Memo* memo);

  void ParseProgram();

 private:
  using AnnotationList = llvm::SmallVector<Annotation, 2>;

  // What stands before the names in a declaration.
  struct Specifiers {
    const Type* type = nullptr;
    AnnotationList annotations = {};
    Position position = Position::kNone;
    uint8_t modifiers = 0;
    bool row_major_by_default = false;
    bool is_static = false;
    bool is_groupshared = false;
    bool is_unsigned = false;
    bool is_in = false;
    bool is_out = false;
  };

  struct Declarator {
    const Name* name = nullptr;
    Position position = Position::kNone;
    Scope* qualifier = nullptr;  // of `A::name`
  };

  // A name, maybe qualified, and what it stands for. A type has taken its template arguments.
  struct Resolved {
    const Name* name = nullptr;
    Position position = Position::kNone;
    Scope* qualifier = nullptr;
    llvm::SmallVector<Symbol*, 4> symbols = {};
    const Type* type = nullptr;
  };

  // Of the function whose body is being parsed.
  struct Jumps {
    bool in_loop = false;
    bool* breaks = nullptr;         // set by a `break`; null outside loops and switches
    Scope* switch_scope = nullptr;  // if a label may stand here
    const Type* selector = nullptr;
    std::set<std::optional<int64_t>>* labels = nullptr;
  };

  // Parses elsewhere while it lives.
  class Detour {
   public:
    Detour(Parser& parser, TokenIndex index, Scope* scope, bool in_pattern = false)
        : index_(parser.index_, index),
          is_lost_(parser.is_lost_, false),
          scope_(parser.scope_, scope),
          in_pattern_(parser.in_pattern_, in_pattern),
          in_angles_(parser.in_angles_, false),
          is_unevaluated_(parser.is_unevaluated_, false),
          block_(parser.block_, nullptr),
          function_(parser.checker_.function, nullptr) {
      ++parser.detours_;
    }

   private:
    llvm::SaveAndRestore<TokenIndex> index_;
    llvm::SaveAndRestore<bool> is_lost_;
    llvm::SaveAndRestore<Scope*> scope_;
    llvm::SaveAndRestore<bool> in_pattern_;
    llvm::SaveAndRestore<bool> in_angles_;
    llvm::SaveAndRestore<bool> is_unevaluated_;
    llvm::SaveAndRestore<BufferBlock*> block_;
    llvm::SaveAndRestore<Function*> function_;
  };

  Nesting NestType() { return {type_depth_, kMaxTypeNesting, "types", reporter_, Here()}; }
  llvm::SaveAndRestore<Scope*> EnterBlock() {
    return {scope_, symbols_.NewScope(Scope::Kind::kBlock, scope_)};
  }

  llvm::ArrayRef<Symbol*> LookUp(Scope* qualifier, const Name* name) {
    return qualifier != nullptr ? symbols_.FindMember(qualifier, name)
                                : symbols_.Find(scope_, name);
  }

  // annotations.cc
  void ParseAttributes(AnnotationList& annotations);
  void ParseAttribute(AnnotationList& annotations);
  void ParseSemantics(AnnotationList& annotations);
  Annotation ParseRegister();
  Annotation ParsePackOffset();
  Expr* Text(llvm::StringRef text) { return checker_.String(program_.names.Get(text), Here()); }
  Expr* Word(int64_t value) { return checker_.Integer(value, types_.Get(Scalar::kInt), Here()); }
  void SkipEffectSyntax();

  // types.cc
  bool AtQualifier();
  void ParseQualifiers(Specifiers& specifiers);
  Specifiers ParseSpecifiers(AnnotationList annotations = {});
  const Type* ParseTypeName(Specifiers& specifiers);
  const Type* TryParseType();
  const Type* ParseType();
  const Type* Finish(const Specifiers& specifiers);
  const Type* ParseArrayBounds(const Type* element);
  const Type* Orient(const Type* type, bool row_major);
  bool RequireValueType(const Type* type, Position at);
  Resolved ParseName();
  void ResolveType(Resolved& resolved);
  void ReportUnknown(const Resolved& resolved, llvm::StringRef what);

  // builtin_templates.cc
  const Type* Apply(const BuiltinTemplate& generic, llvm::ArrayRef<TemplateArgument> arguments,
                    Position at);
  const Type* ApplyNumeric(const BuiltinTemplate& generic,
                           llvm::ArrayRef<TemplateArgument> arguments);
  const Type* ApplyObject(const ObjectKind& kind, llvm::ArrayRef<TemplateArgument> arguments);
  const Type* ApplySpirv(const BuiltinTemplate& generic,
                         llvm::ArrayRef<TemplateArgument> arguments);

  // expressions.cc
  Expr* ParseExpression();
  Expr* ParseAssignment();
  Expr* ParseBinary(int lowest);
  Expr* ParseUnary();
  Expr* ParseParenthesized();
  Expr* ParseSizeof();
  Expr* ParsePostfix(Expr* expr);
  Expr* ParseMember(Expr* object);
  Expr* ParseSubscript();
  Expr* ParsePrimary();
  Expr* ParseNumber();
  Expr* ParseNamed();
  Expr* ParseCall(Callee callee);
  void AddAssociated(Callee& callee, llvm::ArrayRef<Expr*> arguments);
  llvm::SmallVector<Expr*, 4> ParseArguments();
  Expr* ParseInitializer(const Type* type);
  void ParseList(llvm::SmallVectorImpl<Expr*>& values);
  const Name* ParseOperatorName();

  // statements.cc
  Stmt* NewStmt(Stmt::Kind kind, Position at);
  Stmt* Sequence(llvm::ArrayRef<Stmt*> children, Position at);
  Stmt* ParseStatement();
  Stmt* ParseBareStatement(AnnotationList& annotations);
  Stmt* ParseSubstatement();
  Stmt* ParseBraces();
  Stmt* ParseSimpleStatement(AnnotationList annotations);
  bool AtDeclaration();
  Expr* ParseCondition(llvm::SmallVectorImpl<Stmt*>& before);
  Stmt* ParseIf(Annotations annotations);
  Stmt* ParseLoop(Annotations annotations);
  void ParseLoopBody(Stmt& loop);
  void LeakCounters();
  Stmt* ParseSwitch(Annotations annotations);
  Stmt* ParseLabel();
  Stmt* ParseJump();
  Stmt* ParseReturn();

  // declarations.cc
  void ParseDeclarations(Tok closer);
  // Adds a statement to `locals` for each variable declared in a function.
  void ParseDeclaration(AnnotationList annotations, llvm::SmallVectorImpl<Stmt*>* locals = nullptr);
  void ParseNamespace();
  void ParseUsing();
  const Type* ParseAliased();
  void ParseTypedef();
  void DeclareType(const Name* name, Position at, const Type* type);
  void ParseStaticAssert();
  void ParseBufferBlock(AnnotationList annotations);
  Declarator ParseDeclarator();
  Scope* Requalify(Scope* qualifier);

  // variables.cc
  Variable* ParseVariable(const Specifiers& specifiers, const Declarator& declarator);
  Variable::Storage StorageOf(const Specifiers& specifiers, const Variable& variable) const;
  Expr* ParseDeduced();
  void Initialize(Variable& variable, Expr* value = nullptr);
  void AddGlobal(Variable& variable);
  void AddUniform(Variable& variable, const Type* type);
  BufferBlock* NewBlock(const Name* name, Position at);
  const Type* WithoutResources(const Type* type);

  // functions.cc
  Function* ParseSignature(const Specifiers& specifiers, const Declarator& declarator);
  bool IsSignatureType(const Type* type, Position at);
  Variable* ParseParameter(Function& function);
  void ParseFunction(const Specifiers& specifiers, const Declarator& declarator);
  Function* Redeclare(Scope* owner, Function& function);
  void Merge(Function& earlier, const Function& later, bool defines);
  void DeferBody(Function& function);
  void ParseBody(Function& function);
  void CheckBody(Function& function);
  size_t CountLastingEffects() const;
  void NoteHarmlessBody(const Function& function, TokenIndex start);
  void ParseDeferredBody(Function& function);
  void WarnOfUnsetResults(const Function& function);

  // records.cc
  const Type* ParseRecord(AnnotationList& annotations);
  UserRecord* NewRecord(std::string name, Position at, Scope* parent);
  void ParseRecordBody(UserRecord& record);
  void ParseBases(UserRecord& record);
  void AddField(UserRecord& record, Variable& variable, std::optional<int64_t> bit_width);
  const Type* ParseEnum();

  // templates.cc
  void ParseTemplate(AnnotationList annotations);
  std::vector<TemplateParameter> ParseTemplateParameters();
  void DeclareTypeTemplate(Template& generic);
  void ParseRecordTemplate(Template& generic);
  bool TryOutsideMember(Template& generic);
  void ParseSignatureTemplate(Template& generic);
  void ParseExplicitSpecialization(AnnotationList annotations);
  void SpecializeFunction(Function& special, llvm::ArrayRef<TemplateArgument> given);
  void SkipDeclaration();
  TemplateArguments ParseTemplateArguments(bool completes = false);
  TemplateArgument ParseTemplateArgument(bool completes);
  bool SkipTemplateArgument(Tok closer);
  std::optional<TemplateArgument> TryParseDependentValue(Tok closer);
  const Type* NewPattern(Pattern::Kind kind, Symbol* of = nullptr, TemplateArguments arguments = {},
                         unsigned index = 0);

  // instances.cc
  void BindArgument(Scope* scope, const Name* name, const TemplateArgument& argument);
  Scope* Bind(const Template& generic, const PartialArguments& given, TemplateArguments& bound,
              Position at);
  Symbol* Instantiate(Template& generic, llvm::ArrayRef<TemplateArgument> given, Position at);
  Symbol* NewInstance(Template& generic, const TemplateArguments& arguments, Scope* scope,
                      Position at);
  Template* ChooseSpecialization(Template& primary, const TemplateArguments& arguments,
                                 Scope*& scope, Position at);
  Scope* MatchSpecialization(const Template& special, const Template& primary,
                             const TemplateArguments& arguments, Position at);
  void CompleteType(const Type* type, Position at);
  Function* Deduce(Template& generic, llvm::ArrayRef<TemplateArgument> given,
                   llvm::ArrayRef<const Type*> arguments, Position at, std::string& why_not,
                   const Type* result) override;
  void Use(Function& function, Position at) override;
  Expr* DefaultOf(Variable& parameter, Position at) override;
  void FindDefinition(Function& function);
  void DefineOutsideMembers(UserRecord& record);
  void DefineOutsideMembers();
  void ParseUsedInstances();

  Program& program_;
  TypeTable& types_;
  SymbolTable symbols_;
  Checker checker_;
  KnownBodies known_bodies_;

  Scope* scope_;
  bool in_pattern_ = false;      // in a template's signature, whose parameters are unknown
  bool in_angles_ = false;       // where `>` closes template arguments
  bool is_unevaluated_ = false;  // in `sizeof` or `decltype`, where a call needs no body
  Jumps jumps_;
  bool has_return_ = false;
  BufferBlock* block_ = nullptr;  // the cbuffer being parsed
  BufferBlock* globals_block_ = nullptr;
  std::vector<Function*>* methods_ = nullptr;  // whose bodies wait for the outermost struct's end
  llvm::DenseSet<std::pair<TokenIndex, Scope*>> not_types_;
  llvm::DenseSet<const Symbol*> leaked_counters_;  // of `for` loops, before HLSL 2021

  std::map<int64_t, const Type*> defined_types_;  // by [[vk::ext_type_def]]

  std::deque<Function*> used_instances_;
  std::vector<UserRecord*> record_instances_;
  size_t records_defined_ = 0;  // of those, how many have their outside members
  size_t detours_ = 0;
  unsigned instance_count_ = 0;
  unsigned statement_depth_ = 0;
  unsigned expression_depth_ = 0;
  unsigned chain_depth_ = 0;
  unsigned type_depth_ = 0;
  unsigned template_depth_ = 0;
};

// Whether the scope is inside an instance of a template.
bool IsInInstance(const Scope* scope);

bool HaveSameParameters(const Function& a, const Function& b);

inline bool IsDependent(const Type* type) { return type->Is(Type::Kind::kDependent); }
inline bool IsAuto(const Type* type) { return IsDependent(type) && type->record->name == "auto"; }

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_PARSE_PARSER_H_
