#include "tools/lsp/analysis.h"

#include "llvm/ADT/STLExtras.h"
#include "passes/parse_hlsl/constants/evaluator.h"
#include "passes/parse_hlsl/parse/parse.h"
#include "pipeline/run/load.h"
#include "pipeline/support/source_text.h"
#include "tools/lsp/index.h"

namespace weft::lsp {

Unit LoadShader(const Shader& shader, FileReader read) {
  Unit unit;
  unit.options = shader.options();
  unit.files.push_back({shader.path(), DecodeSourceText(read(shader.path()).value_or(""))});
  unit.read_file = std::move(read);
  ChooseTriple(unit, "");
  if (unit.HasErrors()) {
    unit.options.triple.clear();
    ChooseTriple(unit, "");
  }
  return unit;
}

Analysis::Analysis(Files& files, ShaderRef shader, Request request)
    : files_(files), shader_(std::move(shader)) {
  constexpr int kMaxTries = 8;
  bool has_16bit_types = false;
  for (int tries = 1;; ++tries) {
    Read(request, has_16bit_types);
    if (tries == kMaxTries) break;
    if (shader_->is_guess() && Lacks16BitTypes()) {
      has_16bit_types = true;
    } else if (!HideOpenMacro(request.drafts)) {
      break;
    }
  }
}

void Analysis::Read(const Request& request, bool adds_16bit_types) {
  program_ = nullptr;
  unit_ = LoadShader(*shader_, [&](llvm::StringRef path) {
    stamps_[path] = files_.Stamp(path);
    const auto draft = request.drafts.find(files_.Identify(path));
    return draft != request.drafts.end() ? draft->second : files_.Read(path);
  });
  if (shader_->is_for_dxil()) ChooseTriple(unit_, "dxil-pc-shadermodel6.0-library");
  if (adds_16bit_types) {
    unit_.options.enable_16bit_types = true;
    unit_.options.arguments.emplace_back("-enable-16bit-types");
  }
  unit_.memo = request.memo;
  transcript_ = {.log = request.focus.empty() ? &log_ : nullptr, .focus = request.focus};
  program_ = hlsl::ParseAndCheck(unit_, &transcript_);
  unit_.read_file = nullptr;
}

bool Analysis::Lacks16BitTypes() const {
  hlsl::TypeTable types(/*enable_16bit_types=*/true);
  return !unit_.options.enable_16bit_types &&
         llvm::any_of(transcript_.mentions, [&](const auto& it) {
           return it.found.empty() && it.object == nullptr &&
                  types.ParseNumericName(it.name->text) != nullptr;
         });
}

// The preprocessor takes the rest of the file for the arguments. Without the macro's name they are
// an expression that lacks a `)`. The File keeps the true text, whose offsets are the same.
bool Analysis::HideOpenMacro(Drafts& drafts) {
  for (const Diagnostic& diagnostic : unit_.diagnostics) {
    if (!diagnostic.message.starts_with("unterminated function-like macro")) continue;
    const Span name = Locate(diagnostic.location);
    if (!name || name.file->is_built_in()) return false;
    std::string& draft = drafts[name.file->path];
    draft = draft.empty() ? name.file->text.str() : DecodeSourceText(std::move(draft));
    draft.replace(name.begin, name.text().size(), name.text().size(), ' ');
    return true;
  }
  return false;
}

Analysis::~Analysis() = default;

bool Analysis::IsCurrent() const {
  return llvm::all_of(
      stamps_, [&](const auto& entry) { return files_.Stamp(entry.first()) == entry.second; });
}

const Index& Analysis::index() {
  if (index_ == nullptr) index_ = std::make_unique<Index>(*this);
  return *index_;
}

const File* Analysis::FindFile(llvm::StringRef path) {
  const auto [known, is_new] = by_path_.try_emplace(path);
  if (!is_new || path.empty()) return known->second;
  const auto identify = [&](llvm::StringRef name) {
    return name.starts_with("<") ? name.str() : files_.Identify(name);
  };
  const std::string identity = identify(path);
  const auto source = llvm::find_if(
      unit_.files, [&](const SourceFile& file) { return identify(file.path) == identity; });
  if (source == unit_.files.end()) return nullptr;
  const auto [entry, is_first] = by_identity_.try_emplace(identity);
  if (is_first) entry->second = {identity, Text(source->text)};
  return known->second = &entry->second;
}

Span Analysis::Measure(hlsl::SourceRange range) {
  const hlsl::Sources::Extent extent = program_->sources.Measure(range);
  return {FindFile(extent.file), extent.offset,
          extent.offset + static_cast<unsigned>(extent.text.size())};
}

Span Analysis::WordAt(hlsl::Position position) {
  const hlsl::Sources::Extent rest = program_->sources.Spelling(position);
  const unsigned length = rest.text.take_while(IsWordCharacter).size();
  return {FindFile(rest.file), rest.offset, rest.offset + length};
}

Span Analysis::Locate(const Location& location, unsigned length) {
  const File* file = FindFile(location.file);
  if (file == nullptr) return {};
  const unsigned line = std::max(location.line, 1U) - 1;
  const unsigned line_end = file->text.LineEnd(line);
  const unsigned begin =
      std::min(file->text.LineStart(line) + std::max(location.column, 1U) - 1, line_end);
  if (length == 0) {
    const llvm::ArrayRef<RawToken> tokens = file->text.TokensBefore(begin + 1);
    length = !tokens.empty() && tokens.back().offset == begin ? tokens.back().text.size() : 1;
  }
  return {file, begin, std::min(begin + length, line_end)};
}

llvm::Constant* Analysis::ValueOf(const hlsl::Variable& variable) {
  const bool is_fixed =
      variable.is_const || variable.storage == hlsl::Variable::Storage::kSpecialization;
  if (!is_fixed || variable.storage == hlsl::Variable::Storage::kParameter ||
      variable.initializer == nullptr || variable.initializer->is_error()) {
    return nullptr;
  }
  llvm::Constant* value = nullptr;
  program_->reporter.Attempt([&] { value = hlsl::Evaluator(*program_).InitialValue(variable); });
  return value;
}

}  // namespace weft::lsp
