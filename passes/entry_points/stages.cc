#include "passes/entry_points/stages.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/objects.h"

namespace weft::entry_points {
namespace {

using Kind = DeclaredType::Kind;
using Mode = spv::ExecutionMode;
using Model = spv::ExecutionModel;

constexpr auto kStages = std::to_array<Stage>({
    {"compute", Model::GLCompute, kComputeIn},
    {"vertex", Model::Vertex, kVertexIn, kVertexOut},
    {"pixel", Model::Fragment, kPixelIn, kPixelOut},
    {"hull", Model::TessellationControl, kHullIn, kHullPointOut, kHullPointIn},
    {"domain", Model::TessellationEvaluation, kDomainIn, kDomainOut, kDomainPointIn},
    {"geometry", Model::Geometry, kGeometryIn, kGeometryOut, kGeometryVertexIn},
    {"mesh", Model::MeshEXT, kMeshIn},
    {"amplification", Model::TaskEXT, kAmplificationIn},
    {"raygeneration", Model::RayGenerationKHR},
    {"intersection", Model::IntersectionKHR},
    {"anyhit", Model::AnyHitKHR},
    {"closesthit", Model::ClosestHitKHR},
    {"miss", Model::MissKHR},
    {"callable", Model::CallableKHR},
});

struct NamedMode {
  llvm::StringLiteral name;
  Mode mode;           // Max for none
  unsigned count = 0;  // of a primitive's vertices
};
using NamedModes = llvm::ArrayRef<NamedMode>;

// The same for a mode that an attribute asks for by being there.
struct FlagMode {
  Attr flag;
  Mode mode;
  unsigned count = 0;
};

constexpr auto kPixelModes = std::to_array<FlagMode>({
    {Attr::kEarlyDepthStencil, Mode::EarlyFragmentTests},
    {Attr::kVkPostDepthCoverage, Mode::PostDepthCoverage},
    {Attr::kVkEarlyAndLateTests, Mode::EarlyAndLateFragmentTestsAMD},
    {Attr::kVkDepthUnchanged, Mode::DepthUnchanged},
    {Attr::kWaveOpsIncludeHelperLanes, Mode::MaximallyReconvergesKHR},
    {Attr::kWaveOpsIncludeHelperLanes, Mode::RequireFullQuadsKHR},
});
constexpr auto kFrontStencilModes = std::to_array<FlagMode>({
    {Attr::kVkStencilRefUnchangedFront, Mode::StencilRefUnchangedFrontAMD},
    {Attr::kVkStencilRefGreaterEqualFront, Mode::StencilRefGreaterFrontAMD},
    {Attr::kVkStencilRefLessEqualFront, Mode::StencilRefLessFrontAMD},
});
constexpr auto kBackStencilModes = std::to_array<FlagMode>({
    {Attr::kVkStencilRefUnchangedBack, Mode::StencilRefUnchangedBackAMD},
    {Attr::kVkStencilRefGreaterEqualBack, Mode::StencilRefGreaterBackAMD},
    {Attr::kVkStencilRefLessEqualBack, Mode::StencilRefLessBackAMD},
});
constexpr auto kDomains = std::to_array<NamedMode>({
    {"tri", Mode::Triangles},
    {"quad", Mode::Quads},
    {"isoline", Mode::Isolines},
});
constexpr auto kPartitionings = std::to_array<NamedMode>({
    {"integer", Mode::SpacingEqual},
    {"fractional_even", Mode::SpacingFractionalEven},
    {"fractional_odd", Mode::SpacingFractionalOdd},
});
constexpr auto kHullTopologies = std::to_array<NamedMode>({
    {"point", Mode::PointMode},
    {"line", Mode::Max},
    {"triangle_cw", Mode::VertexOrderCw},
    {"triangle_ccw", Mode::VertexOrderCcw},
});
constexpr auto kMeshTopologies = std::to_array<NamedMode>({
    {"point", Mode::OutputPoints, 1},
    {"line", Mode::OutputLinesEXT, 2},
    {"triangle", Mode::OutputTrianglesEXT, 3},
});
constexpr auto kInputPrimitives = std::to_array<FlagMode>({
    {Attr::kPoint, Mode::InputPoints, 1},
    {Attr::kLine, Mode::InputLines, 2},
    {Attr::kTriangle, Mode::Triangles, 3},
    {Attr::kLineAdj, Mode::InputLinesAdjacency, 4},
    {Attr::kTriangleAdj, Mode::InputTrianglesAdjacency, 6},
});
// By the vertices of a primitive, from one.
constexpr Mode kStreamModes[] = {Mode::OutputPoints, Mode::OutputLineStrip,
                                 Mode::OutputTriangleStrip};

const NamedMode* FindByName(NamedModes modes, llvm::StringRef name) {
  const auto* found =
      llvm::find_if(modes, [&](const NamedMode& row) { return name.equals_insensitive(row.name); });
  return found != modes.end() ? found : nullptr;
}

const FlagMode* InputPrimitiveOf(Declaration parameter) {
  for (const FlagMode& row : kInputPrimitives) {
    if (parameter.attributes().Has(row.flag)) return &row;
  }
  return nullptr;
}

class ModeReader {
 public:
  ModeReader(Unit& unit, const Stage& stage, Declaration source, llvm::Function& entry)
      : unit_(unit), stage_(stage), source_(source), entry_(entry) {}

