#include "passes/declare_capabilities/requirements.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "pipeline/core/target.h"
#include "pipeline/core/triple.h"
#include "pipeline/spirv/lines.h"
#include "pipeline/spirv/operands.h"

namespace weft::passes {
namespace {

using spirv::Entry;
using spirv::Instruction;
using spirv::Section;
using spirv::Version;
using spv::Capability;

const Entry* Describe(Capability capability) {
  return spirv::FindEnumerant(spirv::OperandKind::kCapability, spirv::Word(capability));
}

bool ImpliesShader(Capability capability) {
  const Entry* entry = Describe(capability);
  return capability == Capability::Shader ||
         (entry && llvm::any_of(entry->Capabilities(), ImpliesShader));
}

// The grammar does not say which of two with the same meaning came later.
constexpr Capability kSupersededCapabilities[] = {Capability::RayTracingNV,
                                                  Capability::MeshShadingNV};
constexpr std::string_view kSupersededExtensions[] = {
    "SPV_EXT_physical_storage_buffer", "SPV_NV_compute_shader_derivatives",
    "SPV_NV_fragment_shader_barycentric", "SPV_NV_ray_tracing"};

bool IsSuperseded(Capability it) { return llvm::is_contained(kSupersededCapabilities, it); }
bool IsSuperseded(std::string_view it) { return llvm::is_contained(kSupersededExtensions, it); }

// The grammar does not say what an extension itself needs.
uint32_t FirstVersionWith(std::string_view extension) {
  if (extension == "SPV_KHR_vulkan_memory_model") return Version(1, 3);
  const bool late = extension == "SPV_KHR_ray_tracing" || extension == "SPV_EXT_mesh_shader";
  return late ? Version(1, 4) : Version(1, 0);
}

std::string_view FirstEnvironmentWith(uint32_t version) {
  if (version <= Version(1, 3)) return "vulkan1.1";
  return version <= Version(1, 5) ? "vulkan1.2" : "vulkan1.3";
}

}  // namespace

Requirements::Requirements(Unit& unit) : unit_(unit) {
  for (const Instruction& it : unit.spirv[Section::kCapabilities]) {
    Need(spirv::OperandAt<Capability>(it, 0), it);
  }
  for (const Instruction& it : unit.spirv[Section::kExtensions]) {
    extensions_.emplace(spirv::StringAt(it, 0));
  }
}

void Requirements::Need(Capability capability, const Instruction& at) {
  if (declared_.contains(spirv::Word(capability))) return;
  Enable(capability,
         {spirv::EnumerantName(spirv::OperandKind::kCapability, spirv::Word(capability)), &at});
}

void Requirements::NeedExtension(std::string_view name, const Instruction& at) {
  named_extensions_.push_back({name, &at});
}

void Requirements::NeedVersion(uint32_t version, const Instruction& at) {
  versions_.push_back({version, {spirv::OpcodeName(at.opcode), &at}});
}

void Requirements::Enable(Capability capability, Want want) {
  declared_.insert({spirv::Word(capability), want});
  Imply(capability);
}

void Requirements::Imply(Capability capability) {
  const Entry* entry = Describe(capability);
  if (!enabled_.insert(capability).second || !entry) return;
  // The culling flags work with either kind of ray tracing, and bring in neither.
  if (capability == Capability::RayTraversalPrimitiveCullingKHR) return;
  for (const Capability implied : entry->Capabilities()) Imply(implied);
}

// The one that asks least: core before an extension, and a ray query before a ray pipeline.
Capability Requirements::Choose(const Entry& entry) const {
  return std::ranges::min(entry.Capabilities(), {}, [&](Capability capability) {
    const Entry& candidate = *Describe(capability);
    if (Has(Capability::Kernel) && ImpliesShader(capability)) return 6;
    if (capability == Capability::Kernel || capability == Capability::Addresses) return 5;
    if (candidate.version <= unit_.spirv.version) return 0;
    if (AllowedExtension(candidate).empty()) return IsSuperseded(capability) ? 4 : 3;
    return capability == Capability::RayQueryKHR || capability == Capability::MeshShadingEXT ? 1
                                                                                             : 2;
  });
}

// Demotion is off by default only so that `discard` does not choose it.
bool Requirements::Allows(std::string_view extension) const {
  return extensions_.contains(extension) || unit_.AllowsExtension(extension) ||
         (extension == "SPV_EXT_demote_to_helper_invocation" && unit_.options.extensions.empty());
}

// One that is declared already, or else the first that is not superseded.
std::string_view Requirements::AllowedExtension(const Entry& entry) const {
  std::string_view best;
  for (const spirv::Extension extension : entry.Extensions()) {
    const std::string_view name = extension.Name();
    if (extensions_.contains(name)) return name;
    const bool better = best.empty() || (IsSuperseded(best) && !IsSuperseded(name));
    if (better && Allows(name)) best = name;
  }
  return best;
}

bool Requirements::MayRaiseVersion() const {
  return !unit_.options.environment && !NamesSpirvVersion(unit_.triple);
}

bool Requirements::RaiseVersion(uint32_t version, Want want) {
  if (version <= unit_.spirv.version) return true;
  if (MayRaiseVersion()) {
    unit_.spirv.version = version;
    return true;
  }
  const std::string advice =
      unit_.target().HasPhysicalPointers() && !unit_.options.environment
          ? "name that version in the triple, or none"
          : "use -fspv-target-env=" + std::string(FirstEnvironmentWith(version)) + " or later";
  unit_.Error(spirv::Locate(unit_.spirv, *want.at), llvm::Twine(want.name) + " needs SPIR-V 1." +
                                                        llvm::Twine(version >> 8 & 0xFF) + ": " +
                                                        advice);
  return false;
}

bool Requirements::AddExtension(std::string_view name, Want want) {
  if (extensions_.contains(name)) return true;
  if (!RaiseVersion(FirstVersionWith(name), want)) return false;
  if (!Allows(name)) {
    unit_.Error(spirv::Locate(unit_.spirv, *want.at),
                llvm::Twine(want.name) + " needs the extension " + name +
                    ", which is not allowed: add -fspv-extension=" + name);
    return false;
  }
  extensions_.emplace(name);
  return true;
}

bool Requirements::Provide(const Entry& entry, Want want) {
  if (entry.version <= unit_.spirv.version) return true;
  if (entry.Extensions().empty()) {
    // What has no extension of its own comes with that of its capability.
    const auto from_extension = [](Capability it) { return !Describe(it)->Extensions().empty(); };
    return entry.version == spirv::kNoVersion ||
           llvm::any_of(entry.Capabilities(), from_extension) || RaiseVersion(entry.version, want);
  }
  const std::string_view allowed = AllowedExtension(entry);
  if (allowed.empty() && entry.version != spirv::kNoVersion && MayRaiseVersion()) {
    return RaiseVersion(entry.version, want);
  }
  return AddExtension(allowed.empty() ? entry.Extensions().back().Name() : allowed, want);
}

bool Requirements::Resolve() {
  for (const bool has_choice : {false, true}) {
    for (const auto& [entry, at] : used_) {
      const auto choices = entry->Capabilities();
      if (choices.empty() || (choices.size() > 1) != has_choice) continue;
      const auto is_enough = [&](Capability it) {
        return Has(it) && (has_choice || it == Capability::Matrix);
      };
      if (llvm::none_of(choices, is_enough)) Enable(Choose(*entry), {entry->Name(), at});
    }
  }

  for (const auto& [version, want] : versions_) {
    if (!RaiseVersion(version, want)) return false;
  }
  for (const Want& want : named_extensions_) {
    if (!AddExtension(want.name, {spirv::OpcodeName(want.at->opcode), want.at})) return false;
  }
  for (const auto& [capability, want] : declared_) {
    const Entry* entry = Describe(static_cast<Capability>(capability));
    if (Has(Capability::Kernel) && unit_.target().HasPhysicalPointers() &&
        ImpliesShader(static_cast<Capability>(capability))) {
      unit_.Error(spirv::Locate(unit_.spirv, *want.at),
                  llvm::Twine(want.name) + " is only for shaders, and this module is for OpenCL");
      return false;
    }
    if (entry && !Provide(*entry, want)) return false;
  }
  for (const bool has_choice : {false, true}) {
    for (const auto& [entry, at] : used_) {
      if ((entry->Extensions().size() > 1) != has_choice) continue;
      if (!Provide(*entry, {entry->Name(), at})) return false;
    }
  }
  return true;
}

void Requirements::Declare() {
  std::vector<Instruction> capabilities;
  for (const Capability capability : enabled_) {
    if (!declared_.contains(spirv::Word(capability))) continue;
    capabilities.push_back(
        {.opcode = spv::Op::OpCapability, .operands = {spirv::Word(capability)}});
  }
  std::vector<Instruction> extensions;
  for (const std::string& name : extensions_) {
    extensions.push_back({.opcode = spv::Op::OpExtension});
    spirv::AppendString(extensions.back().operands, name);
  }
  unit_.spirv[Section::kCapabilities] = std::move(capabilities);
  unit_.spirv[Section::kExtensions] = std::move(extensions);
}

}  // namespace weft::passes
