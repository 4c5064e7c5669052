#include "pipeline/flags/read_options.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::opt::Arg;

constexpr Rows<Options, bool> kOptionSwitches = {
    {OPT_enable_16bit_types, &Options::enable_16bit_types},
    {OPT_Zpr, &Options::row_major},
    {OPT_Gec, &Options::writable_globals},
    {OPT_ignore_line_directives, &Options::ignore_line_directives},
    {OPT_legacy_macro_expansion, &Options::legacy_macro_expansion},
    {OPT_WX, &Options::warnings_as_errors},
    {OPT_no_warnings, &Options::no_warnings},
    {OPT_Gis, &Options::ieee_strict},
    {OPT_maximal_reconvergence, &Options::maximal_reconvergence},
    {OPT_vulkan_memory_model, &Options::vulkan_memory_model},
    {OPT_reflect, &Options::reflect},
    {OPT_preserve_bindings, &Options::preserve_bindings},
    {OPT_preserve_interface, &Options::preserve_interface},
    {OPT_descriptor_heap, &Options::descriptor_heap},
    {OPT_unknown_image_format, &Options::unknown_image_format},
    {OPT_legacy_buffer_matrix_order, &Options::legacy_buffer_matrix_order},
    {OPT_auto_shift_bindings, &Options::auto_shift_bindings},
    {OPT_flatten_resource_arrays, &Options::flatten_resource_arrays},
    {OPT_invert_y, &Options::invert_y},
    {OPT_dx_position_w, &Options::dx_position_w},
    {OPT_nonzero_base_instance, &Options::nonzero_base_instance},
    {OPT_nonzero_base_vertex, &Options::nonzero_base_vertex},
    {OPT_pack_optimized, &Options::pack_optimized},
};
constexpr Rows<Options, std::string> kOptionStrings = {
    {OPT_entrypoint_name, &Options::entry_point_name},
    {OPT_export, &Options::exported},
    {OPT_target, &Options::triple},
};
constexpr Rows<Options, std::vector<std::string>> kOptionLists = {
    {OPT_D, &Options::defines},
    {OPT_I, &Options::include_directories},
    {OPT_W, &Options::warnings},
    {OPT_extension, &Options::extensions},
};
constexpr Rows<Options, std::optional<BindingSlot>> kOptionSlots = {
    {OPT_bind_globals, &Options::globals_slot},
    {OPT_bind_resource_heap, &Options::resource_heap_slot},
    {OPT_bind_sampler_heap, &Options::sampler_heap_slot},
    {OPT_bind_counter_heap, &Options::counter_heap_slot},
};

constexpr Choice<TargetEnvironment> kEnvironments[] = {
    {"vulkan1.0", TargetEnvironment::kVulkan10},
    {"vulkan1.1", TargetEnvironment::kVulkan11},
    {"vulkan1.1spirv1.4", TargetEnvironment::kVulkan11Spirv14},
    {"vulkan1.2", TargetEnvironment::kVulkan12},
    {"vulkan1.3", TargetEnvironment::kVulkan13},
    {"vulkan1.4", TargetEnvironment::kVulkan14},
    {"universal1.5", TargetEnvironment::kUniversal15},
};
constexpr Choice<DebugOptions> kDebugLevels[] = {
    {"file", {.file = true}},
    {"source", {.file = true, .source = true}},
    {"line", {.file = true, .source = true, .line = true}},
    {"tool", {.tool = true}},
    {"rich", {.file = true, .line = true, .rich = true}},
    {"rich-with-source", {.file = true, .source = true, .line = true, .rich = true}},
    {"steps", {.file = true, .line = true, .rich = true, .steps = true}},
    {"vulkan", {.file = true, .line = true, .rich = true}},
    {"vulkan-with-source", {.file = true, .source = true, .line = true, .rich = true}},
};
// DXC gives the version in progress the number 2029, and lacks the one after it.
constexpr Choice<unsigned> kHlslVersions[] = {{"2016", 2016}, {"2017", 2017}, {"2018", 2018},
                                              {"2021", 2021}, {"202x", 2029}, {"202y", 2030}};
constexpr Choice<const char*> kDenormModes[] = {
    {"any", "any"}, {"preserve", "preserve"}, {"ftz", "ftz"}};
constexpr Choice<bool> kStageIoOrders[] = {{"decl", false}, {"alpha", true}};
constexpr Choice<bool> kEncodings[] = {{"utf8", true}};

constexpr unsigned kNewestShaderModel = 10;
constexpr unsigned kAnyShaderModel = 15;  // what DXC makes of lib_6_x

void ReadProfile(FlagReader& flags, Options& options) {
  const Arg* flag = flags->getLastArg(OPT_T);
  if (flag == nullptr) return;
  const auto [stage, model] = StringRef(flag->getValue()).split('_');
  const auto [major_text, minor_text] = model.split('_');
  unsigned major = 0;
  unsigned minor = kAnyShaderModel;
  options.stage = FindStage(&StageRow::profile, stage);
  const bool any = options.stage == Stage::kLibrary && model == "6_x";
  if (!options.stage || major_text.getAsInteger(10, major) || major < 4 || major > 6 ||
      (!any && (minor_text.getAsInteger(10, minor) || minor > kNewestShaderModel))) {
    llvm::SmallVector<StringRef> profiles;
    for (const StageRow& row : kStages) {
      if (!row.profile.empty()) profiles.push_back(row.profile);
    }
    flags.Invalid(*flag, flag->getValue(),
                  "a profile such as ps_6_0, with one of the stages " + llvm::join(profiles, ", "));
  }
  options.shader_model_minor = major < 6 ? 0 : minor;  // DXC promotes older models to 6.0.
  if (options.enable_16bit_types &&
      (options.shader_model_minor < 2 || options.hlsl_version < 2018)) {
    flags.Fail("'-enable-16bit-types' needs shader model 6.2 and HLSL 2018, or later");
  }
}

