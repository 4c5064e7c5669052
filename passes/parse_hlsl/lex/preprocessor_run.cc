#include "passes/parse_hlsl/lex/preprocessor_run.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Pragma.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "passes/parse_hlsl/lex/inactive_text.h"
#include "passes/parse_hlsl/lex/include_order.h"
#include "passes/parse_hlsl/lex/legacy_pasting.h"
#include "passes/parse_hlsl/lex/line_starts.h"
#include "passes/parse_hlsl/lex/predefines.h"
#include "pipeline/support/source_text.h"

namespace weft::hlsl {
namespace {

constexpr uint64_t kMaxExpandedTokens = 1 << 23;
constexpr unsigned kMaxMacroParentheses = 256;
constexpr unsigned kMaxMacroNotes = 6;

// Clang gives only the code point, and takes a no-break space for a space.
constexpr unsigned kStrayCharacterDiagnostics[] = {
    clang::diag::err_character_not_allowed,
    clang::diag::err_character_not_allowed_identifier,
    clang::diag::err_invalid_utf8,
    clang::diag::ext_unicode_whitespace,
    clang::diag::warn_utf8_symbol_zero_width,
};

// Of Clang's warnings, those that DXC's much older preprocessor has too.
constexpr llvm::StringLiteral kWarningsOfDxc[] = {
    "#warnings",
    "backslash-newline-escape",
    "comment",
    "extra-tokens",
    "header-guard",
    "invalid-pp-token",
    "macro-redefined",
    "multichar",
    "unknown-escape-sequence",
};

// The preprocessor wants a target only for the width of `#if` arithmetic. Clang's own would set
// up its built-in functions too.
class MinimalTarget : public clang::TargetInfo {
 public:
  MinimalTarget() : TargetInfo(llvm::Triple("spirv-unknown-vulkan")) {}

  void getTargetDefines(const clang::LangOptions&, clang::MacroBuilder&) const override {}
  llvm::SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
  bool validateAsmConstraint(const char*&, ConstraintInfo&) const override { return false; }
  std::string_view getClobbers() const override { return ""; }
  llvm::ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }
};

clang::LangOptions HlslLanguage() {
  clang::LangOptions language;
  language.HLSL = true;
  language.CPlusPlus = true;
  language.LineComment = true;
  language.Bool = true;
  language.HexFloats = true;
  language.NoBuiltin = true;
  return language;
}

unsigned ParenthesisDepth(const clang::MacroArgs& arguments) {
  unsigned deepest = 0;
  for (unsigned i = 0; i < arguments.getNumMacroArguments(); ++i) {
    unsigned depth = 0;
    for (const clang::Token* token = arguments.getUnexpArgument(i); token->isNot(clang::tok::eof);
         ++token) {
      if (token->is(clang::tok::l_paren)) deepest = std::max(deepest, ++depth);
      if (token->is(clang::tok::r_paren)) --depth;
    }
  }
  return deepest;
}

}  // namespace

// Warns of includes in the wrong letter case, hurries past inactive text, and ends macro expansion
// that passes a limit.
class PreprocessorRun::Watcher : public clang::PPCallbacks {
 public:
  explicit Watcher(PreprocessorRun& run) : run_(run) {}

  // Clang has obeyed a `#line` by now, so to ignore one is to follow it with the true place.
  void FileChanged(clang::SourceLocation next_line, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
    clang::SourceManager& sources = run_.source_manager_;
    if (reason == EnterFile) {
      ListLineStarts(sources, sources.getFileID(next_line),
                     run_.preprocessor_.getPreprocessorAllocator());
    }
    if (clang::SrcMgr::isSystem(kind)) run_.Disturb();
    if (reason != RenameFile || !run_.unit_.options.ignore_line_directives) return;
    const clang::PresumedLoc place = sources.getPresumedLoc(next_line, /*UseLineDirectives=*/false);
    sources.AddLineNote(next_line, place.getLine() + 1,
                        static_cast<int>(sources.getLineTableFilenameID(place.getFilename())),
                        /*IsFileEntry=*/false, /*IsFileExit=*/false, kind);
  }

  // Only `#pragma GCC diagnostic` gets here.
  void PragmaDiagnostic(clang::SourceLocation, llvm::StringRef, clang::diag::Severity,
                        llvm::StringRef) override {
    run_.Disturb();
  }

