#include "passes/entry_points/spirv/modes.h"

#include <cassert>

#include "passes/entry_points/spirv/nodes.h"
#include "pipeline/core/target.h"
#include "pipeline/ir/decorations.h"

namespace weft::entry_points {
namespace {

using Mode = spv::ExecutionMode;

struct Flag {
  Attr attribute;
  Mode mode;
};

constexpr Flag kPixelFlags[] = {
    {Attr::kEarlyDepthStencil, Mode::EarlyFragmentTests},
    {Attr::kVkPostDepthCoverage, Mode::PostDepthCoverage},
    {Attr::kVkEarlyAndLateTests, Mode::EarlyAndLateFragmentTestsAMD},
    {Attr::kVkDepthUnchanged, Mode::DepthUnchanged},
    {Attr::kWaveOpsIncludeHelperLanes, Mode::MaximallyReconvergesKHR},
    {Attr::kWaveOpsIncludeHelperLanes, Mode::RequireFullQuadsKHR},
};
constexpr Flag kFrontStencilFlags[] = {
    {Attr::kVkStencilRefUnchangedFront, Mode::StencilRefUnchangedFrontAMD},
    {Attr::kVkStencilRefGreaterEqualFront, Mode::StencilRefGreaterFrontAMD},
    {Attr::kVkStencilRefLessEqualFront, Mode::StencilRefLessFrontAMD},
};
constexpr Flag kBackStencilFlags[] = {
    {Attr::kVkStencilRefUnchangedBack, Mode::StencilRefUnchangedBackAMD},
    {Attr::kVkStencilRefGreaterEqualBack, Mode::StencilRefGreaterBackAMD},
    {Attr::kVkStencilRefLessEqualBack, Mode::StencilRefLessBackAMD},
};
constexpr Flag kInputPrimitives[] = {
    {Attr::kPoint, Mode::InputPoints},
    {Attr::kLine, Mode::InputLines},
    {Attr::kTriangle, Mode::Triangles},
    {Attr::kLineAdj, Mode::InputLinesAdjacency},
    {Attr::kTriangleAdj, Mode::InputTrianglesAdjacency},
};

// By Domain, Partitioning and Topology.
constexpr Mode kDomains[] = {Mode::Triangles, Mode::Quads, Mode::Isolines};
constexpr Mode kPartitionings[] = {Mode::SpacingEqual, Mode::SpacingFractionalEven,
                                   Mode::SpacingFractionalOdd};
constexpr std::optional<Mode> kTopologies[] = {Mode::PointMode, std::nullopt, Mode::VertexOrderCw,
                                               Mode::VertexOrderCcw};
// By the vertices of a primitive, less one.
constexpr Mode kStrips[] = {Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip};
constexpr Mode kMeshes[] = {Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT};

// Returns how many it added.
unsigned AddFlags(llvm::ArrayRef<Flag> flags, Declaration declaration, llvm::Function& entry) {
  unsigned count = 0;
  for (const auto [attribute, mode] : flags) {
    if (!declaration.attributes().Has(attribute)) continue;
    AddExecutionMode(entry, mode);
    ++count;
  }
  return count;
}

void AddOptions(const Options& options, llvm::Function& entry) {
  if (options.maximal_reconvergence) AddExecutionMode(entry, Mode::MaximallyReconvergesKHR);
  if (options.ieee_strict) AddExecutionMode(entry, Mode::SignedZeroInfNanPreserve, {32});
  if (options.denorm == "preserve") AddExecutionMode(entry, Mode::DenormPreserve, {32});
  if (options.denorm == "ftz") AddExecutionMode(entry, Mode::DenormFlushToZero, {32});
}

// A size that is a specialization constant makes all three of them ids.
bool AddGroupSize(Unit& unit, const Shader& shader, llvm::Function& entry) {
  const bool has_id = HasSpecializedSize(shader.source);
  if (has_id && unit.Environment() != TargetEnvironment::kUniversal15 &&
      unit.Environment() < TargetEnvironment::kVulkan13) {
    return shader.Needs(unit,
                        "-fspv-target-env=vulkan1.3 for a specialization constant in [numthreads]");
  }
  const std::optional<Attribute> size = shader.source.attributes().Find(Attr::kNumThreads);
  assert((size || shader.launch == Launch::kThread) && "ReadShader asks for it");
  llvm::SmallVector<AttributeArgument, 3> operands;
  for (unsigned i = 0; i < 3; ++i) {
    const std::optional<int64_t> count = size ? size->Int(i) : 1;
    operands.push_back(count ? AttributeArgument(*count) : AttributeArgument(size->Constant(i)));
  }
  AddExecutionMode(entry, has_id ? Mode::LocalSizeId : Mode::LocalSize, operands);
  if (shader.source.attributes().Has(Attr::kWaveSize)) {
    unit.Warning(shader.source.location(), "ignored-attributes",
                 "[WaveSize] has no SPIR-V form; require the size when creating the pipeline");
  }
  return true;
}

bool AddPixel(Unit& unit, Declaration source, llvm::Function& entry) {
  AddExecutionMode(entry, Mode::OriginUpperLeft);
  AddFlags(kPixelFlags, source, entry);
  if (AddFlags(kFrontStencilFlags, source, entry) <= 1 &&
      AddFlags(kBackStencilFlags, source, entry) <= 1) {
    return true;
  }
  unit.Error(source.location(), "a face can have only one vk::stencil_ref_* attribute");
  return false;
}

bool AddTessellation(Unit& unit, const Shader& shader, llvm::Function& entry) {
  if (shader.partitioning == Partitioning::kPowerOfTwo) {
    unit.Error(shader.source.location(), unit.target().CannotExpress("[partitioning(\"pow2\")]"));
    return false;
  }
  const auto add = [&](const auto& modes, auto choice) {
    if (!choice) return;
    const std::optional<Mode> mode = modes[static_cast<size_t>(*choice)];
    if (mode) AddExecutionMode(entry, *mode);
  };
  add(kDomains, shader.domain);
  add(kPartitionings, shader.partitioning);
  add(kTopologies, shader.topology);
  return true;
}

void AddGeometry(const Shader& shader, llvm::Function& entry) {
  for (const Declaration parameter : shader.source.parameters()) {
    if (const ObjectKind* stream = AsObject(parameter.type(), ObjectKind::Class::kStream)) {
      AddExecutionMode(entry, kStrips[stream->vertices - 1]);
    } else {
      AddFlags(kInputPrimitives, parameter, entry);
    }
  }
  AddExecutionMode(entry, Mode::Invocations, {shader.instances});
}

}  // namespace

bool AddExecutionModes(Unit& unit, const Shader& shader, llvm::Function& entry) {
  AddOptions(unit.options, entry);
  if (shader.stage == Stage::kPixel) return AddPixel(unit, shader.source, entry);
  if (kGroupStages.Has(shader.stage) && !AddGroupSize(unit, shader, entry)) return false;
  if (shader.stage == Stage::kNode) return AddNodeModes(unit, shader, entry);
  if (!AddTessellation(unit, shader, entry)) return false;
  if (shader.stage == Stage::kGeometry) AddGeometry(shader, entry);
  if (shader.corners != 0) AddExecutionMode(entry, kMeshes[shader.corners - 1]);
  if (shader.output_vertices != 0) {
    AddExecutionMode(entry, Mode::OutputVertices, {shader.output_vertices});
  }
  if (shader.output_primitives != 0) {
    AddExecutionMode(entry, Mode::OutputPrimitivesEXT, {shader.output_primitives});
  }
  return true;
}

void AddDepthModes(llvm::ArrayRef<Element> elements, llvm::Function& entry) {
  for (const Element& element : elements) {
    if (element.row->built_in != spv::BuiltIn::FragDepth) continue;
    AddExecutionMode(entry, Mode::DepthReplacing);
    if (element.semantic.Is("SV_DepthGreaterEqual")) AddExecutionMode(entry, Mode::DepthGreater);
    if (element.semantic.Is("SV_DepthLessEqual")) AddExecutionMode(entry, Mode::DepthLess);
  }
}

}  // namespace weft::entry_points