void ReadCodeGeneration(FlagReader& flags, Options& options) {
  if (const Arg* flag = flags->getLastArg(OPT_O0, OPT_O1, OPT_O2, OPT_O3)) {
    options.optimization_level = flag->getOption().getName().back() - '0';
  }
  options.validate = !flags->hasArg(OPT_Vd);
  options.finite_math_only = flags->hasFlag(OPT_finite_math_only, OPT_no_finite_math_only, false);
  flags.Exclusive(OPT_Gis, OPT_finite_math_only);
  if (const Arg* flag = flags->getLastArg(OPT_max_id)) {
    StringRef digits = flag->getValue();
    digits.consume_front_insensitive("0x");
    if (digits.getAsInteger(16, options.max_id))
      flags.Invalid(*flag, digits, "a hexadecimal number");
  }
  for (const Arg* flag : flags->filtered(OPT_extension)) {
    const StringRef name = flag->getValue();
    if (name != "KHR" && !name.starts_with("SPV_")) flags.Invalid(*flag, name, "KHR or SPV_...");
  }
}

void ReadDebug(FlagReader& flags, DebugOptions& debug) {
  if (flags->hasArg(OPT_Zi) && !flags->hasArg(OPT_debug)) {
    debug = {.file = true, .source = true, .line = true, .tool = true};
  }
  for (const Arg* flag : flags->filtered(OPT_debug)) {
    const DebugOptions level = flags.Choose(*flag, kDebugLevels);
    debug.file |= level.file;
    debug.source |= level.source;
    debug.line |= level.line;
    debug.tool |= level.tool;
    debug.rich |= level.rich;
    debug.steps |= level.steps;
  }
}

void ReadBindings(FlagReader& flags, Options& options) {
  flags.Exclusive(OPT_dx_layout, OPT_gl_layout);
  options.layout = flags->hasArg(OPT_dx_layout)       ? LayoutRules::kDx
                   : flags->hasArg(OPT_gl_layout)     ? LayoutRules::kGl
                   : flags->hasArg(OPT_scalar_layout) ? LayoutRules::kScalar
                                                      : LayoutRules::kDefault;
  if (const Arg* flag = flags->getLastArg(OPT_auto_binding_space)) {
    options.auto_binding_space = flags.Number(*flag, flag->getValue());
  }
  constexpr std::pair<FlagId, char> kShifts[] = {
      {OPT_b_shift, 'b'}, {OPT_s_shift, 's'}, {OPT_t_shift, 't'}, {OPT_u_shift, 'u'}};
  for (const auto& [id, register_class] : kShifts) {
    flags.Exclusive(id, OPT_bind_register);
    for (const Arg* flag : flags->filtered(id)) {
      BindingShift& shift = options.shifts.emplace_back();
      shift.register_class = register_class;
      shift.shift = static_cast<int32_t>(flags.Number(*flag, flag->getValue(0)));
      if (StringRef(flag->getValue(1)) != "all")
        shift.space = flags.Number(*flag, flag->getValue(1));
    }
  }
  for (const Arg* flag : flags->filtered(OPT_bind_register)) {
    const StringRef name = flag->getValue(0);
    if (name.find_first_of("bstu") != 0) return flags.Invalid(*flag, name, "a register such as t0");
    options.register_bindings.push_back({.register_class = name.front(),
                                         .number = flags.Number(*flag, name.drop_front()),
                                         .space = flags.Number(*flag, flag->getValue(1)),
                                         .slot = flags.Slot(*flag, 2)});
  }
}

}  // namespace

Options ReadOptions(FlagReader& flags) {
  flags.RejectUnknownFlags();
  Options options;
  for (const Arg* flag : flags->filtered(OPT_Recorded)) {
    llvm::opt::ArgStringList words;
    flag->render(flags.list(), words);
    options.arguments.push_back("-" + StringRef(words.front()).drop_front().str());  // never "/"
    llvm::append_range(options.arguments, llvm::drop_begin(words));
  }
  flags.Fill(options, kOptionSwitches, kOptionStrings, kOptionLists, kOptionSlots);
  // To DXC an empty value says nothing, as from an empty slot in a table of permutations.
  if (const StringRef entry = flags->getLastArgValue(OPT_E); !entry.empty()) options.entry = entry;
  std::erase(options.defines, "");
  flags.Set(options.environment, OPT_target_env, kEnvironments);
  if (options.writable_globals) options.hlsl_version = 2016;
  flags.Set(options.hlsl_version, OPT_HV, kHlslVersions);
  if (options.writable_globals && options.hlsl_version != 2016)
    flags.Fail("'-Gec' needs '-HV 2016'");
  flags.Set(options.denorm, OPT_denorm, kDenormModes);
  flags.Set(options.alphabetical_stage_io, OPT_stage_io_order, kStageIoOrders);
  if (const Arg* flag = flags->getLastArg(OPT_encoding)) flags.Choose(*flag, kEncodings);
  flags.Exclusive(OPT_Zpr, OPT_Zpc);
  ReadProfile(flags, options);
  ReadCodeGeneration(flags, options);
  ReadDebug(flags, options.debug);
  ReadBindings(flags, options);
  return options;
}

}  // namespace weft
