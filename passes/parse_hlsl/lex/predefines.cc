#include "passes/parse_hlsl/lex/predefines.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "pipeline/core/target.h"

namespace weft::hlsl {

std::string Predefines(const Unit& unit) {
  const Options& options = unit.options;
  std::string text;
  const auto define = [&](const llvm::Twine& name, const llvm::Twine& value) {
    text += ("#define " + name + " " + value + "\n").str();
  };
  define("__weft__", "1");
  define("__hlsl_dx_compiler", "1");
  define("__DXC_VERSION_MAJOR", "1");
  define("__DXC_VERSION_MINOR", "9");
  define("__DXC_VERSION_RELEASE", "0");
  define("__DXC_VERSION_COMMITS", "0");
  define("__HLSL_VERSION", llvm::Twine(options.hlsl_version));
  if (options.enable_16bit_types) define("__HLSL_ENABLE_16_BIT", "1");
  for (const StageRow& row : kStages) {
    if (row.profile.empty()) continue;
    const auto number = static_cast<unsigned>(row.stage);
    define("__SHADER_STAGE_" + llvm::StringRef(row.name).upper(), llvm::Twine(number));
    if (row.stage == options.stage) define("__SHADER_TARGET_STAGE", llvm::Twine(number));
  }
  define("__SHADER_TARGET_MAJOR", llvm::Twine(options.shader_model_major));
  define("__SHADER_TARGET_MINOR", llvm::Twine(options.shader_model_minor));
  if (unit.target().IsSpirv()) {
    define("__spirv__", "1");
    text += "#undef __has_feature\n";
    define("__has_feature(name)", "__weft_has_##name");
    define("__weft_has_hlsl_vk_buffer_pointer", "1");
    define("__SPIRV_MAJOR_VERSION__", llvm::Twine(unit.SpirvVersion() >> 16));
    define("__SPIRV_MINOR_VERSION__", llvm::Twine(unit.SpirvVersion() >> 8 & 0xFF));
  }
  text += "#line 1 \"<command line>\"\n";
  for (const llvm::StringRef definition : options.defines) {
    const auto [name, value] = definition.split('\n').first.split('=');
    define(name, definition.contains('=') ? value : "1");
  }
  return text;
}

}  // namespace weft::hlsl