  void If(clang::SourceLocation at, clang::SourceRange, ConditionValueKind value) override {
    if (value != CVK_NotEvaluated) BeginGroup(at, value == CVK_True);
  }
  void Ifdef(clang::SourceLocation at, const clang::Token&,
             const clang::MacroDefinition& macro) override {
    BeginGroup(at, static_cast<bool>(macro));
  }
  void Ifndef(clang::SourceLocation at, const clang::Token&,
              const clang::MacroDefinition& macro) override {
    BeginGroup(at, !macro);
  }
  void Elif(clang::SourceLocation, clang::SourceRange, ConditionValueKind value,
            clang::SourceLocation opening) override {
    BeginGroup(opening, value == CVK_True);
  }
  void Else(clang::SourceLocation, clang::SourceLocation opening) override {
    if (decided_.contains(opening)) SkipInactiveText();
  }

  void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef written, bool,
                          clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                          llvm::StringRef, llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    WarnOfPassedOver(range.getBegin(), written, file);
    const IncludeFiles::Entry* entry =
        file ? run_.files_->Find(file->getNameAsRequested()) : nullptr;
    if (entry == nullptr || !entry->case_differs) return;
    run_.Warn(range.getBegin(), "nonportable-include-path",
              "'" + written + "' differs in letter case from the file '" + entry->file.path + "'");
  }

  void HasInclude(clang::SourceLocation location, llvm::StringRef written, bool,
                  clang::OptionalFileEntryRef file, clang::SrcMgr::CharacteristicKind) override {
    WarnOfPassedOver(location, written, file);
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange, const clang::MacroArgs* arguments) override {
    run_.may_be_expanding_ |= definition.getMacroInfo()->isBuiltinMacro();
    run_.expanded_ += definition.getMacroInfo()->getNumTokens() + 1;
    if (arguments != nullptr && !run_.past_limit_) {
      if (ParenthesisDepth(*arguments) > kMaxMacroParentheses) {
        Stop(name, "a macro's arguments nest deeper than the limit of " +
                       llvm::Twine(kMaxMacroParentheses));
      } else {
        CountSubstitutions(*definition.getMacroInfo(), *arguments);
      }
    }
    if (run_.expanded_ > kMaxExpandedTokens) {
      Stop(name,
           "macro expansion passes the limit of " + llvm::Twine(kMaxExpandedTokens) + " tokens");
    }
    // Clang cannot abandon an expansion, but one without names in it grows no further.
    if (!run_.past_limit_) return;
    for (const clang::Token& word : definition.getMacroInfo()->tokens()) {
      auto& token = const_cast<clang::Token&>(word);
      token.setKind(clang::tok::semi);
      token.setIdentifierInfo(nullptr);
    }
  }

 private:
  // Any other compiler on Windows would have taken that file.
  void WarnOfPassedOver(clang::SourceLocation location, llvm::StringRef written,
                        clang::OptionalFileEntryRef taken) {
    const std::optional<IncludeFiles::Entry> other = run_.files_->TakePassedOver();
    if (!other || (taken && taken->getUniqueID() == other->id)) return;
    run_.Warn(location, "nonportable-include-path",
              "'" + written + "' does not find the file '" + other->file.path +
                  "', which differs in letter case");
  }

  // `opening` is the place of the group's `#if`.
  void BeginGroup(clang::SourceLocation opening, bool is_active) {
    if (!is_active) return SkipInactiveText();
    decided_.insert(opening);
  }

  void SkipInactiveText() {
    auto* lexer = static_cast<clang::Lexer*>(run_.preprocessor_.getCurrentLexer());
    if (lexer == nullptr || lexer->getBufferLocation()[-1] != '\n' || !run_.takes_short_cuts)
      return;
    const unsigned offset = lexer->getCurrentBufferOffset();
    lexer->seek(offset + LengthOfInactiveText(lexer->getBuffer().drop_front(offset)),
                /*IsAtStartOfLine=*/true);
  }

  // Clang keeps the expanded arguments, so asking for them early costs nothing.
  void CountSubstitutions(const clang::MacroInfo& macro, const clang::MacroArgs& arguments) {
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    const auto is_operator = [&](size_t i) {
      return i < body.size() && body[i].isOneOf(clang::tok::hash, clang::tok::hashhash);
    };
    for (size_t i = 0; i < body.size() && !run_.past_limit_; ++i) {
      const clang::IdentifierInfo* word = body[i].getIdentifierInfo();
      const int parameter = word != nullptr ? macro.getParameterNum(word) : -1;
      if (parameter < 0 || is_operator(i - 1) || is_operator(i + 1)) continue;
      const clang::Token* argument = arguments.getUnexpArgument(parameter);
      run_.expanded_ += arguments.ArgNeedsPreexpansion(argument, run_.preprocessor_)
                            ? const_cast<clang::MacroArgs&>(arguments)
                                  .getPreExpArgument(parameter, run_.preprocessor_)
                                  .size()
                            : clang::MacroArgs::getArgLength(argument);
    }
  }

  void Stop(const clang::Token& at, const llvm::Twine& message) {
    if (!run_.past_limit_) run_.unit_.Error(run_.Locate(at.getLocation()), message);
    run_.past_limit_ = true;
  }

  PreprocessorRun& run_;
  llvm::DenseSet<clang::SourceLocation> decided_;  // each `#if` that has had an active group
};

