#include "pipeline/core/triple.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

namespace weft {
namespace {

struct EnvironmentRow {
  TargetEnvironment environment;
  unsigned vulkan_minor;
  unsigned spirv_minor;
};

// The first row of a Vulkan version is what a triple means by it.
constexpr EnvironmentRow kEnvironments[] = {
    {TargetEnvironment::kVulkan10, 0, 0},        {TargetEnvironment::kVulkan11, 1, 3},
    {TargetEnvironment::kVulkan11Spirv14, 1, 4}, {TargetEnvironment::kVulkan12, 2, 5},
    {TargetEnvironment::kVulkan13, 3, 6},        {TargetEnvironment::kVulkan14, 4, 6},
    {TargetEnvironment::kUniversal15, 2, 5},
};

const EnvironmentRow& RowOf(TargetEnvironment environment) {
  return kEnvironments[static_cast<size_t>(environment)];
}

constexpr uint32_t HeaderVersion(unsigned minor) { return 0x00010000 | minor << 8; }

std::optional<unsigned> SpirvMinorOf(const llvm::Triple& triple) {
  const llvm::Triple::SubArchType version = triple.getSubArch();
  if (version < llvm::Triple::SPIRVSubArch_v10 || version > llvm::Triple::SPIRVSubArch_v16) {
    return std::nullopt;
  }
  return version - llvm::Triple::SPIRVSubArch_v10;
}

std::string StageName(const llvm::Triple& triple, const Options& options) {
  if (triple.isShaderStageEnvironment()) {
    return llvm::Triple::getEnvironmentTypeName(triple.getEnvironment()).str();
  }
  return std::string(weft::RowOf(options.stage.value_or(Stage::kLibrary)).name);
}

// Without a version, "vulkan" means what it does to LLVM.
std::optional<unsigned> VulkanMinor(const llvm::Triple& triple, const Options& options) {
  if (options.environment) return RowOf(*options.environment).vulkan_minor;
  if (triple.str().empty()) return 0;
  const llvm::VersionTuple version = triple.getOSVersion();
  if (version.empty()) return SpirvMinorOf(triple) == 6U ? 3 : 2;
  const unsigned minor = version.getMinor().value_or(0);
  if (version.getMajor() != 1 || minor > 4) return std::nullopt;
  return minor;
}

}  // namespace

std::optional<llvm::Triple> CanonicalTriple(llvm::StringRef spelled, const Options& options) {
  // Normalizing moves the "vulkan" of "spirv-vulkan-unknown" to its place. It would abort on a
  // shader model that LLVM does not know, and DXIL triples have no old spellings.
  const bool as_is = spelled.empty() || spelled.starts_with("dxil");
  const llvm::Triple triple(as_is ? spelled.str() : llvm::Triple::normalize(spelled));
  const std::string stage = StageName(triple, options);

  if (triple.isDXIL()) {
    const llvm::VersionTuple model = triple.getOSVersion();
    const unsigned minor = model.getMinor().value_or(options.shader_model_minor);
    if ((!model.empty() && model.getMajor() != 6) || minor > 9) return std::nullopt;
    return llvm::Triple("dxil-pc-shadermodel6." + llvm::Twine(minor) + "-" + stage);
  }
  if (spelled.empty() || (triple.isSPIRV() && triple.isVulkanOS())) {
    const std::optional<unsigned> minor = VulkanMinor(triple, options);
    if (!minor) return std::nullopt;
    return llvm::Triple("spirv-unknown-vulkan1." + llvm::Twine(*minor) + "-" + stage);
  }
  if (triple.isSPIR()) {
    return llvm::Triple(triple.isArch64Bit() ? "spirv64" : "spirv32", "unknown", "unknown");
  }
  if (!triple.isSPIRV()) return std::nullopt;
  // LLVM goes by how a name starts and ends, so the spelling may hold anything.
  std::string name = llvm::Triple::getArchTypeName(triple.getArch()).str();
  if (const std::optional<unsigned> minor = SpirvMinorOf(triple)) {
    name += (triple.isSPIRVLogical() ? "1." : "v1.") + std::to_string(*minor);
  }
  return llvm::Triple(name, "unknown", "unknown");
}

Stage StageOf(const llvm::Triple& triple) {
  return FindStage(&StageRow::name, llvm::Triple::getEnvironmentTypeName(triple.getEnvironment()))
      .value_or(Stage::kLibrary);
}

TargetEnvironment EnvironmentOf(const llvm::Triple& triple) {
  if (triple.isSPIRV() && !triple.isVulkanOS()) return TargetEnvironment::kUniversal15;
  const unsigned minor = triple.isVulkanOS() ? triple.getOSVersion().getMinor().value_or(0) : 0;
  for (const EnvironmentRow& row : kEnvironments) {
    if (row.vulkan_minor == minor) return row.environment;
  }
  return TargetEnvironment::kVulkan10;
}

bool NamesSpirvVersion(const llvm::Triple& triple) {
  return !triple.isSPIRV() || triple.isVulkanOS() || SpirvMinorOf(triple);
}

uint32_t SpirvVersionOf(TargetEnvironment environment) {
  return HeaderVersion(RowOf(environment).spirv_minor);
}

uint32_t SpirvVersionOf(const llvm::Triple& triple) {
  if (!triple.isSPIRV() || triple.isVulkanOS()) return SpirvVersionOf(EnvironmentOf(triple));
  return HeaderVersion(SpirvMinorOf(triple).value_or(4));
}

}  // namespace weft
