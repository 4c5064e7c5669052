// What each name in a shader's files stands for. A name in a macro's body or in a template may
// stand for several things, and then occurs once for each.

#ifndef TOOLS_LSP_INDEX_H_
#define TOOLS_LSP_INDEX_H_

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "passes/parse_hlsl/syntax/transcript.h"
#include "tools/lsp/analysis.h"

namespace weft::lsp {

struct Occurrence {
  Span span;
  // The name in the first declaration. It is what the instances of a template share, and what is
  // the same in every shader that includes a header. Empty for a macro and for what is built in.
  Span home;
  bool is_declaration = false;
  bool is_macro = false;
  bool is_guess = false;  // one of several overloads, in a call that was not resolved

  hlsl::Symbol* symbol = nullptr;
  const hlsl::DirectiveLog::Macro* macro = nullptr;    // null if it is not defined here
  const hlsl::BuiltinSignature* builtin = nullptr;     // that a call has chosen
  const hlsl::Transcript::Mention* mention = nullptr;  // null in a declaration
};

class Index {
 public:
  explicit Index(Analysis& analysis);

  // In the order of the text.
  llvm::ArrayRef<Occurrence> In(const File& file) const;
  // Those of the name that the offset is in or just after.
  llvm::ArrayRef<Occurrence> At(const File& file, unsigned offset) const;
  llvm::ArrayRef<Occurrence> all() const { return occurrences_; }

  // As At(). For a word that the compiler has not read, as in inactive code, it gives the macros
  // and the global declarations of that name.
  std::vector<Occurrence> Meanings(const File& file, unsigned offset) const;

 private:
  std::vector<Occurrence> occurrences_;
};

bool IsTemplateParameter(hlsl::Symbol& symbol);
// Whether no other function can name it.
bool IsLocal(hlsl::Symbol& symbol);
// The struct or enum that the symbol declares; null for an alias of one.
const hlsl::UserRecord* RecordDeclaredBy(hlsl::Symbol& symbol);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_INDEX_H_
