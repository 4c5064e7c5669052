// Puts the front end's errors into the unit, with the macros and templates that led to them.

#ifndef PASSES_PARSE_HLSL_LEX_REPORTER_H_
#define PASSES_PARSE_HLSL_LEX_REPORTER_H_

#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "passes/parse_hlsl/lex/sources.h"
#include "pipeline/core/unit.h"
#include "pipeline/core/warnings.h"

namespace weft::hlsl {

class Reporter {
 public:
  // With `reads_on`, for an editor, no number of errors stops the parser.
  Reporter(Unit& unit, const Sources& sources, bool reads_on = false)
      : unit_(unit), sources_(sources), reads_on_(reads_on) {}

  void Error(Position at, const llvm::Twine& message);
  // An error after which parsing stops, even inside Attempt.
  void Fatal(Position at, const llvm::Twine& message);
  // Returns whether the warning is shown. One is shown once, however often its tokens are read.
  bool Warning(Position at, llvm::StringRef flag, const llvm::Twine& message, Weight weight = {});
  // For a mistake that DXC refuses, and to which weft can give a meaning.
  void Tolerate(Position at, const llvm::Twine& message) { Warning(at, "dxc-compat", message); }
  // For what is no mistake, but DXC lacks.
  void Extension(Position at, const llvm::Twine& what) {
    Warning(at, "weft-extensions", "DXC does not accept " + what);
  }
  // Whether warnings of this kind are off everywhere, so that none need be sought or worded.
  bool IsSilenced(llvm::StringRef flag, Weight weight = {});
  // Goes with the last error or warning, and is dropped if that was.
  void Note(Position at, const llvm::Twine& message);

  // Runs `action` and shows none of its errors. Returns the first, or "" if there was none.
  std::string Attempt(llvm::function_ref<void()> action);
  // Runs `action`, showing its errors even inside Attempt, each with a note that says `what` was
  // being instantiated.
  void Instantiating(Position at, std::string what, llvm::function_ref<void()> action);

  // Has `action` run when parsing must stop.
  void OnStop(std::function<void()> action) { on_stop_ = std::move(action); }

  const Sources& sources() const { return sources_; }
  bool reads_on() const { return reads_on_; }
  bool has_stopped() const { return has_stopped_; }
  unsigned error_count() const { return error_count_; }
  // With the warnings that were hidden by a pragma, or as repeats.
  size_t message_count() const { return unit_.diagnostics.size() + hidden_count_; }

 private:
  void AddContext(Position at);
  void Stop();

  Unit& unit_;
  const Sources& sources_;
  bool reads_on_;
  std::string* attempt_error_ = nullptr;
  std::vector<std::pair<Position, std::string>> instantiations_;
  llvm::SmallVector<std::tuple<llvm::StringRef, Weight, bool>, 8> silenced_;  // the answers so far
  std::set<std::pair<Position, std::string>> warned_;
  std::function<void()> on_stop_;
  size_t hidden_count_ = 0;
  unsigned error_count_ = 0;
  bool has_stopped_ = false;
  bool shows_notes_ = false;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_REPORTER_H_
