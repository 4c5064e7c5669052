// Puts a marker in place of the word at the cursor, and has the front end read the text. Where the
// parser takes the marker for a name, the transcript has its scope or the type before its dot.

#include <memory>
#include <string>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "tools/lsp/brackets.h"
#include "tools/lsp/features.h"
#include "tools/lsp/proposals.h"

namespace weft::lsp {
namespace {

using Mention = hlsl::Transcript::Mention;

constexpr llvm::StringLiteral kMarker = "__weft_cursor";

class Completer {
 public:
  explicit Completer(Query& query)
      : query_(query),
        text_(query.document.text),
        offset_(text_.OffsetOf(query.point)),
        begin_(offset_),
        end_(offset_) {
    if (const RawToken* word = text_.WordAt(offset_)) {
      begin_ = word->offset;
      end_ = word->end();
    }
    before_ = text_.TokensBefore(begin_);
  }

  json::Value Run() {
    const bool is_on_line =
        !before_.empty() && !text_.Slice(before_.back().end(), begin_).contains('\n');
    const bool in_directive = is_on_line && before_.back().in_directive;
    if (in_directive && CompleteInclude()) return std::move(proposals_).Finish();
    if (!IsInLiteral()) in_directive ? CompleteDirective() : CompleteCode();
    return std::move(proposals_).Finish();
  }

 private:
  llvm::StringRef typed() const { return text_.Slice(begin_, offset_); }
  llvm::StringRef Previous(size_t back = 1) const {
    return before_.size() >= back ? before_[before_.size() - back].text : "";
  }
  // `a ? b :` and `a[` call for no list, but a semantic and an attribute do.
  bool WasAsked() const { return !FindString(query_.params, {"context", "triggerCharacter"}); }

  bool IsInLiteral() const {
    if (before_.empty()) return false;
    const RawToken& last = before_.back();
    if (last.kind == RawToken::Kind::kPunctuator || last.kind == RawToken::Kind::kWord ||
        offset_ > last.end())
      return false;
    return offset_ < last.end() || !last.text.ends_with("*/");
  }

  bool CompleteInclude() {
    llvm::StringRef line =
        text_.Slice(text_.LineStart(text_.LineOf(offset_)), offset_).ltrim("# \t");
    if (!line.consume_front("include")) return false;
    line = line.ltrim();
    if ((!line.consume_front("\"") && !line.consume_front("<")) ||
        line.find_first_of("\">") != llvm::StringRef::npos)
      return true;
    const llvm::StringRef folder = line.take_front(line.find_last_of("/\\") + 1);
    const llvm::StringRef rest = text_.Slice(offset_, text_.LineEnd(text_.LineOf(offset_)));
    const unsigned end =
        offset_ + rest.take_while([](char c) { return IsWordCharacter(c) || c == '.'; }).size();
    const json::Value range = text_.RangeOf(offset_ - (line.size() - folder.size()), end);
    const Shader& shader = *query_.workspace.ShaderOf(query_.document);
    proposals_.AddFiles(Resolve(llvm::sys::path::parent_path(query_.document.path), folder), range);
    for (const std::string& root : shader.options().include_directories)
      proposals_.AddFiles(Resolve(root, folder), range);
    proposals_.AddFiles(Resolve(llvm::sys::path::parent_path(shader.path()), folder), range);
    return true;
  }

  void CompleteDirective() {
    if (Previous() == "#" && before_.back().starts_line) return proposals_.AddDirectives();
    if (!WasAsked() || Previous() == "define" || Previous() == ".") return;
    Analysis& analysis = query_.analysis();
    proposals_ = Proposals(typed());
    if (llvm::find_if(llvm::reverse(before_), std::mem_fn(&RawToken::starts_line)).base()->text ==
        "define")
      AddGlobals(analysis);
    proposals_.AddMacros(analysis.log());
  }

  void AddGlobals(Analysis& analysis) {
    proposals_.AddNames(analysis, {.scope = analysis.program().global_scope,
                                   .declared = analysis.transcript().declarations.size()});
  }