  bool Run() {
    ReadOptions();
    switch (stage_.model) {
      case Model::GLCompute:
      case Model::TaskEXT:
        return ReadGroupSize();
      case Model::MeshEXT:
        return ReadGroupSize() && ReadMesh();
      case Model::Fragment:
        return ReadPixel();
      case Model::Geometry:
        return ReadGeometry();
      case Model::TessellationControl:
        return ReadChoice(Attr::kDomain, kDomains, false) &&
               ReadChoice(Attr::kPartitioning, kPartitionings, false) &&
               ReadChoice(Attr::kOutputTopology, kHullTopologies, false) &&
               ReadCount(Attr::kOutputControlPoints, Mode::OutputVertices, 32);
      case Model::TessellationEvaluation:
        return ReadChoice(Attr::kDomain, kDomains, true);
      default:
        return true;
    }
  }

 private:
  void Add(Mode mode, llvm::ArrayRef<AttributeArgument> operands = {}) {
    if (mode != Mode::Max) AddExecutionMode(entry_, mode, operands);
  }

  bool Fail(Declaration at, const llvm::Twine& message) {
    unit_.Error(at.location(), message);
    return false;
  }

  bool Needs(const llvm::Twine& what) {
    return Fail(source_, stage_.name + " shader '" + source_.name() + "' needs " + what);
  }

  void ReadOptions() {
    const Options& options = unit_.options;
    if (options.maximal_reconvergence) Add(Mode::MaximallyReconvergesKHR);
    if (options.ieee_strict) Add(Mode::SignedZeroInfNanPreserve, {32});
    if (options.denorm == "preserve") Add(Mode::DenormPreserve, {32});
    if (options.denorm == "ftz") Add(Mode::DenormFlushToZero, {32});
  }

  bool ReadCount(Attr id, Mode mode, int64_t limit) {
    const int64_t count = source_.attributes().Int(id).value_or(0);
    if (count < 1 || count > limit) {
      return Needs("[" + RowOf(id).name + "(N)] with N from 1 to " + llvm::Twine(limit));
    }
    Add(mode, {count});
    return true;
  }

  bool ReadChoice(Attr id, NamedModes choices, bool is_required) {
    if (!is_required && !source_.attributes().Has(id)) return true;
    if (const NamedMode* row = FindByName(choices, source_.attributes().String(id).value_or(""))) {
      Add(row->mode);
      return true;
    }
    const auto names = llvm::map_range(choices, [](const NamedMode& row) { return row.name; });
    return Needs("[" + RowOf(id).name + "] with one of \"" + llvm::join(names, "\", \"") + "\"");
  }

  // A size that is a specialization constant makes all three of them ids.
  bool ReadGroupSize() {
    const std::optional<Attribute> size = source_.attributes().Find(Attr::kNumThreads);
    if (!size || size->size() != 3) return Needs("[numthreads(X, Y, Z)]");
    llvm::SmallVector<AttributeArgument, 3> operands;
    bool has_id = false;
    for (unsigned i = 0; i < 3; ++i) {
      if (llvm::isa_and_present<llvm::GlobalVariable>(size->Constant(i))) {
        has_id = true;
        operands.emplace_back(size->Constant(i));
      } else if (const int64_t count = size->Int(i).value_or(0); count > 0 && count <= INT32_MAX) {
        operands.emplace_back(count);
      } else {
        return Needs("positive integers in [numthreads]");
      }
    }
    if (has_id && unit_.Environment() != TargetEnvironment::kUniversal15 &&
        unit_.Environment() < TargetEnvironment::kVulkan13) {
      return Needs("-fspv-target-env=vulkan1.3 for a specialization constant in [numthreads]");
    }
    Add(has_id ? Mode::LocalSizeId : Mode::LocalSize, operands);
    if (source_.attributes().Has(Attr::kWaveSize)) {
      unit_.Warning(source_.location(), "ignored-attributes",
                    "[WaveSize] has no SPIR-V form; require the size when creating the pipeline");
    }
    return true;
  }

  unsigned ReadFlags(llvm::ArrayRef<FlagMode> modes) {
    unsigned count = 0;
    for (const FlagMode& row : modes) {
      if (!source_.attributes().Has(row.flag)) continue;
      Add(row.mode);
      ++count;
    }
    return count;
  }

  bool ReadPixel() {
    Add(Mode::OriginUpperLeft);
    ReadFlags(kPixelModes);
    if (ReadFlags(kFrontStencilModes) <= 1 && ReadFlags(kBackStencilModes) <= 1) return true;
    return Fail(source_, "a face can have only one vk::stencil_ref_* attribute");
  }

