#include "passes/parse_hlsl/sema/entry_points.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/support/near_name.h"

namespace weft::hlsl {
namespace {

void SetStage(Program& program, Function& function, llvm::StringRef stage) {
  Expr* name = program.arena.New(Expr{.kind = Expr::Kind::kString,
                                      .type = program.types.String(),
                                      .text = program.names.Get(stage)});
  llvm::SmallVector<Annotation> annotations(function.annotations);
  llvm::erase_if(annotations, [](const Annotation& other) { return other.id == Attr::kShader; });
  annotations.push_back({Attr::kShader, function.position, program.arena.Copy(std::array{name})});
  function.annotations = program.arena.Copy(annotations);
}

}  // namespace

void FindEntryPoints(Program& program, Unit& unit) {
  const Options& options = program.options;
  const Stage stage = options.stage.value_or(Stage::kLibrary);
  const bool is_library = stage == Stage::kLibrary;
  std::vector<llvm::StringRef> names;
  for (Function* function : program.functions) {
    if (function->body == nullptr) continue;
    names.push_back(function->name->text);
    const bool is_wanted = is_library ? Find(function->annotations, Attr::kShader) != nullptr ||
                                            Find(function->annotations, Attr::kExport) != nullptr
                                      : function->name->text == options.entry &&
                                            QualifiedName(*function) == options.entry;
    if (is_wanted) program.entry_points.push_back(function);
  }
  if (is_library) return;
  if (program.entry_points.empty()) {
    unit.Error({unit.files.front().path, 1, 1}, "the entry point '" + options.entry +
                                                    "' is not defined" +
                                                    DidYouMean(options.entry, names));
  } else if (program.entry_points.size() > 1) {
    program.reporter.Error(program.entry_points[1]->position,
                           "the entry point '" + options.entry + "' is overloaded");
  } else {
    SetStage(program, *program.entry_points.front(), RowOf(stage).name);
  }
}

}  // namespace weft::hlsl