  // A macro that has too few arguments yet drops them all. Without its name, they are an
  // expression.
  std::string WithoutOpenMacros(llvm::ArrayRef<OpenBracket> open) {
    std::string text = text_.Slice(0, begin_).str();
    for (const OpenBracket& bracket : open) {
      if (bracket.callee == nullptr) continue;
      const RawToken& name = *bracket.callee;
      const auto is_it = [&](const hlsl::DirectiveLog::Macro& it) {
        return it.has_parameters && it.name == name.text;
      };
      if (llvm::any_of(LastLog().macros, is_it))
        text.replace(name.offset, name.text.size(), name.text.size(), ' ');
    }
    return text;
  }

  const hlsl::DirectiveLog& LastLog() {
    return query_.document.analysis != nullptr ? query_.document.analysis->log()
                                               : query_.analysis().log();
  }

  // With `is_quick`, no body is read but the one with the marker.
  std::unique_ptr<Analysis> Read(llvm::StringRef before, llvm::StringRef closers, bool is_quick) {
    Workspace& workspace = query_.workspace;
    Analysis::Request request = {.focus = is_quick ? llvm::StringRef(kMarker) : "",
                                 .memo = workspace.memo()};
    request.drafts[workspace.files().Identify(query_.document.path)] =
        (before + kMarker + closers + llvm::StringRef(text_.str()).substr(end_)).str();
    return std::make_unique<Analysis>(workspace.files(), workspace.ShaderOf(query_.document),
                                      std::move(request));
  }

  static bool IsOfUnknownType(const Mention& mention) {
    return mention.object != nullptr && mention.object->Is(hlsl::Type::Kind::kError);
  }

  static const Mention* FindMarker(const Analysis& analysis) {
    const Mention* found = nullptr;
    for (const Mention& mention : analysis.transcript().mentions) {
      if (mention.name->text == kMarker && !mention.is_declaration &&
          (found == nullptr || IsOfUnknownType(*found)))
        found = &mention;
    }
    return found;
  }

  void CompleteCode() {
    // The preprocessor would take the rest of the file for the argument of an open macro.
    const std::vector<OpenBracket> open = OpenBrackets(before_);
    const std::string closers =
        MissingClosers(open, text_.tokens().drop_front(text_.TokensBefore(end_).size()));
    std::string before = text_.Slice(0, begin_).str();
    std::unique_ptr<Analysis> analysis;
    const auto read = [&](bool is_quick) {
      return FindMarker(*(analysis = Read(before, closers, is_quick)));
    };
    const Mention* mention = read(/*is_quick=*/true);
    if (mention == nullptr && std::exchange(before, WithoutOpenMacros(open)) != before)
      mention = read(/*is_quick=*/true);
    // In a template, the type may come from a call in another body.
    if (mention != nullptr && IsOfUnknownType(*mention)) mention = read(/*is_quick=*/false);
    if (mention != nullptr && mention->object != nullptr)
      return proposals_.AddMembers(*analysis, *mention->object, typed());
    if (mention != nullptr && mention->is_qualified)
      return proposals_.AddNames(*analysis, *mention);
    if (mention == nullptr && CompleteUnnamed(*analysis)) return;
    if (!WasAsked()) return;
    // There are thousands of these, so the editor gets only those that it would show.
    proposals_ = Proposals(typed());
    mention != nullptr ? proposals_.AddNames(*analysis, *mention) : AddGlobals(*analysis);
    proposals_.AddMacros(LastLog());
  }

  // Where the parser took the marker for no name, returns whether it is clear what else it is.
  bool CompleteUnnamed(const Analysis& analysis) {
    if (Previous() == ":") {
      proposals_.AddSemantics();
    } else if (Previous() == "[") {
      proposals_.AddAttributes("");
    } else if (Previous() == "::" && Previous(3) == "[") {
      proposals_.AddAttributes(Previous(2).lower() + "::");
    } else {
      return Previous() == "." || Previous() == "::" ||
             llvm::any_of(analysis.transcript().declarations, [](const auto& it) {
               return it.symbol->name != nullptr && it.symbol->name->text == kMarker;
             });
    }
    return true;
  }

  Query& query_;
  const Text& text_;
  unsigned offset_;
  unsigned begin_;  // of the word at the cursor
  unsigned end_;
  llvm::ArrayRef<RawToken> before_;
  Proposals proposals_{""};
};

}  // namespace

Result Complete(Query& query) { return Completer(query).Run(); }

}  // namespace weft::lsp