class PreprocessorRun::PackMatrixPragma : public clang::PragmaHandler {
 public:
  explicit PackMatrixPragma(PreprocessorRun& run) : PragmaHandler("pack_matrix"), run_(run) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer,
                    clang::Token& first) override {
    std::string text;
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eod); preprocessor.Lex(token)) {
      text += preprocessor.getSpelling(token);
    }
    if (text == "(row_major)" || text == "(column_major)") {
      run_.row_major_ = text == "(row_major)";
    } else {
      run_.Warn(first.getLocation(), "ignored-pragmas",
                "'#pragma pack_matrix' takes (row_major) or (column_major)");
    }
  }

 private:
  PreprocessorRun& run_;
};

PreprocessorRun::PreprocessorRun(Unit& unit, const PreprocessorRun* failed)
    : unit_(unit),
      row_major_(unit.options.row_major),
      files_(llvm::makeIntrusiveRefCnt<IncludeFiles>(unit, /*ignore_case=*/failed != nullptr)),
      diagnostics_(clang::DiagnosticIDs::create(), diagnostic_options_, this,
                   /*ShouldOwnClient=*/false),
      file_manager_({}, files_),
      source_manager_(diagnostics_, file_manager_),
      language_(HlslLanguage()),
      target_(std::make_unique<MinimalTarget>()),
      headers_(header_options_, source_manager_, diagnostics_, language_, target_.get()),
      preprocessor_(preprocessor_options_, diagnostics_, language_, source_manager_, headers_,
                    module_loader_) {
  // `#pragma clang __debug crash` and its kin.
  preprocessor_options_.DisablePragmaDebugCrash = true;
  preprocessor_options_.SourceDateEpoch = 0;  // for __DATE__: the same source gives the same bytes
  diagnostics_.setErrorLimit(20);
  for (const unsigned id :
       {clang::diag::ext_pp_undef_builtin_macro, clang::diag::pp_nonportable_path}) {
    diagnostics_.setSeverity(id, clang::diag::Severity::Ignored, {});
  }
  diagnostics_.setSeverity(clang::diag::ext_embedded_directive, clang::diag::Severity::Warning, {});
  AddSearchPaths(failed);
  const clang::FileEntryRef input =
      llvm::cantFail(file_manager_.getFileRef(unit.files.front().path, /*OpenFile=*/true));
  source_manager_.setMainFileID(source_manager_.createFileID(input, {}, clang::SrcMgr::C_User));
  preprocessor_.Initialize(*target_);
  preprocessor_.setPredefines(Predefines(unit));
  preprocessor_.addPPCallbacks(std::make_unique<Watcher>(*this));
  if (unit.options.legacy_macro_expansion) {
    PasteAsFxc(preprocessor_);
    Disturb();
  }
  preprocessor_.AddPragmaHandler(new PackMatrixPragma(*this));
  pragmas_.Register(preprocessor_);
  preprocessor_.EnterMainSourceFile();
}

