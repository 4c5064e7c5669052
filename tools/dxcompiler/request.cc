#include "tools/dxcompiler/request.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/spirv/reflection.h"
#include "pipeline/spirv/text.h"
#include "tools/driver/guest.h"
#include "tools/driver/outputs.h"
#include "tools/driver/session.h"
#include "tools/dxcompiler/blobs.h"
#include "tools/dxcompiler/result.h"
#include "tools/dxcompiler/text.h"

namespace weft::dxc {
namespace {

// For all compilers of the process, since engines often make one for each shader. It is never
// destroyed, because their threads may still be compiling when the process ends.
driver::Session& SharedSession() {
  static auto* const session = new driver::Session;
  return *session;
}

// Takes out each `flag VALUE` for which `is_wanted(VALUE)`, and gives the last such value.
std::string TakeValue(std::vector<std::string>& arguments, llvm::StringRef flag,
                      llvm::function_ref<bool(llvm::StringRef)> is_wanted = nullptr) {
  std::string value;
  const std::vector<std::string> words = std::exchange(arguments, {});
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == flag && i + 1 < words.size() && (!is_wanted || is_wanted(words[i + 1]))) {
      value = words[++i];
    } else {
      arguments.push_back(words[i]);
    }
  }
  return value;
}

// As handlers get a path from DXC: with single separators, the system's own, and with "./" unless
// it has a root.
std::string HandlersSpelling(llvm::StringRef path) {
  std::string spelling;
  for (const char c : path) {
    const bool is_repeated =
        c == '/' && spelling.ends_with('/') && spelling.find_first_not_of('/') != std::string::npos;
    if (!is_repeated) spelling += c;
  }
  const bool has_drive = llvm::sys::path::has_root_name(spelling);
  const bool has_root = has_drive || spelling.starts_with('/') || spelling.starts_with("./");
  if (!has_root) spelling.insert(0, "./");
  if (kIsWindows) std::ranges::replace(spelling, '/', '\\');
  return spelling;
}

std::optional<std::string> AskHandler(IDxcIncludeHandler* handler, llvm::StringRef path) {
  if (handler == nullptr) return std::nullopt;
  Ref<IDxcBlob> blob;
  if (Failed(handler->LoadSource(Widen(path).c_str(), blob.Out())) || !blob) return std::nullopt;
  // weft's own decoder then points at the damage.
  return TextOf(blob.get()).value_or(BytesOf(blob.get()).str());
}

// It asks once for each path. Many handlers give an empty file the second time.
FileReader ReaderOf(IDxcIncludeHandler* handler) {
  using Answers = llvm::StringMap<std::optional<std::string>>;
  return [handler, answers = Answers()](llvm::StringRef path) mutable {
    const auto [answer, is_new] = answers.try_emplace(HandlersSpelling(path));
    if (is_new) answer->second = AskHandler(handler, answer->first());
    return answer->second;
  };
}

llvm::Expected<CommandLine> CommandLineOf(std::vector<std::string> arguments) {
  // Here the name is only a label, so it may be empty.
  TakeValue(arguments, "-Fo", [](llvm::StringRef name) { return name.empty(); });
  llvm::Expected<CommandLine> command_line = ParseCommandLine(arguments);
  if (!command_line) return command_line;
  weft::Outputs& outputs = command_line->outputs;
  if (!outputs.assembly.empty() || !outputs.header.empty() || !command_line->run.report.empty() ||
      command_line->help || command_line->version) {
    return llvm::createStringError("-Fc, -Fh, --report, --help and --version are for the command");
  }
  // DXC compiles nothing when it is asked for dependencies.
  if (!outputs.depfile.empty()) {
    if (outputs.depfile_target.empty()) outputs.depfile_target = outputs.binary;
    outputs.binary = outputs.reflection = "";
  }
  std::vector<std::string>& inputs = command_line->inputs;
  inputs = {inputs.empty() ? "hlsl.hlsl" : inputs.back()};
  return command_line;
}

// HLSL in UTF-16 has zeros among its bytes. DXC on Linux takes text without any for what it is.
std::optional<std::string> SourceOf(const Request& request) {
  const bool is_narrow =
      !kIsWindows && request.code_page == kUtf16 && !request.source.rtrim('\0').contains('\0');
  return Decode(request.source, is_narrow ? kUtf8 : request.code_page);
}

// The command would make a library of the functions with [shader], and so mostly an empty module.
bool LacksProfile(const CommandLine& command_line) {
  return !command_line.options.stage && command_line.options.triple.empty() &&
         !NeedsOnlyPreprocessor(command_line.outputs);
}

