#include "pipeline/flags/command_line.h"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"
#include "pipeline/system/files.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::Twine;
using namespace llvm::opt;  // The generated table names its constants unqualified.

enum FlagId : unsigned {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "pipeline/flags/command_line.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include "pipeline/flags/command_line.inc"  // NOLINT(readability-duplicate-include)
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

constexpr OptTable::Info kFlags[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "pipeline/flags/command_line.inc"  // NOLINT(readability-duplicate-include)
#undef OPTION
};

struct FlagTable : PrecomputedOptTable {
  FlagTable()
      : PrecomputedOptTable(OptionStrTable, OptionPrefixesTable, kFlags, OptionPrefixesUnion) {}
};

template <typename Struct, typename Field>
using Rows = std::pair<FlagId, Field Struct::*>[];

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

constexpr Rows<RunOptions, bool> kRunSwitches = {
    {OPT_syntax_only, &RunOptions::syntax_only},
    {OPT_print_changed, &RunOptions::print_changed},
    {OPT_verify_each, &RunOptions::verify_each},
    {OPT_time_passes, &RunOptions::time_passes},
};
constexpr Rows<RunOptions, std::string> kRunStrings = {
    {OPT_pipeline, &RunOptions::pipeline},     {OPT_start_after, &RunOptions::start_after},
    {OPT_stop_after, &RunOptions::stop_after}, {OPT_time_trace_file, &RunOptions::time_trace},
    {OPT_report, &RunOptions::report},
};
constexpr Rows<RunOptions, std::vector<std::string>> kRunLists = {
    {OPT_skip, &RunOptions::skip},
    {OPT_print_cfg, &RunOptions::print_cfg},
    {OPT_print_before, &RunOptions::print_before},
    {OPT_print_after, &RunOptions::print_after},
};

constexpr Rows<Outputs, bool> kOutputSwitches = {
    {OPT_H, &Outputs::show_includes},
    {OPT_MP, &Outputs::phony_dependencies},
};
constexpr Rows<Outputs, std::string> kOutputStrings = {
    {OPT_Fo, &Outputs::binary},      {OPT_Fc, &Outputs::assembly},
    {OPT_Fh, &Outputs::header},      {OPT_Vn, &Outputs::header_variable},
    {OPT_Fe, &Outputs::diagnostics}, {OPT_Fre, &Outputs::reflection},
    {OPT_MF, &Outputs::depfile},     {OPT_MT, &Outputs::depfile_target},
};

// The words that a flag takes, and what each means.
template <typename T>
struct Choice {
  llvm::StringLiteral word;
  T value;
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
constexpr Choice<DiagnosticFormat> kDiagnosticFormats[] = {
    {"clang", DiagnosticFormat::kClang},
    {"msvc", DiagnosticFormat::kMsvc},
    {"msvc-fallback", DiagnosticFormat::kMsvc},
    {"sarif", DiagnosticFormat::kSarif},
};
constexpr Choice<std::optional<bool>> kColorModes[] = {
    {"auto", std::nullopt}, {"always", true}, {"never", false}};

constexpr unsigned kNewestShaderModel = 10;
constexpr unsigned kAnyShaderModel = 15;  // what DXC makes of lib_6_x

// Whether there is a file that no preprocessor has written.
bool MayBeSource(StringRef path) {
  if (path.ends_with(".i") || IsStream(path)) return false;
  const std::string bytes = llvm::expectedToOptional(ReadFile(path)).value_or("");
  const StringRef text = StringRef(bytes).ltrim();
  return !text.empty() && !text.starts_with("#line ");
}

// How many values follow a flag that stands on its own; nothing if `name` is no flag.
std::optional<unsigned> CountOfValues(const FlagTable& table, const std::string& name) {
  const std::array<const char*, 5> words = {name.c_str(), "", "", "", ""};
  const InputArgList list(words.data(), words.data() + words.size());
  unsigned index = 0;
  const std::unique_ptr<Arg> flag = table.ParseOneArg(list, index);
  if (flag == nullptr || flag->getOption().matches(OPT_INPUT) ||
      flag->getOption().matches(OPT_UNKNOWN) || (index == 1 && flag->getNumValues() != 0)) {
    return std::nullopt;
  }
  return index - 1;
}

bool TakesPath(const Option& flag) {
  const StringRef value = flag.getUnaliasedOption().getMetaVar();
  return flag.matches(OPT_INPUT) || value.starts_with("FILE") || value == "FOLDER";
}

// Turns parsed flags into a CommandLine. It goes on after an error, and keeps the first.
class Reader {
 public:
  explicit Reader(llvm::ArrayRef<std::string> arguments) : arguments_(SeparateValues(arguments)) {
    const auto pointers = llvm::to_vector(
        llvm::map_range(arguments_, [](const std::string& s) { return s.c_str(); }));
    flags_ = InputArgList(pointers.begin(), pointers.end());
    for (unsigned index = 0; index < pointers.size();) Parse(index);
  }