void PreprocessorRun::AddSearchPaths(const PreprocessorRun* failed) {
  std::vector<std::string> folders = unit_.options.include_directories;
  if (failed != nullptr) {
    llvm::StringSet<> added;
    for (const IncludeFiles::Entry& entry : llvm::reverse(failed->files().entries())) {
      const llvm::StringRef folder = llvm::sys::path::parent_path(entry.file.path);
      if (added.insert(folder).second) folders.push_back(folder.str());
    }
  }
  folders.push_back(llvm::sys::path::parent_path(unit_.files.front().path).str());
  folders.emplace_back("<weft>");  // where IncludeFiles has the headers that are part of weft
  SearchAsDxc(preprocessor_, folders);
}

bool PreprocessorRun::CountExpanded(uint64_t count) {
  if (expanded_ + count > kMaxExpandedTokens) return false;
  expanded_ += count;
  return true;
}

Memo::Key PreprocessorRun::KeyOf(llvm::StringRef file) const {
  const auto [key, is_new] = keys_.try_emplace(file.data());
  if (is_new) key->second = Memo::KeyOf(file);
  return key->second;
}

clang::PresumedLoc PreprocessorRun::Find(clang::SourceLocation location) const {
  return source_manager_.getPresumedLoc(source_manager_.getFileLoc(location));
}

Location PreprocessorRun::Locate(clang::SourceLocation location) const {
  const clang::PresumedLoc place = Find(location);
  if (place.isInvalid()) return {unit_.files.front().path};
  return {place.getFilename(), place.getLine(), place.getColumn()};
}

void PreprocessorRun::NoteMacros(clang::SourceLocation location) const {
  for (unsigned count = 0; location.isMacroID() && count < kMaxMacroNotes;
       location = source_manager_.getImmediateMacroCallerLoc(location)) {
    const clang::SourceLocation spelled = source_manager_.getSpellingLoc(location);
    if (source_manager_.isMacroArgExpansion(location) ||
        source_manager_.isWrittenInScratchSpace(spelled)) {
      continue;
    }
    unit_.Note(Locate(spelled),
               "expanded from macro '" +
                   clang::Lexer::getImmediateMacroName(location, source_manager_, language_) + "'");
    ++count;
  }
}

bool PreprocessorRun::Warn(clang::SourceLocation location, llvm::StringRef flag,
                           const llvm::Twine& message, Weight weight) const {
  const std::optional<Severity> severity = SeverityOfWarning(
      unit_.options, flag, weight, pragmas_.SettingsAt(source_manager_, location));
  if (severity)
    unit_.diagnostics.push_back({*severity, Locate(location), message.str(), flag.str()});
  return severity.has_value();
}

void PreprocessorRun::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                       const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  // This one is turned on only to be heard here.
  const bool is_among_arguments = diagnostic.getID() == clang::diag::ext_embedded_directive;
  may_be_expanding_ |= is_among_arguments;
  if (past_limit_ || is_among_arguments) return;
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  const Location location = Locate(diagnostic.getLocation());
  if (llvm::is_contained(kStrayCharacterDiagnostics, diagnostic.getID())) {
    message = "unexpected " +
              DescribeStrayCharacter(source_manager_.getCharacterData(diagnostic.getLocation()));
    level = clang::DiagnosticsEngine::Error;
  }
  if (level == clang::DiagnosticsEngine::Note) {
    if (shows_notes_) unit_.Note(location, message);
  } else if (level < clang::DiagnosticsEngine::Error) {
    const llvm::StringRef flag =
        diagnostics_.getDiagnosticIDs()->getWarningOptionForDiag(diagnostic.getID());
    shows_notes_ = Warn(diagnostic.getLocation(), flag, message,
                        {.is_advice = !llvm::is_contained(kWarningsOfDxc, flag)});
  } else {
    if (diagnostic.getID() == clang::diag::err_pp_file_not_found) {
      missed_include_ = true;
      if (message.starts_with("'vk/")) {
        message += "; weft lacks this one of DXC's headers, so name its folder with -I";
      }
      if (!files_->rivals().empty()) {
        message +=
            "; ignoring letter case, '" + llvm::join(files_->rivals(), "' and '") + "' match";
      }
    }
    if (diagnostic.getID() == clang::diag::err_pp_file_not_found_angled_include_not_fatal) {
      missed_include_ = true;
    }
    if (diagnostic.getID() == clang::diag::err_pp_include_too_deep) {
      message = "includes nest deeper than the limit of 200";
      past_limit_ = true;
    }
    unit_.Error(location, message);
    shows_notes_ = true;
  }
}

}  // namespace weft::hlsl