OutputKind PrimaryKind(const driver::Compilation& compilation, const CommandLine& command_line) {
  if (!command_line.outputs.depfile.empty()) return OutputKind::kText;
  if (!command_line.outputs.preprocessed.empty()) return OutputKind::kHlsl;
  return compilation.text.empty() ? OutputKind::kObject : OutputKind::kText;
}

Ref<IDxcResult> ResultOf(const driver::Compilation& compilation, const CommandLine& command_line,
                         llvm::StringRef log, CodePage code_page) {
  const weft::Outputs& names = command_line.outputs;
  const auto text = [&](llvm::StringRef contents, const std::string& name = "") {
    return Output{TextBlob(contents, code_page), name};
  };
  // As from DXC, these are there even when they are empty: engines read them without asking.
  Outputs outputs = {
      {OutputKind::kErrors,
       text(JoinMessages(compilation.messages, command_line.diagnostics.format),
            names.diagnostics)},
      {OutputKind::kRemarks, text(log.str() + driver::IncludeListing(compilation, command_line))},
  };
  const OutputKind primary = PrimaryKind(compilation, command_line);
  if (primary == OutputKind::kObject) {
    outputs[primary] = {CopyBlob(driver::BytesOf(compilation.binary), std::nullopt), names.binary};
  } else if (!names.depfile.empty()) {
    outputs[primary] = text(driver::Depfile(compilation, command_line));
  } else {
    outputs[primary] = text(compilation.text, names.preprocessed);
  }

  // Only on request, since an engine would take it for DXIL's.
  if (!names.reflection.empty() && !compilation.binary.empty()) {
    llvm::Expected<std::string> json =
        driver::MakeTextAsGuest([&] { return spirv::ReflectAsJson(compilation.binary); });
    if (!json) return MakeRefusal(kFailed, llvm::toString(json.takeError()), code_page);
    outputs[OutputKind::kReflection] = text(*json, names.reflection);
  }

  const Status status = compilation.status == ExitStatus::kDone       ? kOk
                        : compilation.status == ExitStatus::kBadUsage ? kBadArgument
                                                                      : kFailed;
  return MakeResult(status, primary, std::move(outputs));
}

}  // namespace

Ref<IDxcResult> Answer(Request request) {
  constexpr llvm::StringLiteral kWideName = kIsWindows ? "utf16" : "utf32";
  const std::string encoding = TakeValue(request.arguments, "-encoding");
  const CodePage code_page = llvm::StringSwitch<CodePage>(encoding)
                                 .CasesLower({"", "utf8"}, kUtf8)
                                 .CasesLower({kWideName, "wide"}, kWide)
                                 .Default(kAnyBytes);
  if (code_page == kAnyBytes) {
    return MakeRefusal(kBadArgument, "invalid value '" + encoding +
                                         "' for '-encoding'; expected utf8, " + kWideName.str() +
                                         ", wide");
  }
  llvm::Expected<CommandLine> command_line = CommandLineOf(std::move(request.arguments));
  if (!command_line) {
    return MakeRefusal(kBadArgument, llvm::toString(command_line.takeError()), code_page);
  }
  std::optional<std::string> source = SourceOf(request);
  if (!source) {
    return MakeRefusal(kBadEncoding, "the source is not in the encoding that it claims", code_page);
  }
  if (LacksProfile(*command_line)) {
    return ResultOf(
        driver::Failure(ExitStatus::kBadInput, "no profile is given; add one such as -T ps_6_0",
                        command_line->diagnostics),
        *command_line, "", code_page);
  }

  std::string log;
  llvm::raw_string_ostream stream(log);
  command_line->run.log = command_line->run.script_output = &stream;
  const driver::Compilation compilation =
      driver::CompileAsGuest(*command_line,
                             {.source = std::move(source),
                              .source_is_hlsl = true,
                              .read_file = ReaderOf(request.includes)},
                             &SharedSession());
  return ResultOf(compilation, *command_line, log, code_page);
}

Ref<IDxcResult> DisassembleSpirv(llvm::StringRef bytes) {
  llvm::Expected<std::string> text = driver::MakeTextAsGuest([&]() -> llvm::Expected<std::string> {
    llvm::Expected<std::vector<uint32_t>> words = spirv::ReadWords(bytes);
    if (!words) return words.takeError();
    return spirv::Disassemble(*words);
  });
  if (!text) return MakeRefusal(kFailed, llvm::toString(text.takeError()));
  return MakeResult(kOk, OutputKind::kDisassembly,
                    {{OutputKind::kDisassembly, {.blob = TextBlob(*text)}}});
}

}  // namespace weft::dxc
