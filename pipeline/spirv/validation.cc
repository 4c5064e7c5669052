#include "pipeline/spirv/validation.h"

#include "llvm/ADT/StringRef.h"
#include "pipeline/spirv/tools.h"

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

}  // namespace

// Naming the ids costs a pass over the module, and only a message needs them.
std::optional<Violation> Validate(llvm::ArrayRef<uint32_t> words, const ValidationRules& rules) {
  if (!Run(words, rules, /*name_ids=*/false)) return std::nullopt;
  return Run(words, rules, /*name_ids=*/true);
}

}  // namespace weft::spirv
