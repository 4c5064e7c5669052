#include "targets/vulkan/models.h"

#include <cassert>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "pipeline/core/triple.h"

namespace weft::vulkan {
namespace {

using Model = spv::ExecutionModel;

// A stage's first row is its usual model.
constexpr std::pair<Stage, Model> kModels[] = {
    {Stage::kPixel, Model::Fragment},
    {Stage::kVertex, Model::Vertex},
    {Stage::kGeometry, Model::Geometry},
    {Stage::kHull, Model::TessellationControl},
    {Stage::kDomain, Model::TessellationEvaluation},
    {Stage::kCompute, Model::GLCompute},
    {Stage::kNode, Model::GLCompute},
    {Stage::kRayGeneration, Model::RayGenerationKHR},
    {Stage::kIntersection, Model::IntersectionKHR},
    {Stage::kAnyHit, Model::AnyHitKHR},
    {Stage::kClosestHit, Model::ClosestHitKHR},
    {Stage::kMiss, Model::MissKHR},
    {Stage::kCallable, Model::CallableKHR},
    {Stage::kMesh, Model::MeshEXT},
    {Stage::kMesh, Model::MeshNV},
    {Stage::kAmplification, Model::TaskEXT},
    {Stage::kAmplification, Model::TaskNV},
};

}  // namespace

Model ModelOf(const Unit& unit, Stage stage) {
  const auto* row = llvm::find_if(kModels, [&](const auto& it) { return it.first == stage; });
  assert(row != std::end(kModels));
  const bool is_nvidia =
      (stage == Stage::kMesh || stage == Stage::kAmplification) &&
      (unit.SpirvVersion() < 0x00010400 || !unit.AllowsExtension("SPV_EXT_mesh_shader"));
  return row[is_nvidia ? 1 : 0].second;
}

std::optional<Stage> StageOf(Model model) {
  const auto* row = llvm::find_if(kModels, [&](const auto& it) { return it.second == model; });
  return row != std::end(kModels) ? std::optional(row->first) : std::nullopt;
}

Stages WhereVolatile(spv::BuiltIn built_in, uint32_t spirv_version) {
  using enum spv::BuiltIn;
  if (built_in == HelperInvocation && spirv_version >= 0x00010600) return {Stage::kPixel};
  if (built_in == RayTmaxKHR) return {Stage::kIntersection};
  const bool is_of_lane =
      llvm::is_contained({SubgroupSize, SubgroupLocalInvocationId, SubgroupEqMask, SubgroupGeMask,
                          SubgroupGtMask, SubgroupLeMask, SubgroupLtMask, SMIDNV, WarpIDNV},
                         built_in);
  if (!is_of_lane) return {};
  return {Stage::kRayGeneration, Stage::kIntersection, Stage::kClosestHit, Stage::kMiss,
          Stage::kCallable};
}

bool MayBeVolatile(const Unit& unit, spv::BuiltIn built_in) {
  const Stages stages = WhereVolatile(built_in, unit.SpirvVersion());
  const Stage own = weft::StageOf(unit.triple);
  return llvm::any_of(kStages, [&](const StageRow& row) {
    return stages.Has(row.stage) && (own == row.stage || own == Stage::kLibrary);
  });
}

}  // namespace weft::vulkan
