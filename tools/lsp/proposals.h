// What may be typed in each kind of place.

#ifndef TOOLS_LSP_PROPOSALS_H_
#define TOOLS_LSP_PROPOSALS_H_

#include <string>
#include <vector>

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSet.h"
#include "passes/parse_hlsl/syntax/transcript.h"
#include "tools/lsp/describe.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

// The first proposal of a name hides the later ones, and editors show them in order of their
// groups.
class Proposals {
 public:
  // Only names that have the letters of `typed` are kept.
  explicit Proposals(llvm::StringRef typed) : typed_(typed) {}

  // `a.`, with the word that is typed after it.
  void AddMembers(Analysis& analysis, const hlsl::Type& object, llvm::StringRef word);
  // All that the name could have been, with keywords unless it is qualified.
  void AddNames(Analysis& analysis, const hlsl::Transcript::Mention& mention);
  void AddMacros(const hlsl::DirectiveLog& log);
  void AddSemantics();
  // Those whose names begin with the qualifier, such as "vk::".
  void AddAttributes(llvm::StringRef qualifier);
  void AddDirectives();
  // The headers and folders in `folder`. They replace `range`.
  void AddFiles(llvm::StringRef folder, const json::Value& range);

  json::Value Finish() &&;

 private:
  // Null if the name is not wanted.
  json::Object* Add(llvm::StringRef name, const Role& role, llvm::StringRef detail = "",
                    llvm::StringRef documentation = "");
  bool Wants(llvm::StringRef name) const {
    return MatchesLoosely(name, typed_) && !names_.contains(name);
  }
  void AddScope(Analysis& analysis, const hlsl::Scope& scope,
                llvm::function_ref<bool(hlsl::Symbol&)> is_wanted);
  void AddBuiltins(hlsl::Program& program, llvm::StringRef qualifier);
  void AddSwizzles(const hlsl::Type& type, llvm::StringRef word);

  llvm::StringRef typed_;
  llvm::StringSet<> names_;
  llvm::SmallPtrSet<const hlsl::Scope*, 8> scopes_;
  json::Array items_;
  char group_ = 'a';
  bool depends_on_word_ = false;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_PROPOSALS_H_
