#include "pipeline/run/saved_unit.h"

#include <optional>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/flags/command_line.h"
#include "pipeline/run/load.h"
#include "pipeline/run/migrate.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/spirv/binary.h"
#include "pipeline/spirv/renumber.h"
#include "pipeline/spirv/text.h"
#include "pipeline/support/files.h"
#include "pipeline/support/near_name.h"
#include "pipeline/support/source_text.h"

namespace weft {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kOpening = "; weft unit, format ";
constexpr unsigned kFormat = 2;
constexpr llvm::StringLiteral kKeys[] = {"form",  "language",  "target", "arguments",
                                         "after", "remaining", "file",   "ids"};
// The text of the files follows the body: "; text of FILE", then each line behind ";|".
constexpr llvm::StringLiteral kTextOpening = "\n; text of ";
constexpr llvm::StringLiteral kLanguageNames[] = {"hlsl", "ir", "spirv"};

// In quotes if need be, with LLVM's escapes, which keep any byte.
std::string Word(StringRef text) {
  const auto plain = [](char c) { return llvm::isPrint(c) && !StringRef(" \"\\").contains(c); };
  if (!text.empty() && llvm::all_of(text, plain)) return text.str();
  std::string word = "\"";
  llvm::raw_string_ostream stream(word);
  llvm::printEscapedString(text, stream);
  return word + "\"";
}

std::vector<std::string> Words(StringRef text) {
  std::vector<std::string> words;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    const auto [word, rest] = text.consume_front("\"") ? text.split('"') : text.split(' ');
    std::string& result = words.emplace_back();
    for (size_t i = 0; i < word.size(); ++i) {
      uint8_t byte = word[i];
      if (word.substr(i).starts_with("\\\\")) {
        ++i;
      } else if (byte == '\\' && i + 2 < word.size() &&
                 llvm::tryGetHexFromNibbles(word[i + 1], word[i + 2], byte)) {
        i += 2;
      }
      result += static_cast<char>(byte);
    }
    text = rest;
  }
  return words;
}

std::vector<uint32_t> WordsOf(const Unit& unit) {
  return unit.form == Form::kBinary ? unit.binary : spirv::Encode(unit.spirv);
}

// Assembly with names has lost the numbers of its ids. That is no loss where numbering them as
// `emit` does gives the binary back, or the binary that the instructions would have become.
bool NamesSuffice(const Unit& unit, StringRef assembly) {
  const auto words = llvm::expectedToOptional(spirv::Assemble(assembly));
  const auto module = words ? llvm::expectedToOptional(spirv::Decode(*words)) : std::nullopt;
  const auto again = module ? spirv::EncodeRenumbered(*module) : std::nullopt;
  return again &&
         again == (unit.form == Form::kBinary ? unit.binary : spirv::EncodeRenumbered(unit.spirv));
}

bool IsText(const SourceFile& file) { return !IsBitcode(file.text) && !spirv::IsBinary(file.text); }

class Restorer {
 public:
  Restorer(StringRef path, StringRef text) : path_(path), text_(text) {}

  Unit Restore(const Options& given) {
    ReadHeader();
    if (!unit_.HasErrors()) ReadOptions(given);
    if (!unit_.HasErrors()) ReadFiles();
    if (!unit_.HasErrors()) ReadBody();
    // Errors so far quote the saved unit itself.
    if (unit_.HasErrors() || unit_.files.empty()) unit_.files = {{path_.str(), text_.str()}};
    return std::move(unit_);
  }

 private:
  void Fail(const llvm::Twine& message) { unit_.Error({path_.str(), line_, 1}, message); }