  llvm::Expected<CommandLine> ReadCommandLine() {
    CommandLine result;
    result.help = flags_.hasArg(OPT_help, OPT_help_hidden);
    result.help_hidden = flags_.hasArg(OPT_help_hidden);
    result.version = flags_.hasArg(OPT_version);
    if (result.help || result.version) return result;

    result.inputs = flags_.getAllArgValues(OPT_INPUT);
    Read(result.options);
    Read(result.run);
    Read(result.diagnostics);
    Read(result.cache);
    ReadIdleFlags(result);
    ReadOutputs(result);
    return Finish(std::move(result));
  }

  llvm::Expected<Options> ReadOptions() {
    Options options;
    Read(options);
    for (const Arg* flag : flags_) {
      if (!flag->getOption().matches(OPT_Recorded) && !flag->getOption().matches(OPT_Ignored)) {
        Fail("'" + flag->getAsString(flags_) + "' is not an option of the compilation");
      }
    }
    return Finish(std::move(options));
  }

 private:
  void Fail(const Twine& message) {
    if (error_.empty()) error_ = message.str();
  }

  template <typename T>
  llvm::Expected<T> Finish(T result) {
    if (!error_.empty()) return llvm::createStringError(error_);
    return result;
  }

  void Parse(unsigned& index) {
    const char* const text = flags_.getArgString(index);
    // /Data/sky.hlsl is a file, though it could be read as the flag /D.
    const bool is_path = text[0] == '/' && llvm::sys::fs::is_regular_file(text);
    if (text[0] == '\0') {
      ++index;
    } else if (is_path) {
      flags_.append(new Arg(table_.getOption(OPT_INPUT), text, index++, text));
    } else if (std::unique_ptr<Arg> flag = table_.ParseOneArg(flags_, index)) {
      if (kHasWindowsPaths && TakesPath(flag->getOption())) {
        for (const char*& path : flag->getValues()) {
          path = flags_.MakeArgString(system::OrdinaryPath(path));
        }
      }
      flags_.append(flag.release());
    } else {
      Fail("'" + Twine(text) + "' is missing a value");
    }
  }

  void RejectUnknownFlags() {
    for (const Arg* flag : flags_.filtered(OPT_Refused)) {
      Fail("'" + flag->getSpelling() + "' is not supported: " + flag->getOption().getHelpText());
    }
    const Arg* unknown = flags_.getLastArg(OPT_UNKNOWN);
    if (unknown == nullptr || flags_.hasArg(OPT_Qunused_arguments)) return;
    const std::string text = unknown->getAsString(flags_);
    std::string nearest;
    const bool near = table_.findNearest(text, nearest) <= 2;
    Fail("unknown flag '" + text + "'" + (near ? "; did you mean '" + nearest + "'?" : ""));
  }

