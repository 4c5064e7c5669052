#include "pipeline/run/load.h"

#include <optional>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/Path.h"
#include "pipeline/core/triple.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/text.h"
#include "pipeline/support/files.h"
#include "pipeline/support/source_text.h"

namespace weft {
namespace {

using llvm::StringRef;

// How a module's first line of code may start, and a shader's may not.
constexpr llvm::StringLiteral kIrOpenings[] = {
    "target triple", "target datalayout", "source_filename", "define ", "declare ", "@", "%", "!",
};

// The first line that is not blank or a `;` comment, and satisfies `wanted`.
StringRef FindLine(StringRef text, llvm::function_ref<bool(StringRef)> wanted) {
  while (!text.empty()) {
    const auto [line, rest] = text.split('\n');
    const StringRef code = line.trim();
    if (!code.empty() && !code.starts_with(";") && wanted(code)) return code;
    text = rest;
  }
  return "";
}

Language LanguageOf(StringRef path, StringRef text) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".hlsl") return Language::kHlsl;
  if (extension == ".ll" || extension == ".bc") return Language::kIr;
  if (extension == ".spvasm" || extension == ".spv") return Language::kSpirv;
  const StringRef first = FindLine(text, [](StringRef) { return true; });
  if (first.starts_with("OpCapability ")) return Language::kSpirv;
  const bool is_ir = llvm::any_of(kIrOpenings, [&](StringRef s) { return first.starts_with(s); });
  return is_ir ? Language::kIr : Language::kHlsl;
}

// The pipeline depends on the triple, so it is needed before the module is parsed.
std::string ModuleTriple(StringRef module) {
  if (IsBitcode(module)) {
    return llvm::expectedToOptional(llvm::getBitcodeTargetTriple({module, ""})).value_or("");
  }
  const StringRef line = FindLine(module, [](StringRef code) {
    return code.consume_front("target") && code.ltrim().starts_with("triple");
  });
  return line.split('"').second.split('"').first.str();
}

}  // namespace

Unit CreateUnit(StringRef path, std::string bytes, Options options) {
  const bool is_binary = IsBitcode(bytes) || spirv::IsBinary(bytes);
  if (!is_binary) bytes = DecodeSourceText(std::move(bytes));
  if (IsSavedUnit(bytes)) return RestoreUnit(path, bytes, options);

  Unit unit;
  unit.options = std::move(options);
  unit.language = IsBitcode(bytes) ? Language::kIr
                  : is_binary      ? Language::kSpirv
                                   : LanguageOf(path, bytes);
  unit.files.push_back({path.str(), std::move(bytes)});
  const std::string& contents = unit.files.front().text;
  ChooseTriple(unit, unit.language == Language::kIr ? ModuleTriple(contents) : "");
  if (unit.language == Language::kSpirv && !unit.HasErrors()) {
    ReadSpirv(unit, path, contents, is_binary ? Form::kBinary : Form::kSpirv);
  }
  return unit;
}

Unit CreateHlslUnit(StringRef name, std::string bytes, Options options) {
  Unit unit;
  unit.options = std::move(options);
  unit.language = Language::kHlsl;
  unit.files.push_back({name.str(), DecodeSourceText(std::move(bytes))});
  ChooseTriple(unit, "");
  return unit;
}

Unit LoadUnit(StringRef path, Options options) {
  llvm::Expected<std::string> bytes = ReadFile(path);
  if (bytes)
    return CreateUnit(path == "-" ? "<stdin>" : path, std::move(*bytes), std::move(options));
  Unit unit;
  unit.Error(Location(), llvm::toString(bytes.takeError()));
  return unit;
}

void ChooseTriple(Unit& unit, StringRef own) {
  StringRef spelled = unit.options.triple.empty() ? own : StringRef(unit.options.triple);
  if (spelled.empty() && unit.language != Language::kHlsl) spelled = "spirv-unknown-vulkan";
  if (std::optional<llvm::Triple> triple = CanonicalTriple(spelled, unit.options)) {
    unit.triple = std::move(*triple);
    return;
  }
  const bool from_file = unit.options.triple.empty() && !unit.files.empty();
  unit.Error({.file = from_file ? unit.files.front().path : ""},
             "weft has no target '" + spelled +
                 "'; --target takes spirv-unknown-vulkan1.N-STAGE, spirv32, spirv64, spirv and "
                 "dxil-pc-shadermodel6.N-STAGE");
}

void ReadSpirv(Unit& unit, StringRef path, StringRef contents, Form form) {
  llvm::Error error = spirv::ReadWords(contents).moveInto(unit.binary);
  if (!error) error = spirv::Decode(unit.binary).moveInto(unit.spirv);
  if (!error) {
    unit.form = form;
    if (form == Form::kSpirv) unit.binary.clear();
    return;
  }
  // The assembler's messages start with "LINE:COLUMN: ".
  const std::string text = llvm::toString(std::move(error));
  StringRef message = text;
  Location location = {.file = path.str()};
  if (!message.consumeInteger(10, location.line) && message.consume_front(":") &&
      !message.consumeInteger(10, location.column) && message.consume_front(": ")) {
    unit.Error(location, message);
  } else {
    unit.Error({.file = path.str()}, text);
  }
}

}  // namespace weft
