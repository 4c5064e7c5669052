#include "passes/parse_hlsl/generate/module.h"

#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "passes/parse_hlsl/generate/coherence.h"
#include "passes/parse_hlsl/generate/frame.h"
#include "passes/parse_hlsl/generate/initializers.h"
#include "passes/parse_hlsl/generate/precise_parameters.h"
#include "passes/parse_hlsl/generate/steps.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/layout/bindings.h"

namespace weft::hlsl {
namespace {

void GenerateFunction(Frame f) {
  Builder& b = f.builder;
  const Function& function = *f.source;
  b.BeginFunction(*f.functions.FunctionFor(function), QualifiedName(function), function.position);
  b.NoteFeatures(function.annotations);
  DefineParameters(f);
  Emit(f, *function.body);
  if (!b.is_reachable()) return;
  MarkStatement(b, function.body->range.end);
  if (llvm::Type* result = b.function()->getReturnType(); result->isVoidTy()) {
    b.ir().CreateRetVoid();
  } else {
    b.ir().CreateRet(llvm::Constant::getNullValue(result));
  }
}

// --export's function is run by itself, so it starts as a shader does, unless a shader calls it.
void InitializeForExport(Builder& b, Functions& functions) {
  llvm::Function* initializer = b.module().getFunction(kStaticInitializer);
  if (initializer == nullptr) return;
  for (const Function* function : b.program.entry_points) {
    llvm::Function& target = *functions.FunctionFor(*function);
    if (QualifiedName(*function) != b.program.options.exported || !target.use_empty() ||
        Find(function->annotations, Attr::kShader) != nullptr) {
      continue;
    }
    llvm::Instruction& token =
        *llvm::find_if(target.front(), llvm::IsaPred<llvm::ConvergenceControlInst>);
    b.ir().SetInsertPoint(token.getNextNode());
    b.ir().SetCurrentDebugLocation(token.getDebugLoc());
    b.set_token(&token);
    b.CallFunction(initializer, {});
  }
}

// Gives `entry` the attribute `clipplanes`, with a function that returns the planes.
void GenerateClipPlanes(Frame f, const Function& entry) {
  const Annotation* planes = Find(entry.annotations, Attr::kClipPlanes);
  if (planes == nullptr) return;
  Builder& b = f.builder;
  auto* type = llvm::ArrayType::get(b.Lower(planes->arguments[0]->type), planes->arguments.size());
  const std::string name = "clip_planes." + QualifiedName(entry);
  llvm::Function* function = b.NewFunction(llvm::FunctionType::get(type, false), name);
  b.BeginFunction(*function, name, planes->position);
  llvm::Value* all = llvm::PoisonValue::get(type);
  for (const auto [index, plane] : llvm::enumerate(planes->arguments)) {
    all = f.ir().CreateInsertValue(all, Emit(f, *plane), index);
  }
  f.ir().CreateRet(all);
  llvm::Function& described = *f.functions.FunctionFor(entry);
  if (!Declaration::Of(described)) return;  // after an error
  SetAttributes(described, AttributesOf(described).With(Attr::kClipPlanes, {function}));
}

struct Generator {
  Generator(Program& program, llvm::Module& module)
      : builder(program, module,
                [this](const Variable& variable) { return globals.GlobalFor(variable); }),
        globals(builder),
        functions(builder) {}

  Builder builder;
  Globals globals;
  Functions functions;
};

}  // namespace

void GenerateModule(Program& program, llvm::Module& module) {
  Generator generator(program, module);
  auto& [builder, globals, functions] = generator;
  for (const Function* function : program.entry_points) {
    functions.Describe(*function);
    GenerateClipPlanes({builder, globals, functions}, *function);
  }
  for (const Variable* variable : program.globals) {
    const bool has_effect = variable->storage == Variable::Storage::kStatic &&
                            variable->initializer != nullptr && variable->initializer->has_call;
    if (has_effect) globals.GlobalFor(*variable);
  }
  std::vector<Initializer> initializers;
  while (!functions.pending.empty() || !globals.uninitialized.empty()) {
    if (!functions.pending.empty()) {
      GenerateFunction({builder, globals, functions, functions.pending.front()});
      functions.pending.pop_front();
    } else {
      initializers.push_back(
          GenerateInitializer({builder, globals, functions}, *globals.uninitialized.front()));
      globals.uninitialized.pop_front();
    }
  }
  CallInOrder(builder, globals, std::move(initializers));
  InitializeForExport(builder, functions);
  if (program.options.debug.steps) KeepValues(program, module);
  globals.OrderGlobals();
  MakeStoresPrecise(functions.precise_parameters);
  MakeCoherent(globals.coherent_handles);
  layout::MarkAliases(module, program.options);
  for (const Function* function : program.entry_points) {
    llvm::Function& entry = *functions.FunctionFor(*function);
    for (const Attribute feature : builder.features()) {
      SetAttributes(entry, AttributesOf(entry).With(feature));
    }
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace weft::hlsl