  void ReadIdleFlags(CommandLine& result) {
    for (const Arg* flag : flags_.filtered(OPT_Idle)) {
      const std::string name = "'" + flag->getSpelling().rtrim('=').str() + "'";
      const std::string reason = flag->getOption().getHelpText().str();
      if (!flags_.hasArg(OPT_spirv)) Fail(name + " is not supported: " + reason);
      result.ignored.push_back(name + " is ignored: " + reason);
    }
  }

  // DXC compiles the last input, so its users' lines may have stray words. One that names a file is
  // still an error, since that file would silently not be compiled.
  void DropStrayWords(CommandLine& result) {
    std::vector<std::string>& inputs = result.inputs;
    while (flags_.hasArg(OPT_spirv) && inputs.size() > 1 && inputs.front() != "-" &&
           !llvm::sys::path::has_extension(inputs.front()) &&
           !llvm::sys::fs::is_regular_file(inputs.front())) {
      result.ignored.push_back("'" + inputs.front() + "' is ignored: it is no flag, and no file");
      inputs.erase(inputs.begin());
    }
  }

  void Exclusive(FlagId first, FlagId second) {
    const Arg* a = flags_.getLastArg(first);
    const Arg* b = flags_.getLastArg(second);
    if (a && b) Fail("'" + a->getSpelling() + "' cannot be used with '" + b->getSpelling() + "'");
  }

  void Invalid(const Arg& flag, StringRef value, const Twine& expected) {
    Fail("invalid value '" + value + "' for '" + flag.getSpelling().rtrim('=') + "'; expected " +
         expected);
  }

  uint32_t Number(const Arg& flag, StringRef text, unsigned radix = 10) {
    int32_t number = 0;
    if (text.getAsInteger(radix, number) || number < 0) {
      Invalid(flag, text, "a number from 0 to 2147483647");
    }
    return number;
  }

  BindingSlot Slot(const Arg& flag, unsigned first) {
    return {.binding = Number(flag, flag.getValue(first)),
            .set = Number(flag, flag.getValue(first + 1))};
  }

  template <typename T, size_t N>
  T Choose(const Arg& flag, const Choice<T> (&choices)[N]) {
    for (const Choice<T>& choice : choices) {
      if (choice.word.equals_insensitive(flag.getValue())) return choice.value;
    }
    const auto words = llvm::map_range(choices, [](const Choice<T>& c) { return c.word; });
    Invalid(flag, flag.getValue(), llvm::join(words, ", "));
    return choices[0].value;
  }

  template <typename Field, typename T, size_t N>
  void Set(Field& field, FlagId id, const Choice<T> (&choices)[N]) {
    if (const Arg* flag = flags_.getLastArg(id)) field = Choose(*flag, choices);
  }
  void Set(bool& field, FlagId id) { field = flags_.hasArg(id); }
  void Set(std::vector<std::string>& field, FlagId id) { field = flags_.getAllArgValues(id); }
  void Set(std::string& field, FlagId id) {
    const Arg* flag = flags_.getLastArg(id);
    if (flag == nullptr) return;
    field = flag->getValue();
    if (field.empty()) Fail("'" + flag->getSpelling() + "' is missing a value");
  }
  void Set(std::optional<BindingSlot>& field, FlagId id) {
    if (const Arg* flag = flags_.getLastArg(id)) field = Slot(*flag, 0);
  }

  template <typename Struct, typename... Tables>
  void Read(Struct& fields, const Tables&... tables) {
    const auto read = [&](const auto& rows) {
      for (const auto& [id, field] : rows) Set(fields.*field, id);
    };
    (read(tables), ...);
  }

