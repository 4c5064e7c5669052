#include "passes/parse_hlsl/lex/reporter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace weft::hlsl {
namespace {

constexpr unsigned kMaxErrors = 20;
constexpr size_t kMaxInstantiationNotes = 4;

}  // namespace

void Reporter::Error(Position at, const llvm::Twine& message) {
  shows_notes_ = false;
  if (attempt_error_ != nullptr) {
    if (attempt_error_->empty()) *attempt_error_ = message.str();
    return;
  }
  if (has_stopped_) return;
  if (++error_count_ > kMaxErrors && !reads_on_) {
    Stop();
    unit_.Error(sources_.Locate(at), "too many errors; stopping here");
    return;
  }
  unit_.Error(sources_.Locate(at), message);
  AddContext(at);
}

void Reporter::Fatal(Position at, const llvm::Twine& message) {
  const llvm::SaveAndRestore<std::string*> shown(attempt_error_, nullptr);
  Error(at, message);
  Stop();
}

void Reporter::Stop() {
  has_stopped_ = true;
  if (on_stop_) on_stop_();
}

bool Reporter::IsSilenced(llvm::StringRef flag, Weight weight) {
  for (const auto& [known, its_weight, is_silenced] : silenced_) {
    if (known == flag && its_weight == weight) return is_silenced;
  }
  const bool is_silenced =
      !SeverityOfWarning(unit_.options, flag, weight) && !sources_.PragmasRaiseWarnings();
  silenced_.emplace_back(flag, weight, is_silenced);
  return is_silenced;
}

bool Reporter::Warning(Position at, llvm::StringRef flag, const llvm::Twine& message,
                       Weight weight) {
  shows_notes_ = false;
  if (attempt_error_ != nullptr || has_stopped_ || IsSilenced(flag, weight)) return false;
  if (!warned_.emplace(at, message.str()).second || !sources_.Warn(at, flag, message, weight)) {
    ++hidden_count_;
    return false;
  }
  AddContext(at);
  return true;
}

void Reporter::Note(Position at, const llvm::Twine& message) {
  if (shows_notes_) unit_.Note(at == Position::kNone ? Location() : sources_.Locate(at), message);
}

void Reporter::AddContext(Position at) {
  shows_notes_ = true;
  unit_.diagnostics.back().length = sources_.TokenLength(at);
  sources_.NoteMacros(at);
  for (const auto& [position, what] :
       llvm::reverse(llvm::ArrayRef(instantiations_).take_back(kMaxInstantiationNotes))) {
    Note(position, "in the instantiation of '" + what + "' needed here");
  }
}

std::string Reporter::Attempt(llvm::function_ref<void()> action) {
  std::string error;
  const llvm::SaveAndRestore hidden(attempt_error_, &error);
  action();
  return error;
}

void Reporter::Instantiating(Position at, std::string what, llvm::function_ref<void()> action) {
  const llvm::SaveAndRestore<std::string*> shown(attempt_error_, nullptr);
  instantiations_.emplace_back(at, std::move(what));
  action();
  instantiations_.pop_back();
}

}  // namespace weft::hlsl