  void ReadHeader() {
    auto [line, rest] = text_.split('\n');
    const StringRef version = line.drop_front(kOpening.size()).trim();
    if (version.getAsInteger(10, format_) || format_ == 0 || format_ > kFormat) {
      return Fail("this unit was saved in format " + version +
                  ", and this weft reads formats 1 to " + llvm::Twine(kFormat) +
                  (format_ > kFormat ? "; use a newer weft" : ""));
    }
    while (rest.starts_with(";") && !unit_.HasErrors()) {
      std::tie(line, rest) = rest.split('\n');
      ++line_;
      const auto [key, value] = line.drop_front().split(':');
      // Anything else is a person's comment.
      if (line.contains(':') && llvm::all_of(key.trim(), llvm::isLower)) {
        ReadField(key.trim(), value.trim());
      }
    }
    body_ = rest.drop_front(rest.starts_with("\n") ? 1 : 0);
    if (!form_ && !unit_.HasErrors()) Fail("this saved unit does not say its form");
  }

  void ReadField(StringRef key, StringRef value) {
    if (key == "form") {
      form_ = FormNamed(value);
      if (!form_) Fail("there is no form '" + value + "'");
    } else if (key == "language") {
      const auto* name = llvm::find(kLanguageNames, value);
      if (name == std::end(kLanguageNames)) return Fail("there is no language '" + value + "'");
      unit_.language = static_cast<Language>(name - kLanguageNames);
    } else if (key == "target") {
      triple_ = value;
    } else if (key == "arguments") {
      arguments_ = Words(value);
      arguments_line_ = line_;
    } else if (key == "after") {
      unit_.last_pass = value;
    } else if (key == "remaining") {
      unit_.remaining_passes = value;
    } else if (key == "ids") {
      exact_ids_ = value == "exact";
    } else if (key == "file") {
      const std::vector<std::string> words = Words(value);
      if (words.size() != 2 || StringRef(words[1]).getAsInteger(10, sizes_.emplace_back())) {
        return Fail("expected a path and a size");
      }
      unit_.files.push_back({words[0], ""});
    } else {
      Fail("a saved unit has no field '" + key + "'" + DidYouMean(key, kKeys));
    }
  }

  void ReadOptions(const Options& given) {
    line_ = arguments_line_;
    // Resuming with the first run's command line must not apply a shift or a define twice.
    if (given.arguments != arguments_) llvm::append_range(arguments_, given.arguments);
    if (llvm::Error error = ParseOptions(arguments_).moveInto(unit_.options)) {
      return Fail(llvm::toString(std::move(error)));
    }
    // What --target said when the unit was saved is in its triple, which people may edit.
    unit_.options.triple = given.triple;
    ChooseTriple(unit_, triple_);
  }

  void ReadFiles() {
    llvm::SmallVector<StringRef> parts;
    if (form_ != Form::kSource) body_.split(parts, kTextOpening);
    for (size_t i = 1; i < parts.size(); ++i) {
      auto [name, lines] = parts[i].split('\n');
      const std::vector<std::string> words = Words(name);
      const auto file = llvm::find_if(unit_.files, [&](const SourceFile& candidate) {
        return words.size() == 1 && candidate.path == words[0] && candidate.text.empty();
      });
      while (file != unit_.files.end() && lines.consume_front(";|")) {
        const auto [line, rest] = lines.split('\n');
        file->text += (line + "\n").str();
        lines = rest;
      }
    }
    // The others serve only to quote lines, and not if they have changed.
    for (auto [file, size] : llvm::zip(unit_.files, sizes_)) {
      if (!file.text.empty() || !llvm::sys::fs::is_regular_file(file.path)) continue;
      if (uint64_t bytes = 0; llvm::sys::fs::file_size(file.path, bytes) || bytes / 4 > size)
        continue;
      std::string text =
          DecodeSourceText(llvm::expectedToOptional(ReadFile(file.path)).value_or(""));
      if (text.size() == size) file.text = std::move(text);
    }
  }