  bool ReadGeometry() {
    const FlagMode* input = nullptr;
    const ObjectKind* output = nullptr;
    for (const Declaration parameter : source_.parameters()) {
      const auto conflict = [&](llvm::StringRef name, llvm::StringRef earlier) {
        return Fail(parameter, "'" + name + "' conflicts with '" + earlier + "'");
      };
      if (IsStream(parameter.type())) {
        const ObjectKind* stream = parameter.type().object();
        if (output != nullptr && output != stream) return conflict(stream->name, output->name);
        output = stream;
        Add(kStreamModes[stream->vertices - 1]);
      } else if (const FlagMode* row = InputPrimitiveOf(parameter)) {
        const llvm::StringRef name = RowOf(row->flag).name;
        if (input != nullptr && input != row) return conflict(name, RowOf(input->flag).name);
        if (!parameter.type().Is(Kind::kArray) || parameter.type().count() != row->count) {
          return Fail(parameter,
                      "a '" + name + "' input is an array of " + llvm::Twine(row->count));
        }
        input = row;
        Add(row->mode);
      }
    }
    if (input == nullptr) return Needs("an input primitive, such as 'triangle T v[3]'");
    if (output == nullptr) return Needs("an output stream, such as 'inout TriangleStream<T> s'");
    if (!source_.attributes().Has(Attr::kInstance)) {
      Add(Mode::Invocations, {1});
    } else if (!ReadCount(Attr::kInstance, Mode::Invocations, 32)) {
      return false;
    }
    return ReadCount(Attr::kMaxVertexCount, Mode::OutputVertices, 1024);
  }

  // The one parameter with this modifier, which must be an array.
  bool FindMeshOutput(Attr id, std::optional<Declaration>& found) {
    const llvm::StringRef modifier = RowOf(id).name;
    for (const Declaration parameter : source_.parameters()) {
      if (!parameter.attributes().Has(id)) continue;
      if (found) return Fail(parameter, "only one parameter can be '" + modifier + "'");
      if (!parameter.type().Is(Kind::kArray) || parameter.type().count() == 0) {
        return Fail(parameter, "a '" + modifier + "' parameter must be an array with a size");
      }
      found = parameter;
    }
    return true;
  }

  bool ReadMesh() {
    std::optional<Declaration> vertices;
    std::optional<Declaration> indices;
    std::optional<Declaration> primitives;
    if (!ReadChoice(Attr::kOutputTopology, kMeshTopologies, true) ||
        !FindMeshOutput(Attr::kVertices, vertices) || !FindMeshOutput(Attr::kIndices, indices) ||
        !FindMeshOutput(Attr::kPrimitives, primitives)) {
      return false;
    }
    if (!vertices || !indices) return Needs("an 'out vertices' and an 'out indices' parameter");
    const unsigned corners =
        FindByName(kMeshTopologies, source_.attributes().String(Attr::kOutputTopology).value_or(""))
            ->count;
    const DeclaredType index =
        DeclaredType::Vector(DeclaredType::Scalar(entry_.getContext(), Kind::kUint), corners);
    if (indices->type().element().ValueType() != index.ValueType()) {
      return Fail(*indices, "the indices of this topology have type '" + index.ToString() + "'");
    }
    if (primitives && primitives->type().count() != indices->type().count()) {
      return Fail(*primitives, "'primitives' and 'indices' must have the same size");
    }
    Add(Mode::OutputVertices, {vertices->type().count()});
    Add(Mode::OutputPrimitivesEXT, {indices->type().count()});
    return true;
  }

  Unit& unit_;
  const Stage& stage_;
  Declaration source_;
  llvm::Function& entry_;
};

}  // namespace

const Stage* FindStage(llvm::StringRef name) {
  for (const Stage& stage : kStages) {
    if (name.equals_insensitive(stage.name)) return &stage;
  }
  return nullptr;
}

Model ModelOf(const Unit& unit, const Stage& stage) {
  if (stage.model != Model::MeshEXT && stage.model != Model::TaskEXT) return stage.model;
  if (unit.SpirvVersion() >= 0x00010400 && unit.AllowsExtension("SPV_EXT_mesh_shader")) {
    return stage.model;
  }
  return stage.model == Model::MeshEXT ? Model::MeshNV : Model::TaskNV;
}

unsigned PrimitiveVertexCount(Declaration parameter) {
  const FlagMode* row = InputPrimitiveOf(parameter);
  return row != nullptr ? row->count : 0;
}

bool IsStream(DeclaredType type) {
  return type.Is(Kind::kObject) && type.object()->Is(ObjectKind::Class::kStream);
}

bool AddExecutionModes(Unit& unit, const Stage& stage, Declaration source, llvm::Function& entry) {
  return ModeReader(unit, stage, source, entry).Run();
}

}  // namespace weft::entry_points
