#include "passes/parse_hlsl/sema/annotations.h"

#include <array>

#include "passes/parse_hlsl/sema/coercions.h"
#include "passes/parse_hlsl/sema/nodes.h"

namespace weft::hlsl {
namespace {

Expr* Text(Sema& sema, llvm::StringRef text, Position at) {
  return MakeString(sema, sema.program.names.Get(text), at);
}

Expr* Word(Sema& sema, int64_t value, Position at) {
  return MakeInteger(sema, value, sema.types.Get(Scalar::kInt), at);
}

}  // namespace

void AddAttribute(Sema& sema, AnnotationList& annotations, llvm::StringRef name,
                  llvm::MutableArrayRef<Expr*> arguments, Position at) {
  const AttributeRow* row = FindWrittenAttribute(name);
  for (Expr*& argument : arguments) {
    // These are read when the shader runs.
    if (row != nullptr && row->id == Attr::kClipPlanes) {
      argument = Convert(sema, argument, sema.types.Vector(Scalar::kFloat, 4));
      if (argument->is_error()) return;
      continue;
    }
    argument = Fold(sema, argument);
    const bool is_specialized = argument->Is(Expr::Kind::kVariable) &&
                                argument->variable->storage == Variable::Storage::kSpecialization;
    if (argument->is_error()) return;
    if (!is_specialized && !argument->Is(Expr::Kind::kString) && !IsConstant(sema, argument)) {
      return sema.reporter.Error(argument->position,
                                 "the argument of '" + name + "' is not a constant");
    }
  }
  const std::optional<size_t> count = DiagnoseAttribute(sema.diagnoser, row, name, arguments, at);
  if (!count) return;
  llvm::SmallVector<Expr*, 4> recorded;
  if (row == nullptr) recorded.push_back(Text(sema, name, at));
  llvm::append_range(recorded, arguments.take_front(*count));
  annotations.push_back(
      {row != nullptr ? row->id : Attr::kUser, at, sema.program.arena.Copy(recorded)});
}

Annotation MakeSemantic(Sema& sema, llvm::StringRef semantic, Position at) {
  return {Attr::kSemantic, at, sema.program.arena.Copy(std::array{Text(sema, semantic, at)})};
}

Annotation MakeRegister(Sema& sema, llvm::StringRef letter, int64_t number, int64_t space,
                        Position at) {
  const std::array parts = {Text(sema, letter, at), Word(sema, number, at), Word(sema, space, at)};
  return {Attr::kRegister, at, sema.program.arena.Copy(parts)};
}

Annotation MakePackOffset(Sema& sema, int64_t bytes, Position at) {
  return {Attr::kPackOffset, at, sema.program.arena.Copy(std::array{Word(sema, bytes, at)})};
}

}  // namespace weft::hlsl
