// The one list of shader stages.

#ifndef PIPELINE_CORE_STAGE_H_
#define PIPELINE_CORE_STAGE_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace weft {

// Numbered as HLSL's __SHADER_TARGET_STAGE is. A library is what -T names to get any of the others.
enum class Stage : uint8_t {
  kPixel,
  kVertex,
  kGeometry,
  kHull,
  kDomain,
  kCompute,
  kLibrary,
  kRayGeneration,
  kIntersection,
  kAnyHit,
  kClosestHit,
  kMiss,
  kCallable,
  kMesh,
  kAmplification,
  kNode,
};

struct StageRow {
  Stage stage;
  std::string_view name;     // as in [shader("anyhit")], and in a triple
  std::string_view profile;  // as in -T ps_6_0; empty for a stage that only a library has
  std::string_view noun;     // as in "an any-hit shader cannot..."
};

inline constexpr StageRow kStages[] = {
    {Stage::kPixel, "pixel", "ps", "a pixel shader"},
    {Stage::kVertex, "vertex", "vs", "a vertex shader"},
    {Stage::kGeometry, "geometry", "gs", "a geometry shader"},
    {Stage::kHull, "hull", "hs", "a hull shader"},
    {Stage::kDomain, "domain", "ds", "a domain shader"},
    {Stage::kCompute, "compute", "cs", "a compute shader"},
    {Stage::kLibrary, "library", "lib", "a library"},
    {Stage::kRayGeneration, "raygeneration", "", "a ray generation shader"},
    {Stage::kIntersection, "intersection", "", "an intersection shader"},
    {Stage::kAnyHit, "anyhit", "", "an any-hit shader"},
    {Stage::kClosestHit, "closesthit", "", "a closest-hit shader"},
    {Stage::kMiss, "miss", "", "a miss shader"},
    {Stage::kCallable, "callable", "", "a callable shader"},
    {Stage::kMesh, "mesh", "ms", "a mesh shader"},
    {Stage::kAmplification, "amplification", "as", "an amplification shader"},
    {Stage::kNode, "node", "", "a node shader"},
};

constexpr const StageRow& RowOf(Stage stage) { return kStages[static_cast<size_t>(stage)]; }

// The stage that has `text` in `column`, as in FindStage(&StageRow::profile, "ps").
constexpr std::optional<Stage> FindStage(std::string_view StageRow::* column,
                                         std::string_view text) {
  for (const StageRow& row : kStages) {
    if (!text.empty() && row.*column == text) return row.stage;
  }
  return std::nullopt;
}

class Stages {
 public:
  constexpr Stages() = default;
  constexpr Stages(std::initializer_list<Stage> stages) {
    for (const Stage stage : stages) bits_ |= Bit(stage);
  }

  constexpr bool Has(Stage stage) const { return (bits_ & Bit(stage)) != 0; }
  constexpr Stages operator|(Stages other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr uint32_t Bit(Stage stage) { return 1U << static_cast<unsigned>(stage); }

  uint32_t bits_ = 0;
};

// Those with [numthreads] and groupshared memory.
inline constexpr Stages kGroupStages = {Stage::kCompute, Stage::kMesh, Stage::kAmplification,
                                        Stage::kNode};
inline constexpr Stages kDerivativeStages = kGroupStages | Stages{Stage::kPixel};
inline constexpr Stages kRayStages = {Stage::kRayGeneration, Stage::kIntersection,
                                      Stage::kAnyHit,        Stage::kClosestHit,
                                      Stage::kMiss,          Stage::kCallable};

}  // namespace weft

#endif  // PIPELINE_CORE_STAGE_H_
