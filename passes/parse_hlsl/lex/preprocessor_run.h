// One run of Clang's preprocessor over a unit, with the objects that it needs around it.

#ifndef PASSES_PARSE_HLSL_LEX_PREPROCESSOR_RUN_H_
#define PASSES_PARSE_HLSL_LEX_PREPROCESSOR_RUN_H_

#include <memory>
#include <string>
#include <vector>

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/ModuleLoader.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/DenseMap.h"
#include "passes/parse_hlsl/lex/diagnostic_pragmas.h"
#include "passes/parse_hlsl/lex/include_files.h"
#include "passes/parse_hlsl/lex/token.h"
#include "pipeline/core/memo.h"
#include "pipeline/core/unit.h"
#include "pipeline/core/warnings.h"

namespace weft::hlsl {

inline constexpr size_t kMaxTokens = 1 << 24;

inline Position Encode(clang::SourceLocation location) {
  return static_cast<Position>(location.getRawEncoding());
}

inline clang::SourceLocation Decode(Position position) {
  return clang::SourceLocation::getFromRawEncoding(static_cast<uint32_t>(position));
}

class PreprocessorRun : private clang::DiagnosticConsumer {
 public:
  // A second run, after `failed` missed an include, searches more widely: in any letter case, as on
  // Windows, and beside every file that was read.
  PreprocessorRun(Unit& unit, const PreprocessorRun* failed);

  // The next token; the end once a limit is passed.
  void Lex(clang::Token& token) {
    may_be_expanding_ = false;
    preprocessor_.Lex(token);
  }

  clang::Preprocessor& preprocessor() { return preprocessor_; }
  const clang::SourceManager& source_manager() const { return source_manager_; }
  const clang::LangOptions& language() const { return language_; }
  const IncludeFiles& files() const { return *files_; }
  bool missed_include() const { return missed_include_; }
  bool row_major() const { return row_major_; }
  const DiagnosticPragmas& pragmas() const { return pragmas_; }

  // Of Clang's, whether shown or not.
  size_t message_count() const { return getNumWarnings() + getNumErrors(); }
  // Whether Clang says of any text what it would say in another run. An error, and some pragmas,
  // end that.
  bool is_undisturbed() const { return !is_disturbed_ && !past_limit_ && getNumErrors() == 0; }
  // For an error that is not Clang's, and an observer that must see every directive.
  void Disturb() { is_disturbed_ = true; }
  // During a directive: whether it may stand among a macro's arguments.
  bool may_be_expanding() const { return may_be_expanding_; }
  // The work that macros have made, which has a limit. The second adds to it, unless that passes
  // it.
  uint64_t expanded_tokens() const { return expanded_; }
  bool CountExpanded(uint64_t count);

  // The digest of a file's text, which is taken once.
  Memo::Key KeyOf(llvm::StringRef file) const;

  clang::PresumedLoc Find(clang::SourceLocation location) const;
  Location Locate(clang::SourceLocation location) const;
  void NoteMacros(clang::SourceLocation location) const;
  // As Unit::Warning, but obeys the pragmas before the location too.
  bool Warn(clang::SourceLocation location, llvm::StringRef flag, const llvm::Twine& message,
            Weight weight = {}) const;

  bool takes_short_cuts = true;  // or Clang reads all the text, for a test to compare with

 private:
  class Watcher;
  class PackMatrixPragma;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;
  void AddSearchPaths(const PreprocessorRun* failed);

  Unit& unit_;
  bool row_major_;
  bool missed_include_ = false;
  bool past_limit_ = false;
  bool is_disturbed_ = false;
  bool may_be_expanding_ = false;
  bool shows_notes_ = true;
  uint64_t expanded_ = 0;
  mutable llvm::DenseMap<const char*, Memo::Key> keys_;
  DiagnosticPragmas pragmas_;
  llvm::IntrusiveRefCntPtr<IncludeFiles> files_;
  clang::DiagnosticOptions diagnostic_options_;
  clang::DiagnosticsEngine diagnostics_;
  clang::FileManager file_manager_;
  clang::SourceManager source_manager_;
  clang::LangOptions language_;
  std::unique_ptr<clang::TargetInfo> target_;
  clang::HeaderSearchOptions header_options_;
  clang::HeaderSearch headers_;
  clang::TrivialModuleLoader module_loader_;
  clang::PreprocessorOptions preprocessor_options_;
  clang::Preprocessor preprocessor_;
};

}  // namespace weft::hlsl

#endif  // PASSES_PARSE_HLSL_LEX_PREPROCESSOR_RUN_H_