  void Read(Options& options) {
    RejectUnknownFlags();
    for (const Arg* flag : flags_.filtered(OPT_Recorded)) {
      ArgStringList words;
      flag->render(flags_, words);
      options.arguments.push_back("-" + StringRef(words.front()).drop_front().str());  // never "/"
      llvm::append_range(options.arguments, llvm::drop_begin(words));
    }
    Read(options, kOptionSwitches, kOptionStrings, kOptionLists, kOptionSlots);
    // To DXC an empty value says nothing, as from an empty slot in a table of permutations.
    if (const StringRef entry = flags_.getLastArgValue(OPT_E); !entry.empty())
      options.entry = entry;
    std::erase(options.defines, "");
    Set(options.environment, OPT_target_env, kEnvironments);
    if (options.writable_globals) options.hlsl_version = 2016;
    Set(options.hlsl_version, OPT_HV, kHlslVersions);
    if (options.writable_globals && options.hlsl_version != 2016) Fail("'-Gec' needs '-HV 2016'");
    Set(options.denorm, OPT_denorm, kDenormModes);
    Set(options.alphabetical_stage_io, OPT_stage_io_order, kStageIoOrders);
    if (const Arg* flag = flags_.getLastArg(OPT_encoding)) Choose(*flag, kEncodings);
    Exclusive(OPT_Zpr, OPT_Zpc);
    ReadProfile(options);
    ReadCodeGeneration(options);
    ReadDebug(options.debug);
    ReadBindings(options);
  }

  void ReadProfile(Options& options) {
    const Arg* flag = flags_.getLastArg(OPT_T);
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
      Invalid(*flag, flag->getValue(),
              "a profile such as ps_6_0, with one of the stages " + llvm::join(profiles, ", "));
    }
    options.shader_model_minor = major < 6 ? 0 : minor;  // DXC promotes older models to 6.0.
    if (options.enable_16bit_types &&
        (options.shader_model_minor < 2 || options.hlsl_version < 2018)) {
      Fail("'-enable-16bit-types' needs shader model 6.2 and HLSL 2018, or later");
    }
  }

  void ReadCodeGeneration(Options& options) {
    if (const Arg* flag = flags_.getLastArg(OPT_O0, OPT_O1, OPT_O2, OPT_O3)) {
      options.optimization_level = flag->getOption().getName().back() - '0';
    }
    options.validate = !flags_.hasArg(OPT_Vd);
    options.finite_math_only = flags_.hasFlag(OPT_finite_math_only, OPT_no_finite_math_only, false);
    Exclusive(OPT_Gis, OPT_finite_math_only);
    if (const Arg* flag = flags_.getLastArg(OPT_max_id)) {
      StringRef digits = flag->getValue();
      digits.consume_front_insensitive("0x");
      if (digits.getAsInteger(16, options.max_id)) Invalid(*flag, digits, "a hexadecimal number");
    }
    for (const Arg* flag : flags_.filtered(OPT_extension)) {
      const StringRef name = flag->getValue();
      if (name != "KHR" && !name.starts_with("SPV_")) Invalid(*flag, name, "KHR or SPV_...");
    }
  }

  void ReadDebug(DebugOptions& debug) {
    if (flags_.hasArg(OPT_Zi) && !flags_.hasArg(OPT_debug)) {
      debug = {.file = true, .source = true, .line = true, .tool = true};
    }
    for (const Arg* flag : flags_.filtered(OPT_debug)) {
      const DebugOptions level = Choose(*flag, kDebugLevels);
      debug.file |= level.file;
      debug.source |= level.source;
      debug.line |= level.line;
      debug.tool |= level.tool;
      debug.rich |= level.rich;
      debug.steps |= level.steps;
    }
  }

