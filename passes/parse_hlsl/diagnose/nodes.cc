// The rules of work graphs that the source alone can break. `entry-points` checks what it needs to
// build a node.

#include <algorithm>

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/diagnose/common.h"

namespace weft::hlsl {
namespace {

using Class = ObjectKind::Class;

constexpr int64_t kMaxGridSide = 0xFFFF;
constexpr int64_t kMaxGrid = 0xFFFFFF;

llvm::StringRef TextOf(Annotations annotations, Attr id) {
  const Annotation* annotation = Find(annotations, id);
  const bool has_text = annotation != nullptr && !annotation->arguments.empty() &&
                        annotation->arguments[0]->Is(Expr::Kind::kString);
  return has_text ? annotation->arguments[0]->text->text : "";
}

bool IsTracked(const Type* record) {
  return record->Is(Type::Kind::kStruct) && !record->record->is_builtin &&
         Find(AsUserRecord(record)->annotations, Attr::kNodeTrackRwInputSharing) != nullptr;
}

bool IsGridType(const Type* type) {
  const bool is_array = type->Is(Type::Kind::kArray);
  const Type* part = is_array ? type->element : type;
  if (!part->Is(Type::Kind::kScalar) && (is_array || !part->Is(Type::Kind::kVector))) return false;
  const unsigned width = BitWidth(part->scalar);
  return !IsFloat(part->scalar) && !IsSigned(part->scalar) && part->scalar != Scalar::kBool &&
         (width == 16 || width == 32) && (is_array ? type->count : type->components()) <= 3;
}

// Gives how many fields of a record, at any depth, have SV_DispatchGrid, on top of `found`.
unsigned CountGrids(Diagnoser& d, const Type* type, unsigned found) {
  if (!type->Is(Type::Kind::kStruct)) return found;
  if (type->record->base != nullptr) found = CountGrids(d, type->record->base, found);
  for (const Field& field : type->record->fields) {
    const Variable* declaration = field.declaration;
    if (declaration == nullptr ||
        !TextOf(declaration->annotations, Attr::kSemantic).equals_insensitive("SV_DispatchGrid")) {
      found = CountGrids(d, field.type, found);
    } else if (++found > 1) {
      d.reporter.Error(declaration->position, "a record has only one 'SV_DispatchGrid'");
    } else if (!IsGridType(field.type)) {
      d.reporter.Error(declaration->position,
                       "'SV_DispatchGrid' is up to three unsigned integers of 16 or 32 bits, not " +
                           Quote(field.type));
    }
  }
  return found;
}

void DiagnoseGrid(Diagnoser& d, const Annotation* grid) {
  if (grid == nullptr) return;
  int64_t groups = 1;
  for (const Expr* argument : grid->arguments) {
    const int64_t side = IntegerOf(d, *argument).value_or(1);
    if (side > kMaxGridSide)
      return d.reporter.Tolerate(argument->position, "a grid has at most 65,535 groups on a side");
    groups *= std::max<int64_t>(side, 1);
  }
  if (groups > kMaxGrid)
    d.reporter.Tolerate(grid->position, "a grid has at most 16,777,215 groups");
}

void DiagnoseLimits(Diagnoser& d, const Variable& parameter) {
  const ObjectKind* kind = parameter.type->object;
  const bool is_output = kind != nullptr && kind->Is(Class::kNodeOutput);
  const bool is_array = is_output && kind->Has(ObjectKind::kLayered);
  const bool has_count = is_output || (kind != nullptr && kind->Is(Class::kNodeInput) &&
                                       kind->Has(ObjectKind::kOfGroup));
  const auto only_if = [&](Attr id, bool fits, const char* what) {
    const Annotation* annotation = Find(parameter.annotations, id);
    if (annotation != nullptr && !fits)
      d.reporter.Tolerate(annotation->position, Quote(*annotation) + " is only for " + what);
  };
  for (const Attr id : {Attr::kNodeId, Attr::kAllowSparseNodes, Attr::kMaxRecordsSharedWith})
    only_if(id, is_output, "an output");
  for (const Attr id : {Attr::kNodeArraySize, Attr::kUnboundedSparseNodes})
    only_if(id, is_array, "an array of outputs");
  only_if(Attr::kMaxRecords, has_count, "an output, or the input of a coalescing node");
  only_if(Attr::kMaxRecordsSharedWith, Find(parameter.annotations, Attr::kMaxRecords) == nullptr,
          "an output without 'maxrecords'");
  const Annotation* size = Find(parameter.annotations, Attr::kNodeArraySize);
  only_if(
      Attr::kUnboundedSparseNodes,
      size == nullptr || static_cast<int32_t>(IntegerOf(d, *size->arguments[0]).value_or(-1)) == -1,
      "an array without a size");
}

// A coalescing node has a group but no grid, and one that is launched by thread has neither.
void DiagnoseSystemValue(Diagnoser& d, const Variable& parameter, llvm::StringRef launch) {
  const llvm::StringRef semantic = TextOf(parameter.annotations, Attr::kSemantic);
  const auto is = [&](llvm::StringRef name) { return semantic.equals_insensitive(name); };
  const bool of_grid = is("SV_DispatchThreadID") || is("SV_GroupID");
  const bool of_group = is("SV_GroupThreadID") || is("SV_GroupIndex");
  const bool by_thread = launch.equals_insensitive("thread");
  if ((of_grid && (by_thread || launch.equals_insensitive("coalescing"))) ||
      (of_group && by_thread)) {
    d.reporter.Error(parameter.position, "a " + Quote(launch) + " node has no " + Quote(semantic));
  }
}

}  // namespace

void DiagnoseNode(Diagnoser& d, const Function& node) {
  const Annotation* limit = Find(node.annotations, Attr::kNodeMaxDispatchGrid);
  DiagnoseGrid(d, limit);
  DiagnoseGrid(d, Find(node.annotations, Attr::kNodeDispatchGrid));
  bool has_grid = false;
  for (const Variable* parameter : node.parameters) {
    DiagnoseSystemValue(d, *parameter, TextOf(node.annotations, Attr::kNodeLaunch));
    DiagnoseLimits(d, *parameter);
    const ObjectKind* kind = parameter->type->object;
    const Type* record = parameter->type->element;
    if (kind == nullptr || !kind->IsOfNode() || record == nullptr ||
        !record->Is(Type::Kind::kStruct))
      continue;
    const bool is_input = kind->Is(Class::kNodeInput);
    has_grid |= CountGrids(d, record, 0) != 0 && is_input;
    if (LeafCount(record) == 0)
      d.reporter.Error(parameter->position, "the record " + Quote(record) + " is empty");
    if (is_input && IsTracked(record) &&
        !(kind->Has(ObjectKind::kOfDispatch) && kind->Has(ObjectKind::kWritable))) {
      d.reporter.Error(
          parameter->position,
          "a record with [NodeTrackRWInputSharing] comes in as an 'RWDispatchNodeInputRecord'");
    }
  }
  if (limit != nullptr && !has_grid) {
    d.reporter.Tolerate(node.position,
                        "[NodeMaxDispatchGrid] needs an input record with an 'SV_DispatchGrid'");
  }
}

}  // namespace weft::hlsl