  // The header is comments to the parsers, so with the whole text they get the lines right.
  void ReadBody() {
    const auto migrate = [&](llvm::Module& module) {
      if (format_ == 1) MigrateFromFormat1(module, unit_.target());
    };
    if (form_ == Form::kSource) {
      unit_.files = {{unit_.files.empty() ? path_.str() : unit_.files.front().path, body_.str()}};
    } else if (form_ != Form::kIr) {
      ReadSpirv(unit_, path_, text_, *form_);
      if (unit_.form != Form::kBinary || exact_ids_) return;
      if (auto words = spirv::EncodeRenumbered(unit_.spirv)) unit_.binary = std::move(*words);
    } else if (ReadIr(unit_, path_, text_, migrate) != Outcome::kFailed) {
      unit_.ir->setTargetTriple(unit_.triple);
      unit_.form = Form::kIr;
    }
  }

  StringRef path_;
  StringRef text_;
  StringRef body_;
  unsigned format_ = 0;
  unsigned line_ = 1;
  unsigned arguments_line_ = 1;
  std::optional<Form> form_;
  bool exact_ids_ = false;
  StringRef triple_;
  std::vector<std::string> arguments_;
  std::vector<size_t> sizes_;
  Unit unit_;
};

}  // namespace

std::string UnitBody(const Unit& unit) {
  if (unit.form >= Form::kSpirv) return spirv::Disassemble(WordsOf(unit));
  if (unit.form == Form::kSource) {
    return !unit.files.empty() && IsText(unit.files.front()) ? unit.files.front().text : "";
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (unit.ir != nullptr) stream << *unit.ir;
  // The module's name is not read back, and would only differ between runs.
  if (text.starts_with("; ModuleID")) text.erase(0, text.find('\n') + 1);
  return text;
}

std::string SaveUnit(const Unit& unit, Sources sources) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << kOpening << kFormat << "\n; form: " << RowOf(unit.form).name
      << "\n; language: " << kLanguageNames[static_cast<size_t>(unit.language)]
      << "\n; target: " << unit.triple.str() << "\n; arguments:";
  for (const std::string& argument : unit.options.arguments) out << " " << Word(argument);
  out << "\n";
  if (!unit.last_pass.empty()) out << "; after: " << unit.last_pass << "\n";
  if (!unit.remaining_passes.empty()) out << "; remaining: " << unit.remaining_passes << "\n";
  for (const SourceFile& file : unit.files) {
    out << "; file: " << Word(file.path) << " " << file.text.size() << "\n";
  }
  std::string body = UnitBody(unit);
  if (unit.form >= Form::kSpirv && !NamesSuffice(unit, body)) {
    out << "; ids: exact\n";
    body = spirv::Disassemble(WordsOf(unit), spirv::IdStyle::kNumbers);
  }
  out << "\n" << body;

  const bool needed = unit.form == Form::kIr && unit.options.debug.source;
  if (unit.form == Form::kSource || (sources == Sources::kIfNeeded && !needed)) return text;
  for (const SourceFile& file : llvm::make_filter_range(unit.files, IsText)) {
    out << kTextOpening << Word(file.path) << "\n";
    for (StringRef rest = file.text; !rest.empty(); rest = rest.split('\n').second) {
      out << ";|" << rest.split('\n').first << "\n";
    }
  }
  return text;
}

bool IsSavedUnit(StringRef text) { return text.starts_with(kOpening); }

Unit RestoreUnit(StringRef path, StringRef text, const Options& options) {
  return Restorer(path, text).Restore(options);
}

Unit CloneUnit(const Unit& unit) {
  Unit copy;
  copy.options = unit.options;
  copy.triple = unit.triple;
  copy.language = unit.language;
  copy.form = unit.form;
  copy.properties = unit.properties;
  copy.last_pass = unit.last_pass;
  copy.remaining_passes = unit.remaining_passes;
  copy.files = unit.files;
  copy.read_file = unit.read_file;
  copy.spirv = unit.spirv;
  copy.binary = unit.binary;
  copy.diagnostics = unit.diagnostics;
  if (unit.form == Form::kIr && ReadIr(copy, "<copy>", UnitBody(unit)) == Outcome::kFailed) {
    copy.form = Form::kSource;
  }
  return copy;
}

}  // namespace weft