  void ReadBindings(Options& options) {
    Exclusive(OPT_dx_layout, OPT_gl_layout);
    options.layout = flags_.hasArg(OPT_dx_layout)       ? LayoutRules::kDx
                     : flags_.hasArg(OPT_gl_layout)     ? LayoutRules::kGl
                     : flags_.hasArg(OPT_scalar_layout) ? LayoutRules::kScalar
                                                        : LayoutRules::kDefault;
    if (const Arg* flag = flags_.getLastArg(OPT_auto_binding_space)) {
      options.auto_binding_space = Number(*flag, flag->getValue());
    }
    constexpr std::pair<FlagId, char> kShifts[] = {
        {OPT_b_shift, 'b'}, {OPT_s_shift, 's'}, {OPT_t_shift, 't'}, {OPT_u_shift, 'u'}};
    for (const auto& [id, register_class] : kShifts) {
      Exclusive(id, OPT_bind_register);
      for (const Arg* flag : flags_.filtered(id)) {
        BindingShift& shift = options.shifts.emplace_back();
        shift.register_class = register_class;
        shift.shift = static_cast<int32_t>(Number(*flag, flag->getValue(0)));
        if (StringRef(flag->getValue(1)) != "all") shift.space = Number(*flag, flag->getValue(1));
      }
    }
    for (const Arg* flag : flags_.filtered(OPT_bind_register)) {
      const StringRef name = flag->getValue(0);
      if (name.find_first_of("bstu") != 0) return Invalid(*flag, name, "a register such as t0");
      options.register_bindings.push_back({.register_class = name.front(),
                                           .number = Number(*flag, name.drop_front()),
                                           .space = Number(*flag, flag->getValue(1)),
                                           .slot = Slot(*flag, 2)});
    }
  }

  void Read(RunOptions& run) {
    if (flags_.hasArg(OPT_time_trace)) run.time_trace = "-";
    if (const Arg* flag = flags_.getLastArg(OPT_time_trace_granularity)) {
      run.time_trace_granularity = Number(*flag, flag->getValue());
    }
    Read(run, kRunSwitches, kRunStrings);
    for (const auto& [id, field] : kRunLists) {
      for (const std::string& list : flags_.getAllArgValues(id)) {
        for (const StringRef pass : llvm::split(list, ',')) (run.*field).push_back(pass.str());
      }
    }
  }

  void Read(CacheOptions& cache) {
    if (const Arg* flag = flags_.getLastArg(OPT_cache)) cache.folder = flag->getValue();
    if (const Arg* flag = flags_.getLastArg(OPT_cache_size)) cache.size = flag->getValue();
    if (cache.folder == "") Fail("--cache needs a folder");
  }

  void Read(DiagnosticStyle& style) {
    Set(style.format, OPT_diagnostics_format, kDiagnosticFormats);
    Set(style.color, OPT_color, kColorModes);
    style.show_flag = flags_.hasFlag(OPT_show_option, OPT_no_show_option, true);
  }

  static std::string WithExtension(StringRef path, StringRef extension) {
    if (path == "-") return "-";
    llvm::SmallString<128> result = path;
    llvm::sys::path::replace_extension(result, extension);
    return result.str().str();
  }

  // FXC's form, which DXC long kept: -P OUTPUT INPUT. But `-P *.hlsl` looks the same.
  void ReadFxcPreprocessing(const Arg& flag, CommandLine& result) {
    if (result.inputs.size() != 2) return;
    for (const auto [index, input] : llvm::enumerate(flags_.filtered(OPT_INPUT))) {
      if (input->getIndex() != flag.getIndex() + 1) continue;
      const std::string& path = result.outputs.preprocessed = input->getValue();
      result.inputs.erase(result.inputs.begin() + index);
      if (flag.getOption().matches(OPT_P) && MayBeSource(path)) {
        Fail("'-P' would overwrite '" + path + "' with the text of '" + result.inputs.front() +
             "'; give one input, and name the output with -Fi");
      }
    }
  }

