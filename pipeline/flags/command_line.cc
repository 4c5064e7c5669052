#include "pipeline/flags/command_line.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "pipeline/flags/flag_reader.h"
#include "pipeline/flags/read_options.h"
#include "pipeline/support/files.h"
#include "pipeline/support/paths.h"

namespace weft {
namespace {

using llvm::StringRef;
using llvm::opt::Arg;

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

constexpr Choice<DiagnosticFormat> kDiagnosticFormats[] = {
    {"clang", DiagnosticFormat::kClang},
    {"msvc", DiagnosticFormat::kMsvc},
    {"msvc-fallback", DiagnosticFormat::kMsvc},
    {"sarif", DiagnosticFormat::kSarif},
};
constexpr Choice<std::optional<bool>> kColorModes[] = {
    {"auto", std::nullopt}, {"always", true}, {"never", false}};

// Whether there is a file that no preprocessor has written.
bool MayBeSource(StringRef path) {
  if (path.ends_with(".i") || IsStream(path)) return false;
  const std::string bytes = llvm::expectedToOptional(ReadFile(path)).value_or("");
  const StringRef text = StringRef(bytes).ltrim();
  return !text.empty() && !text.starts_with("#line ");
}

void ReadIdleFlags(FlagReader& flags, CommandLine& result) {
  for (const Arg* flag : flags->filtered(OPT_Idle)) {
    const std::string name = "'" + flag->getSpelling().rtrim('=').str() + "'";
    const std::string reason = flag->getOption().getHelpText().str();
    if (!flags->hasArg(OPT_spirv)) flags.Fail(name + " is not supported: " + reason);
    result.ignored.push_back(name + " is ignored: " + reason);
  }
}

// What starts with a slash and is no flag has been taken for an input.
bool LooksLikeFlag(StringRef input) {
  return input.starts_with('/') && !input.drop_front().split('=').first.contains('/') &&
         !llvm::sys::fs::exists(input);
}

void RejectSlashedFlags(FlagReader& flags, llvm::ArrayRef<std::string> inputs) {
  if (inputs.size() < 2) return;
  for (const std::string& input : llvm::make_filter_range(inputs, LooksLikeFlag)) {
    flags.Fail("'" + input + "' is no flag, and no file" + flags.Suggestion(input));
  }
}

// DXC compiles the last input, so its users' lines may have stray words. One that names a file is
// still an error, since that file would silently not be compiled.
void DropStrayWords(FlagReader& flags, CommandLine& result) {
  std::vector<std::string>& inputs = result.inputs;
  while (flags->hasArg(OPT_spirv) && inputs.size() > 1 && inputs.front() != "-" &&
         !llvm::sys::path::has_extension(inputs.front()) &&
         !llvm::sys::fs::is_regular_file(inputs.front())) {
    result.ignored.push_back(
        "'" + inputs.front() + "' is ignored: it is no flag, and no file" +
        (LooksLikeFlag(inputs.front()) ? flags.Suggestion(inputs.front()) : ""));
    inputs.erase(inputs.begin());
  }
}

void Read(FlagReader& flags, RunOptions& run) {
  if (flags->hasArg(OPT_time_trace)) run.time_trace = "-";
  if (const Arg* flag = flags->getLastArg(OPT_time_trace_granularity)) {
    run.time_trace_granularity = flags.Number(*flag, flag->getValue());
  }
  flags.Fill(run, kRunSwitches, kRunStrings);
  for (const auto& [id, field] : kRunLists) {
    for (const std::string& list : flags->getAllArgValues(id)) {
      for (const StringRef pass : llvm::split(list, ',')) (run.*field).push_back(pass.str());
    }
  }
}

void Read(FlagReader& flags, CacheOptions& cache) {
  if (const Arg* flag = flags->getLastArg(OPT_cache)) cache.folder = flag->getValue();
  if (const Arg* flag = flags->getLastArg(OPT_cache_size)) cache.size = flag->getValue();
  if (cache.folder == "") flags.Fail("--cache needs a folder");
}

void Read(FlagReader& flags, DiagnosticStyle& style) {
  flags.Set(style.format, OPT_diagnostics_format, kDiagnosticFormats);
  flags.Set(style.color, OPT_color, kColorModes);
  style.show_flag = flags->hasFlag(OPT_show_option, OPT_no_show_option, true);
}

std::string WithExtension(StringRef path, StringRef extension) {
  if (path == "-") return "-";
  llvm::SmallString<128> result = path;
  llvm::sys::path::replace_extension(result, extension);
  return result.str().str();
}

// FXC's form, which DXC long kept: -P OUTPUT INPUT. But `-P *.hlsl` looks the same.
void ReadFxcPreprocessing(FlagReader& flags, const Arg& flag, CommandLine& result) {
  if (result.inputs.size() != 2) return;
  for (const auto [index, input] : llvm::enumerate(flags->filtered(OPT_INPUT))) {
    if (input->getIndex() != flag.getIndex() + 1) continue;
    const std::string& path = result.outputs.preprocessed = input->getValue();
    result.inputs.erase(result.inputs.begin() + index);
    if (flag.getOption().matches(OPT_P) && MayBeSource(path)) {
      flags.Fail("'-P' would overwrite '" + path + "' with the text of '" + result.inputs.front() +
                 "'; give one input, and name the output with -Fi");
    }
  }
}

void ReadOutputs(FlagReader& flags, CommandLine& result) {
  Outputs& outputs = result.outputs;
  flags.Fill(outputs, kOutputSwitches, kOutputStrings);
  if (!flags->hasArg(OPT_spirv, OPT_P) &&
      (StringRef(outputs.binary).ends_with_insensitive(".dxil") ||
       StringRef(outputs.binary).ends_with_insensitive(".cso"))) {
    flags.Fail(
        "'" + outputs.binary +
        "' is named like a DXIL container, but weft writes only SPIR-V; add -spirv if that is "
        "meant");
  }

  const Arg* preprocess = flags->getLastArg(OPT_P, OPT_Po);
  if (preprocess != nullptr) {
    flags.Set(outputs.preprocessed, OPT_Fi);
    if (outputs.preprocessed.empty()) ReadFxcPreprocessing(flags, *preprocess, result);
  }
  DropStrayWords(flags, result);
  const StringRef input = result.inputs.empty() ? "-" : StringRef(result.inputs.front());
  if (preprocess != nullptr && outputs.preprocessed.empty()) {
    outputs.preprocessed = WithExtension(input, "i");
  }
  if (outputs.depfile.empty() && flags->hasArg(OPT_MD)) {
    outputs.depfile = WithExtension(outputs.binary.empty() ? input : outputs.binary, "d");
  }
  if (outputs.depfile.empty() && flags->hasArg(OPT_M)) outputs.depfile = "-";
}

}  // namespace

llvm::Expected<CommandLine> ParseCommandLine(llvm::ArrayRef<std::string> arguments) {
  FlagReader flags(arguments);
  CommandLine result;
  result.help = flags->hasArg(OPT_help, OPT_help_hidden);
  result.help_hidden = flags->hasArg(OPT_help_hidden);
  result.version = flags->hasArg(OPT_version);
  if (result.help || result.version) return result;

  result.inputs = flags->getAllArgValues(OPT_INPUT);
  result.options = ReadOptions(flags);
  Read(flags, result.run);
  Read(flags, result.diagnostics);
  Read(flags, result.cache);
  ReadIdleFlags(flags, result);
  ReadOutputs(flags, result);
  RejectSlashedFlags(flags, result.inputs);
  return flags.Finish(std::move(result));
}

llvm::Expected<CommandLine> ParseCommandLine(const Words& words) {
  llvm::Expected<CommandLine> result = ParseCommandLine(words.arguments);
  if (result) result->argument_files = words.files;
  return result;
}

llvm::Expected<Options> ParseOptions(llvm::ArrayRef<std::string> arguments) {
  FlagReader flags(arguments);
  Options options = ReadOptions(flags);
  for (const Arg* flag : flags.list()) {
    if (!flag->getOption().matches(OPT_Recorded) && !flag->getOption().matches(OPT_Ignored)) {
      flags.Fail("'" + flag->getAsString(flags.list()) + "' is not an option of the compilation");
    }
  }
  return flags.Finish(std::move(options));
}

}  // namespace weft
