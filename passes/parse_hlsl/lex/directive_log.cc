#include "passes/parse_hlsl/lex/directive_log.h"

#include <memory>

#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "passes/parse_hlsl/lex/preprocessor_run.h"

namespace weft::hlsl {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;

Position Encode(SourceLocation location) {
  return static_cast<Position>(location.getRawEncoding());
}

class Logger : public clang::PPCallbacks {
 public:
  explicit Logger(DirectiveLog& log) : log_(log) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    const SourceLocation end = !macro.tokens_empty() ? macro.tokens().back().getEndLoc()
                               : macro.isFunctionLike()
                                   ? macro.getDefinitionEndLoc().getLocWithOffset(1)
                                   : name.getEndLoc();
    log_.macros.push_back({name.getIdentifierInfo()->getName(),
                           {Encode(name.getLocation()), Encode(end)},
                           macro.isFunctionLike()});
  }

  void MacroExpands(const clang::Token& name, const MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    AddUse(name, macro);
  }
  void MacroUndefined(const clang::Token& name, const MacroDefinition& macro,
                      const clang::MacroDirective*) override {
    AddUse(name, macro);
  }
  void Defined(const clang::Token& name, const MacroDefinition& macro,
               clang::SourceRange) override {
    AddUse(name, macro);
  }
  void Ifdef(SourceLocation, const clang::Token& name, const MacroDefinition& macro) override {
    AddUse(name, macro);
  }
  void Ifndef(SourceLocation, const clang::Token& name, const MacroDefinition& macro) override {
    AddUse(name, macro);
  }

  void InclusionDirective(SourceLocation, const clang::Token&, llvm::StringRef, bool,
                          clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                          llvm::StringRef, llvm::StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    log_.includes.push_back(
        {{Encode(range.getBegin()), Encode(range.getEnd())}, file ? file->getName() : ""});
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation last_directive) override {
    log_.skipped.push_back({Encode(range.getBegin()), Encode(last_directive.getLocWithOffset(1))});
  }

 private:
  void AddUse(const clang::Token& name, const MacroDefinition& macro) {
    const clang::MacroInfo* info = macro.getMacroInfo();
    log_.macro_uses.push_back(
        {name.getIdentifierInfo()->getName(), Encode(name.getLocation()),
         Encode(info != nullptr ? info->getDefinitionLoc() : SourceLocation())});
  }

  DirectiveLog& log_;
};

}  // namespace

void KeepLog(PreprocessorRun& run, DirectiveLog& log) {
  log = {};
  run.preprocessor().getDiagnostics().setFatalsAsError(true);
  run.preprocessor().addPPCallbacks(std::make_unique<Logger>(log));
}

}  // namespace weft::hlsl
