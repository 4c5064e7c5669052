// Runs SPIRV-Tools' validator on the binary, under the environment and the layout rules that the
// flags select. -Vd skips it.
//
//   -fvk-use-gl-layout                            the standard rules
//   -fvk-use-dx-layout, -fvk-use-scalar-layout    scalar block layout
//   otherwise                                     relaxed block layout
//
// It first tries the module's digest, which can only say yes. Every error is the validator's own,
// on the whole module.

#include <cstddef>
#include <optional>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "passes/validate/digest.h"
#include "passes/validate/parts.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/target.h"
#include "pipeline/core/unit.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/lines.h"
#include "pipeline/spirv/operands.h"
#include "pipeline/spirv/validation.h"

namespace weft::passes {
namespace {

bool DeclaresLinkage(llvm::ArrayRef<uint32_t> words) {
  constexpr uint32_t kCapability = 2 << spv::WordCountShift | spirv::Word(spv::Op::OpCapability);
  for (size_t i = spirv::kHeaderWords; i + 1 < words.size() && words[i] == kCapability; i += 2) {
    if (words[i + 1] == spirv::Word(spv::Capability::Linkage)) return true;
  }
  return false;
}

// Vulkan takes a library only once it is linked, so its rules do not apply yet.
spv_target_env EnvironmentOf(const Unit& unit) {
  if (unit.target().HasPhysicalPointers()) return SPV_ENV_UNIVERSAL_1_6;
  if (DeclaresLinkage(unit.binary)) return SPV_ENV_UNIVERSAL_1_6;
  switch (unit.Environment()) {
    case TargetEnvironment::kVulkan10:
      return SPV_ENV_VULKAN_1_0;
    case TargetEnvironment::kVulkan11:
      return SPV_ENV_VULKAN_1_1;
    case TargetEnvironment::kVulkan11Spirv14:
      return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
    case TargetEnvironment::kVulkan12:
      return SPV_ENV_VULKAN_1_2;
    case TargetEnvironment::kVulkan13:
      return SPV_ENV_VULKAN_1_3;
    case TargetEnvironment::kVulkan14:
      return SPV_ENV_VULKAN_1_4;
    case TargetEnvironment::kUniversal15:
      break;
  }
  return SPV_ENV_UNIVERSAL_1_6;
}

spirv::BlockLayout LayoutOf(LayoutRules rules) {
  if (rules == LayoutRules::kDefault) return spirv::BlockLayout::kRelaxed;
  return rules == LayoutRules::kGl ? spirv::BlockLayout::kStandard : spirv::BlockLayout::kScalar;
}

Location LocateViolation(llvm::ArrayRef<uint32_t> words, size_t number) {
  const std::optional<spirv::Module> module = llvm::expectedToOptional(spirv::Decode(words));
  if (!module || number == 0) return {};
  for (const auto& section : module->sections) {
    if (number <= section.size()) return spirv::Locate(*module, section[number - 1]);
    number -= section.size();
  }
  return {};
}

Outcome Run(Unit& unit, const PassArguments& arguments) {
  if (!unit.options.validate) return Outcome::kUnchanged;
  const spirv::ValidationRules rules = {EnvironmentOf(unit), LayoutOf(unit.options.layout),
                                        unit.options.max_id};
  if (arguments.Bool("digest")) {
    const auto is_valid = [&](const spirv::Module& part) {
      return !spirv::Validate(Encode(part), rules);
    };
    const std::optional<spirv::Module> digest = validate::Digest(unit.binary, rules.layout);
    if (digest && validate::AllParts(*digest, is_valid)) return Outcome::kUnchanged;
  }
  const std::optional<spirv::Violation> violation = spirv::Validate(unit.binary, rules);
  if (!violation) return Outcome::kUnchanged;

  Location location = LocateViolation(unit.binary, violation->instruction);
  if (location.file.empty() && !unit.files.empty()) location.file = unit.files.front().path;
  unit.Error(location, "the generated SPIR-V is invalid: " + violation->message);
  if (!unit.options.debug.line)
    unit.Note(location, "-Zi shows the source line; -Vd skips this check");
  return Outcome::kFailed;
}

constexpr PassOption kOptions[] = {
    {"digest", "accept a module whose digest is valid, which is quicker to check", true},
};

}  // namespace

const Pass& Validate() {
  static constexpr Pass kPass = {
      .name = "validate",
      .summary = "Check the binary with SPIRV-Tools' validator, unless -Vd is given",
      .takes = Form::kBinary,
      .options = kOptions,
      .run = Run,
  };
  return kPass;
}

}  // namespace weft::passes