  void ReadOutputs(CommandLine& result) {
    Outputs& outputs = result.outputs;
    Read(outputs, kOutputSwitches, kOutputStrings);
    if (!flags_.hasArg(OPT_spirv, OPT_P) &&
        (StringRef(outputs.binary).ends_with_insensitive(".dxil") ||
         StringRef(outputs.binary).ends_with_insensitive(".cso"))) {
      Fail("'" + outputs.binary +
           "' is named like a DXIL container, but weft writes only SPIR-V; add -spirv if that is "
           "meant");
    }

    const Arg* preprocess = flags_.getLastArg(OPT_P, OPT_Po);
    if (preprocess != nullptr) {
      Set(outputs.preprocessed, OPT_Fi);
      if (outputs.preprocessed.empty()) ReadFxcPreprocessing(*preprocess, result);
    }
    DropStrayWords(result);
    const StringRef input = result.inputs.empty() ? "-" : StringRef(result.inputs.front());
    if (preprocess != nullptr && outputs.preprocessed.empty()) {
      outputs.preprocessed = WithExtension(input, "i");
    }
    if (outputs.depfile.empty() && flags_.hasArg(OPT_MD)) {
      outputs.depfile = WithExtension(outputs.binary.empty() ? input : outputs.binary, "d");
    }
    if (outputs.depfile.empty() && flags_.hasArg(OPT_M)) outputs.depfile = "-";
  }

  const std::vector<std::string> arguments_;
  FlagTable table_;
  InputArgList flags_;
  std::string error_;
};

// How a flag is written with its values, as in "-T PROFILE" or "--target=TRIPLE".
std::string Usage(const Option& flag) {
  const bool joined = flag.getKind() == Option::JoinedClass || flag.getMetaVar().empty();
  return (flag.getPrefixedName() + (joined ? "" : " ") + flag.getMetaVar()).str();
}

}  // namespace

llvm::Expected<CommandLine> ParseCommandLine(llvm::ArrayRef<std::string> arguments) {
  return Reader(arguments).ReadCommandLine();
}

llvm::Expected<CommandLine> ParseCommandLine(const Words& words) {
  llvm::Expected<CommandLine> result = ParseCommandLine(words.arguments);
  if (result) result->argument_files = words.files;
  return result;
}

std::vector<std::string> SeparateValues(llvm::ArrayRef<std::string> arguments) {
  const auto has_space = [](StringRef word) { return llvm::any_of(word, llvm::isSpace); };
  if (llvm::none_of(arguments, has_space)) return arguments;
  const FlagTable table;
  std::vector<std::string> result;
  size_t next_flag = 0;  // in the result; what comes before it is a value
  for (const std::string& argument : arguments) {
    const auto [name, rest] = llvm::getToken(argument);
    const std::optional<unsigned> count =
        result.size() < next_flag ? std::nullopt : CountOfValues(table, name.str());
    const StringRef values = rest.trim();
    if (!count || (*count == 0 && !values.empty())) {
      result.push_back(argument);
      continue;
    }
    result.push_back(name.str());
    next_flag = result.size() + *count;
    if (*count > 1) {
      llvm::SmallVector<StringRef> words;
      llvm::SplitString(values, words);
      result.insert(result.end(), words.begin(), words.end());
    } else if (!values.empty()) {
      // A lone value may have spaces of its own, as a path or a macro does.
      const bool is_quoted = values.size() > 1 && values.front() == '"' && values.back() == '"';
      result.emplace_back(is_quoted ? values.drop_front().drop_back() : values);
    }
  }
  return result;
}

llvm::Expected<Options> ParseOptions(llvm::ArrayRef<std::string> arguments) {
  return Reader(arguments).ReadOptions();
}

std::vector<FlagDescription> DescribeFlags() {
  const FlagTable table;
  std::vector<FlagDescription> descriptions;
  for (const FlagId group : {OPT_Source, OPT_Output, OPT_Code, OPT_Interface, OPT_Warnings,
                             OPT_Pipeline, OPT_General, OPT_Ignored, OPT_Idle, OPT_Refused}) {
    const bool hidden = group == OPT_Ignored || group == OPT_Idle || group == OPT_Refused;
    for (const OptTable::Info& info : kFlags) {
      const Option flag = table.getOption(info.ID);
      if (info.GroupID != group || (flag.getHelpText().empty() && !hidden)) continue;
      descriptions.push_back({.group = table.getOptionHelpText(group),
                              .name = flag.getPrefixedName(),
                              .usage = Usage(flag),
                              .help = flag.getHelpText(),
                              .hidden = hidden});
    }
  }
  return descriptions;
}

}  // namespace weft
