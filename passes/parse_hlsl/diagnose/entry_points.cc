// Entry points, and what they reach. What depends on the stage or the shader model is a mistake
// only there, since a header serves many.

#include <map>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"
#include "pipeline/ir/operands.h"

namespace weft::hlsl {
namespace {

using Kind = Expr::Kind;
using Symbols = llvm::DenseSet<const Symbol*>;

constexpr int64_t kNodeMemory = kNodeInputMemory | kNodeOutputMemory;

// The shader models that DXC's front end asks for. For other intrinsics it asks only of DXIL.
constexpr std::pair<llvm::StringLiteral, unsigned> kModels[] = {
    {"Barrier", 8}, {"DebugBreak", 10}, {"GetGroupWaveCount", 10}, {"GetGroupWaveIndex", 10}};

// The stages that an attribute is for.
constexpr std::pair<Attr, Stages> kAttributeStages[] = {
    {Attr::kWaveSize, {Stage::kCompute, Stage::kNode}},
    {Attr::kClipPlanes, {Stage::kVertex}},
    {Attr::kGroupSharedLimit, kGroupStages},
    {Attr::kNodeLaunch, {Stage::kNode}},
    {Attr::kNodeIsProgramEntry, {Stage::kNode}},
    {Attr::kNodeId, {Stage::kNode}},
    {Attr::kNodeLocalRootArgumentsTableIndex, {Stage::kNode}},
    {Attr::kNodeShareInputOf, {Stage::kNode}},
    {Attr::kNodeDispatchGrid, {Stage::kNode}},
    {Attr::kNodeMaxDispatchGrid, {Stage::kNode}},
    {Attr::kNodeMaxRecursionDepth, {Stage::kNode}},
};

// Visits the expressions of a body but for its constants. `visit` may give one more to look into.
void ForEachExpression(const Stmt* body, llvm::function_ref<const Expr*(const Expr&)> visit) {
  llvm::SmallVector<const Stmt*, 32> statements;
  llvm::SmallVector<const Expr*, 32> expressions;
  const auto add = [&](const Expr* expr) {
    if (expr != nullptr && !expr->is_constant) expressions.push_back(expr);
  };
  if (body != nullptr) statements.push_back(body);
  while (!statements.empty()) {
    const Stmt& statement = *statements.pop_back_val();
    if (statement.otherwise != nullptr) statements.push_back(statement.otherwise);
    llvm::append_range(statements, llvm::reverse(statement.children));
    if (statement.body != nullptr) statements.push_back(statement.body);
    add(statement.step);
    add(statement.variable != nullptr ? statement.variable->initializer : statement.value);
    while (!expressions.empty()) {
      const Expr& expr = *expressions.pop_back_val();
      add(visit(expr));
      for (const Expr* operand : llvm::reverse(expr.operands)) add(operand);
    }
  }
}

// Visits the expressions of a function and of the functions and statics that it reaches, but for
// those already `seen`.
void ForEachReached(const Function& entry, Symbols& seen,
                    llvm::function_ref<void(const Expr&)> visit) {
  llvm::SmallVector<const Function*, 16> pending;
  if (seen.insert(&entry).second) pending.push_back(&entry);
  while (!pending.empty()) {
    ForEachExpression(pending.pop_back_val()->body, [&](const Expr& expr) -> const Expr* {
      visit(expr);
      if (expr.Is(Kind::kCall) && seen.insert(expr.function).second) {
        pending.push_back(expr.function);
      }
      const bool is_new_static = expr.Is(Kind::kVariable) &&
                                 expr.variable->storage == Variable::Storage::kStatic &&
                                 seen.insert(expr.variable).second;
      return is_new_static ? expr.variable->initializer : nullptr;
    });
  }
}

void DiagnoseBarrier(Diagnoser& d, const Expr& call, Stage stage) {
  const int64_t memory = IntegerOf(d, *call.operands[0]).value_or(kUavMemory);
  const int64_t scope = IntegerOf(d, *call.operands[1]).value_or(0);
  const auto report = [&](size_t operand, const char* message) {
    d.reporter.Warning(call.operands[operand]->position, "hlsl-barrier", message);
  };
  if ((memory & ~kAllMemoryFlags) != 0) return;
  if (memory != kAllMemoryFlags && (memory & kNodeMemory) != 0 && stage != Stage::kLibrary &&
      stage != Stage::kNode) {
    report(0, "only a node shader has the memory of nodes");
  } else if (memory != kAllMemoryFlags && (memory & kGroupSharedMemory) != 0 &&
             stage != Stage::kLibrary && !kGroupStages.Has(stage)) {
    report(0, "this stage has no 'groupshared' memory");
  } else if ((scope & kDeviceScope) != 0 && (memory & (kUavMemory | kNodeInputMemory)) == 0) {
    report(1, "'DEVICE_SCOPE' needs memory that the device shares");
  } else if ((scope & kGroupScope) != 0 && memory == 0) {
    report(1, "'GROUP_SCOPE' needs memory that the group shares");
  }
}

void DiagnoseHitObjects(Diagnoser& d, const Expr& call, Stage stage) {
  constexpr Stages kTracingStages = {Stage::kRayGeneration, Stage::kClosestHit, Stage::kMiss};
  const auto is_hit = [](const Expr* expr) {
    return expr->type->IsObject(ObjectKind::Class::kHitObject);
  };
  const llvm::StringRef name = NameOf(*call.builtin);
  const bool reorders = name == "dx::MaybeReorderThread";
  if (!reorders && !is_hit(&call) && llvm::none_of(call.operands, is_hit)) return;
  RequireModel(d, 9, Quote(name), call.position);
  if (stage == Stage::kLibrary ||
      (reorders ? stage == Stage::kRayGeneration : kTracingStages.Has(stage)))
    return;
  d.reporter.Error(call.position,
                   Quote(name) + " is not for " + llvm::StringRef(RowOf(stage).noun));
}

void DiagnoseReachedBuiltin(Diagnoser& d, const Expr& call, Stage stage) {
  const llvm::StringRef name = NameOf(*call.builtin);
  for (const auto& [intrinsic, minor] : kModels) {
    if (name == intrinsic) RequireModel(d, minor, Quote(name), call.position);
  }
  for (const Expr* operand : call.operands) {
    if (!operand->type->Is(Type::Kind::kStruct) || !HoldsResources(operand->type)) continue;
    d.reporter.Error(operand->position, Quote(name) + " takes only data, and " +
                                            Quote(operand->type) + " holds a resource");
  }
  for (const auto [slot, operand] :
       llvm::enumerate(call.operands.drop_front(call.has_object ? 1 : 0))) {
    if (TakesShaderData(*call.builtin, slot)) {
      RefuseLongVectors(d, operand->type, "this argument of " + Quote(name), operand->position);
    }
  }
  DiagnoseHitObjects(d, call, stage);
  if (name == "Barrier") {
    DiagnoseBarrier(d, call, stage);
  } else if (name == "SubpassLoad" && stage != Stage::kPixel && stage != Stage::kLibrary) {
    // It is an error later, unless its result is never used.
    d.reporter.Tolerate(call.position, "only a pixel shader has subpass inputs");
  } else if (name == "TraceRayInline" &&
             (IntegerOf(d, *call.operands[2]).value_or(0) & kForceMicromaps) != 0) {
    RequireModel(d, 9, "'RAY_FLAG_FORCE_OMM_2_STATE'", call.operands[2]->position);
  } else if ((name == "CalculateLevelOfDetail" || name == "CalculateLevelOfDetailUnclamped") &&
             call.operands[1]->type->IsObject(ObjectKind::Class::kSampler) &&
             call.operands[1]->type->object->Has(ObjectKind::kCompares)) {
    RequireModel(d, 8, Quote(name) + " with a comparison sampler", call.position);
    if (stage == Stage::kLibrary || kDerivativeStages.Has(stage)) return;
    d.reporter.Warning(call.position, "hlsl-availability",
                       llvm::StringRef(RowOf(stage).noun) + " has no derivatives");
  }
}

void DiagnoseReachedCall(Diagnoser& d, const Expr& call) {
  for (const auto [parameter, argument] :
       llvm::zip(call.function->parameters, call.operands.drop_front(call.has_object ? 1 : 0))) {
    if (parameter->type->Is(Type::Kind::kString)) {
      if (call.function->body == nullptr) continue;
      d.reporter.Tolerate(argument->position, "only 'printf' takes a string");
    } else if (!argument->is_constant &&
               Find(parameter->annotations, Attr::kVkExtLiteral) != nullptr) {
      d.reporter.Tolerate(argument->position,
                          "an argument for 'vk::ext_literal' must be a constant");
    }
  }
}

void DiagnoseReached(Diagnoser& d, const Expr& expr, Stage stage) {
  if (expr.Is(Kind::kBuiltin)) {
    DiagnoseReachedBuiltin(d, expr, stage);
  } else if (expr.Is(Kind::kCall)) {
    DiagnoseReachedCall(d, expr);
  } else if (expr.Is(Kind::kHeapElement)) {
    RequireModel(d, 6, "a descriptor heap", expr.position);
  } else if (expr.Is(Kind::kVariable)) {
    const Variable& variable = *expr.variable;
    if (variable.storage != Variable::Storage::kStatic || !variable.is_const ||
        variable.initializer != nullptr || variable.scope->record == nullptr) {
      return;
    }
    d.reporter.Tolerate(expr.position, Quote(variable) + " is never given a value, so it is zero");
  }
}

void DiagnoseAttributes(Diagnoser& d, const Function& entry, Stage stage) {
  const llvm::StringRef noun = RowOf(stage).noun;
  for (const auto& [id, stages] : kAttributeStages) {
    const Annotation* annotation = Find(entry.annotations, id);
    if (annotation == nullptr || stages.Has(stage)) continue;
    d.reporter.Tolerate(annotation->position, Quote(*annotation) + " is not for " + noun);
  }
  if (const Annotation* size = Find(entry.annotations, Attr::kWaveSize)) {
    const bool is_range = size->arguments.size() > 1;
    RequireModel(d, is_range ? 8 : 6, (is_range ? "a range in " : "") + Quote(*size),
                 size->position);
  }
  if (stage == Stage::kHull && Find(entry.annotations, Attr::kOutputTopology) == nullptr) {
    d.reporter.Tolerate(entry.position, noun + " needs the attribute 'outputtopology'");
  }
}

void DiagnoseSignature(Diagnoser& d, const Function& function) {
  RefuseLongVectors(d, function.result, "a shader's output", function.position);
  for (const Variable* parameter : function.parameters) {
    RefuseLongVectors(d, parameter->type, "a shader's input or output", parameter->position);
  }
}

void DiagnoseMeshRoles(Diagnoser& d, const Function& entry) {
  for (const Attr role : {Attr::kVertices, Attr::kIndices, Attr::kPrimitives, Attr::kPayload}) {
    bool is_taken = false;
    for (const Variable* parameter : entry.parameters) {
      const Annotation* annotation = Find(parameter->annotations, role);
      if (annotation == nullptr) continue;
      const Type* element = parameter->type->Innermost();
      if (role == Attr::kIndices ? IsSigned(element->scalar) : element->IsNumeric()) {
        d.reporter.Extension(parameter->position, Quote(*annotation) + " of " + Quote(element));
      }
      if (!std::exchange(is_taken, true)) continue;
      d.reporter.Error(annotation->position, "only one parameter can be " + Quote(*annotation));
    }
  }
}

// How many points the function's patch of this kind has, or 0.
unsigned PatchLength(const Function& function, bool is_output) {
  for (const Variable* parameter : function.parameters) {
    const Type* type = parameter->type;
    if (type->IsObject(ObjectKind::Class::kPatch) &&
        type->object->Has(ObjectKind::kWritable) == is_output) {
      return type->count;
    }
  }
  return 0;
}

void DiagnosePatchFunction(Diagnoser& d, const Function& entry, const Function& patch) {
  const Annotation* points = Find(entry.annotations, Attr::kOutputControlPoints);
  for (const bool is_output : {false, true}) {
    const int64_t own = PatchLength(patch, is_output);
    const int64_t wanted = !is_output          ? PatchLength(entry, is_output)
                           : points != nullptr ? IntegerOf(d, *points->arguments[0]).value_or(0)
                                               : 0;
    if (own == 0 || wanted == 0 || own == wanted) continue;
    d.reporter.Tolerate(patch.position, "this function's " +
                                            llvm::Twine(is_output ? "output" : "input") +
                                            " patch must have " + llvm::Twine(wanted) +
                                            " points, as that of " + Quote(entry) + " has");
  }
  for (const auto [from, to] : {std::pair(&entry, &patch), std::pair(&patch, &entry)}) {
    Symbols reached;
    ForEachReached(*from, reached, [](const Expr&) {});
    if (!reached.contains(to)) continue;
    d.reporter.Tolerate(entry.position, "a hull shader and its patch constant function cannot " +
                                            llvm::Twine("call each other, as ") + Quote(*from) +
                                            " does");
  }
}

// With `lib_6_x`, DXC exports every function that is not static, so none may be recursive. The
// inliner reports those that an entry point reaches.
void ForEachUnreachedRecursion(const Program& program, const Symbols& reached, bool from_static,
                               llvm::function_ref<void(const Function&)> visit) {
  if (program.options.shader_model_minor != kAnyShaderModel) return;
  struct Step {
    const Function* function;
    bool is_leaving;
  };
  llvm::DenseMap<const Function*, bool> is_on_path;
  llvm::SmallVector<Step> steps;
  for (const Function* function : llvm::reverse(program.functions)) {
    if (from_static || !function->is_static) steps.push_back({function, false});
  }
  while (!steps.empty()) {
    const auto [function, is_leaving] = steps.pop_back_val();
    const auto [entry, is_new] = is_on_path.try_emplace(function, true);
    if (is_leaving || reached.contains(function)) {
      entry->second = false;
    } else if (is_new) {
      steps.push_back({function, true});
      ForEachExpression(function->body, [&](const Expr& expr) -> const Expr* {
        if (expr.Is(Kind::kCall)) steps.push_back({expr.function, false});
        return nullptr;
      });
    } else if (entry->second) {
      visit(*function);
    }
  }
}

}  // namespace

void DiagnoseEntryPoints(Program& program) {
  Evaluator evaluator(program);
  Diagnoser d = {program, program.reporter, evaluator};
  std::map<Stage, Symbols> seen;
  for (const Function* entry : program.entry_points) {
    const Annotation* shader = Find(entry->annotations, Attr::kShader);
    const llvm::StringRef name = shader != nullptr ? shader->arguments[0]->text->text : "";
    const Stage stage = FindStage(&StageRow::name, name).value_or(Stage::kLibrary);
    const auto visit = [&](const Expr& expr) { DiagnoseReached(d, expr, stage); };
    ForEachReached(*entry, seen[stage], visit);
    if (stage != Stage::kLibrary) {
      DiagnoseAttributes(d, *entry, stage);
      DiagnoseSignature(d, *entry);
    }
    if (stage == Stage::kNode) DiagnoseNode(d, *entry);
    if (stage == Stage::kMesh) DiagnoseMeshRoles(d, *entry);
    if (const Function* patch =
            stage == Stage::kHull ? PatchFunctionOf(program, *entry) : nullptr) {
      ForEachReached(*patch, seen[stage], visit);
      DiagnosePatchFunction(d, *entry, *patch);
      DiagnoseSignature(d, *patch);
    }
  }
  if (program.options.shader_model_minor != kAnyShaderModel) return;
  Symbols reached;
  for (const Symbols& symbols : llvm::make_second_range(seen)) reached.insert_range(symbols);
  ForEachUnreachedRecursion(program, reached, /*from_static=*/false, [&](const Function& function) {
    d.reporter.Tolerate(function.position,
                        Quote(function) + " is recursive, so it cannot be called");
  });
}

bool MayWarnOfRecursion(const Program& program) {
  bool is_found = false;
  ForEachUnreachedRecursion(program, {}, /*from_static=*/true,
                            [&](const Function&) { is_found = true; });
  return is_found;
}

}  // namespace weft::hlsl
