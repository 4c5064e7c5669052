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

// --export. A function with [numthreads] becomes a compute shader. The default entry point is
// wanted only if the library has no shaders of its own.
void Export(Program& program, Unit& unit) {
  const llvm::StringRef name = program.options.exported;
  const auto has = [](const Function* function, Attr attribute) {
    return Find(function->annotations, attribute) != nullptr;
  };
  std::vector<std::string> names;
  llvm::SmallVector<Function*, 2> found;
  for (Function* function : program.functions) {
    if (function->body == nullptr) continue;
    if (name == program.options.entry && has(function, Attr::kShader)) return;
    if (names.emplace_back(QualifiedName(*function)) == name) found.push_back(function);
  }
  if (found.empty()) {
    unit.Error(
        {unit.files.front().path, 1, 1},
        "'" + name + "' is not defined, or is a method or a template" + DidYouMean(name, names));
    return;
  }
  Function& function = *found.front();
  const auto is_there = [&](const Function* it) {
    return has(it, Attr::kShader) || has(it, Attr::kExport);
  };
  if (llvm::any_of(found, is_there)) return;
  if (found.size() > 1) {
    program.reporter.Error(found[1]->position,
                           "the function '" + name + "' is overloaded; mark one with `export`");
  } else if (has(&function, Attr::kNumThreads)) {
    SetStage(program, function, RowOf(Stage::kCompute).name);
  } else {
    llvm::SmallVector<Annotation> annotations(function.annotations);
    annotations.push_back({Attr::kExport, function.position});
    function.annotations = program.arena.Copy(annotations);
  }
}

// Empty for a library whose entry points are those that it marks.
llvm::StringRef WantedName(const Options& options) {
  const bool is_library = options.stage.value_or(Stage::kLibrary) == Stage::kLibrary;
  return is_library ? options.exported : options.entry;
}

}  // namespace

llvm::StringRef UnqualifiedEntryName(const Options& options) {
  const llvm::StringRef name = WantedName(options);
  return name.substr(name.rfind(':') + 1);
}

bool LacksEntryPoint(const Program& program) {
  for (const Function* function : program.functions) {
    if (Find(function->annotations, Attr::kPatchConstantFunc) != nullptr &&
        PatchFunctionOf(program, *function) == nullptr) {
      return true;
    }
  }
  const llvm::StringRef name = WantedName(program.options);
  return !name.empty() && llvm::none_of(program.functions, [&](const Function* function) {
    return function->body != nullptr && name.ends_with(function->name->text) &&
           QualifiedName(*function) == name;
  });
}

void FindEntryPoints(Program& program, Unit& unit) {
  const Options& options = program.options;
  const Stage stage = options.stage.value_or(Stage::kLibrary);
  const bool is_library = stage == Stage::kLibrary;
  if (is_library && !options.exported.empty()) Export(program, unit);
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
