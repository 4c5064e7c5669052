#include "pipeline/spirv/validation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/spirv/tools.h"
#include "spirv/unified1/spirv.hpp11"

namespace weft::spirv {
namespace {

std::optional<Violation> Run(llvm::ArrayRef<uint32_t> words, const ValidationRules& rules,
                             bool name_ids) {
  const ToolsContext context(spvContextCreate(rules.environment));
  const Owned<spv_validator_options, spvValidatorOptionsDestroy> owner(spvValidatorOptionsCreate());
  spv_validator_options options = owner.handle;
  spvValidatorOptionsSetRelaxBlockLayout(options, rules.layout == BlockLayout::kRelaxed);
  spvValidatorOptionsSetScalarBlockLayout(options, rules.layout == BlockLayout::kScalar);
  spvValidatorOptionsSetSkipBlockLayout(options, rules.layout == BlockLayout::kUnchecked);
  spvValidatorOptionsSetUniversalLimit(options, spv_validator_limit_max_id_bound, rules.max_bound);
  spvValidatorOptionsSetFriendlyNames(options, name_ids);

  spv_const_binary_t binary = {words.data(), words.size()};
  ToolsDiagnostic diagnostic;
  if (spvValidateWithOptions(context.handle, options, &binary, &diagnostic.handle) == SPV_SUCCESS) {
    return std::nullopt;
  }
  if (!diagnostic.handle) return Violation{"the validator gave no reason"};
  return Violation{llvm::StringRef(diagnostic.handle->error).rtrim().str(),
                   diagnostic.handle->position.index};
}

// The build for Windows has an older validator, which refuses every use of these.
constexpr llvm::StringLiteral kExtensionsOf2026[] = {
    "SPV_EXT_descriptor_heap",
    "SPV_EXT_long_vector",
    "SPV_EXT_shader_invocation_reorder",
};

bool IsNewerThanValidator(llvm::ArrayRef<uint32_t> words) {
  if (llvm::StringRef(spvSoftwareVersionString()) >= "v2026") return false;
  constexpr size_t kHeaderWords = 5;
  for (size_t at = kHeaderWords; at < words.size();) {
    const size_t count = words[at] >> spv::WordCountShift;
    if (count == 0 || count > words.size() - at) break;
    const llvm::StringRef operands(reinterpret_cast<const char*>(&words[at] + 1),
                                   (count - 1) * sizeof(uint32_t));
    if (static_cast<spv::Op>(words[at] & spv::OpCodeMask) == spv::Op::OpExtension &&
        llvm::is_contained(kExtensionsOf2026, operands.rtrim('\0'))) {
      return true;
    }
    at += count;
  }
  return false;
}

}  // namespace

// Naming the ids costs a pass over the module, and only a message needs them.
std::optional<Violation> Validate(llvm::ArrayRef<uint32_t> words, const ValidationRules& rules) {
  if (!Run(words, rules, /*name_ids=*/false) || IsNewerThanValidator(words)) return std::nullopt;
  return Run(words, rules, /*name_ids=*/true);
}

}  // namespace weft::spirv
