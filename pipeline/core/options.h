// What the command line asks of one compilation. Outputs and debugging aids are the driver's.

#ifndef PIPELINE_CORE_OPTIONS_H_
#define PIPELINE_CORE_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/core/stage.h"

namespace weft {

enum class LayoutRules : uint8_t { kDefault, kDx, kGl, kScalar };

enum class TargetEnvironment : uint8_t {
  kVulkan10,
  kVulkan11,
  kVulkan11Spirv14,
  kVulkan12,
  kVulkan13,
  kVulkan14,
  kUniversal15,
};

struct BindingSlot {
  uint32_t binding = 0;
  uint32_t set = 0;
};

// -fvk-{b,s,t,u}-shift. No space means all spaces.
struct BindingShift {
  char register_class = 'b';
  int32_t shift = 0;
  std::optional<uint32_t> space;
};

// -fvk-bind-register.
struct RegisterBinding {
  char register_class = 'b';
  uint32_t number = 0;
  uint32_t space = 0;
  BindingSlot slot;
};

// -Zi and -fspv-debug.
struct DebugOptions {
  bool file = false;
  bool source = false;
  bool line = false;
  bool tool = false;
  bool rich = false;   // NonSemantic.Shader.DebugInfo.100: functions, scopes and variables
  bool steps = false;  // every statement and every variable's value stays in the module

  // What the IR keeps for scripts and the report. `rich` implies both, and neither is emitted.
  bool calls = false;      // a location's chain of inlined calls
  bool variables = false;  // which values are source variables

  // For the simulator: a constant's undefined components stay so, and are not written as zeros.
  bool undefined = false;
};

struct Options {
  // The arguments that give these options again, as a saved unit records them.
  std::vector<std::string> arguments;

  // -T, as in cs_6_5. There is no stage without it.
  std::optional<Stage> stage;
  unsigned shader_model_major = 6;
  unsigned shader_model_minor = 0;
  std::string entry = "main";
  std::string entry_point_name;  // -fspv-entrypoint-name
  std::string exported;          // --export: a function that a library has as if by `export`
  std::string triple;            // --target
  std::optional<TargetEnvironment> environment;

  // The language.
  std::vector<std::string> defines;  // NAME or NAME=VALUE
  std::vector<std::string> include_directories;
  unsigned hlsl_version = 2021;
  bool enable_16bit_types = false;
  bool row_major = false;         // -Zpr
  bool writable_globals = false;  // -Gec
  bool ignore_line_directives = false;
  bool legacy_macro_expansion = false;
  std::vector<std::string>
      warnings;  // what follows each -W, in order: "no-conversion", "error=..."
  bool warnings_as_errors = false;
  bool no_warnings = false;

  // Code generation.
  unsigned optimization_level = 3;
  bool validate = true;
  bool ieee_strict = false;  // -Gis
  bool finite_math_only = false;
  std::string denorm;  // "any", "preserve", "ftz" or empty
  DebugOptions debug;
  std::vector<std::string> extensions;  // each -fspv-extension
  bool maximal_reconvergence = false;
  bool vulkan_memory_model = false;
  bool reflect = false;  // -fspv-reflect
  bool preserve_bindings = false;
  bool preserve_interface = false;
  bool unknown_image_format = false;
  bool descriptor_heap = false;  // SPV_EXT_descriptor_heap, in place of arrays of descriptors
  bool legacy_buffer_matrix_order = false;
  uint32_t max_id = 0x3FFFFF;

  // Resources.
  LayoutRules layout = LayoutRules::kDefault;
  std::vector<BindingShift> shifts;
  std::vector<RegisterBinding> register_bindings;
  bool auto_shift_bindings = false;
  bool flatten_resource_arrays = false;
  std::optional<uint32_t> auto_binding_space;
  std::optional<BindingSlot> globals_slot;
  std::optional<BindingSlot> resource_heap_slot;
  std::optional<BindingSlot> sampler_heap_slot;
  std::optional<BindingSlot> counter_heap_slot;

  // Stage inputs and outputs.
  bool invert_y = false;
  bool dx_position_w = false;
  bool nonzero_base_instance = false;
  bool nonzero_base_vertex = false;
  bool alphabetical_stage_io = false;
  bool pack_optimized = false;
};

}  // namespace weft

#endif  // PIPELINE_CORE_OPTIONS_H_
