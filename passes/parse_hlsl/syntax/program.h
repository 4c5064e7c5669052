// Everything that the front end knows of one source, and the memory that holds it.

#ifndef PASSES_PARSE_HLSL_SYNTAX_PROGRAM_H_
#define PASSES_PARSE_HLSL_SYNTAX_PROGRAM_H_

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/lex/reporter.h"
#include "passes/parse_hlsl/lex/sources.h"
#include "passes/parse_hlsl/syntax/arena.h"
#include "passes/parse_hlsl/syntax/journal.h"
#include "passes/parse_hlsl/syntax/symbols.h"
#include "passes/parse_hlsl/syntax/transcript.h"
#include "pipeline/core/unit.h"

namespace weft::hlsl {

// The versions that have no year yet, as `-HV` and `__HLSL_VERSION` number them.
inline constexpr unsigned kHlsl202x = 2029;
inline constexpr unsigned kHlsl202y = 2030;

inline constexpr unsigned kAnyShaderModel = 15;  // the minor number of `lib_6_x`

// What the tokens refer to.
struct SourceText {
  SourceText(Unit& unit, DirectiveLog* log) : sources(unit, log) {}

  NameTable names;
  Sources sources;
};

struct Program {
  Program(Unit& unit, std::shared_ptr<SourceText> text, Transcript* transcript)
      : options(unit.options),
        transcript(transcript),
        context(ContextOf(unit)),
        text(std::move(text)),
        reporter(unit, sources, /*reads_on=*/transcript != nullptr),
        types(unit.options.enable_16bit_types) {}

  // A symbol of the kind T.
  template <typename T>
  T* NewSymbol(const Name* name, Position position, Scope* scope) {
    T* kept = arena.New<T>();
    kept->self = kept;
    kept->kind = T::kKind;
    kept->name = name;
    kept->scope = scope;
    kept->position = position;
    if (transcript != nullptr) transcript->declarations.push_back({kept, position});
    return kept;
  }

  // Has the journal watch what is no part of the arena.
  void Watch() {
    journal.Watch(*global_scope);
    journal.Watch(globals);
    journal.Watch(functions);
    journal.Watch(spirv_type_annotations);
    journal.Watch(defined_types);
  }

  const Options& options;
  Transcript* transcript;      // null in a compile
  llvm::LLVMContext& context;  // the unit's, which owns the values of constants
  std::shared_ptr<SourceText> text;
  NameTable& names = text->names;
  Sources& sources = text->sources;
  Reporter reporter;
  TypeTable types;
  Journal journal;
  Arena arena{journal};

  Scope* global_scope = nullptr;
  std::vector<Variable*> globals;    // in order, of every storage from kStatic on
  std::vector<Function*> functions;  // those outside structs and templates, in order
  std::vector<Function*> entry_points;
  llvm::DenseMap<const Type*, Annotations> spirv_type_annotations;
  std::map<int64_t, const Type*> defined_types;  // by [[vk::ext_type_def]]
  // A vk::ext_type may be named before the call that gives its operands. These map what stands for
  // such a type to its function, and to the type once there is a call.
  struct LateType {
    const Function* definer = nullptr;
    const Type* type = nullptr;
  };
  llvm::DenseMap<const Type*, LateType> late_types;
  llvm::DenseMap<const Variable*, llvm::Constant*> initial_values;  // see Evaluator
  // What `constexpr` functions have given for these arguments.
  std::map<std::pair<const Function*, std::vector<llvm::Value*>>, llvm::Constant*> results;

 private:
  static llvm::LLVMContext& ContextOf(Unit& unit) {
    if (unit.context == nullptr) unit.context = std::make_unique<llvm::LLVMContext>();
    return *unit.context;
  }
};

// The function that a hull shader's `patchconstantfunc` names, or null.
inline const Function* PatchFunctionOf(const Program& program, const Function& hull) {
  const Annotation* named = Find(hull.annotations, Attr::kPatchConstantFunc);
  if (named == nullptr) return nullptr;
  for (const Function* other : llvm::reverse(program.functions)) {
    if (other->name == named->arguments[0]->text && other->body != nullptr &&
        Find(other->annotations, Attr::kPatchConstantFunc) == nullptr) {
      return other;
    }
  }
  return nullptr;
}

// The name with its namespaces and structs.
inline std::string QualifiedName(const Symbol& symbol) {
  const Scope* scope = symbol.scope;
  while (scope != nullptr && scope->kind == Scope::Kind::kTemplateArguments) scope = scope->parent;
  return (scope != nullptr ? scope->prefix.str() : "") +
         (symbol.name != nullptr ? symbol.name->text.str() : "");
}

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_SYNTAX_PROGRAM_H_
