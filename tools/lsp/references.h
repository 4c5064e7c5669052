// Finds a symbol's name throughout the project. The text tells which words could be it; shaders are
// then analysed only while one of their files has such a word that none has explained.

#ifndef TOOLS_LSP_REFERENCES_H_
#define TOOLS_LSP_REFERENCES_H_

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "tools/lsp/index.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

// What the name at a place stands for, in terms that hold in any shader.
struct Subject {
  static Subject Of(llvm::ArrayRef<Occurrence> meanings);

  bool Is(const Occurrence& occurrence) const;

  std::string name;
  bool is_macro = false;                             // all macros of one name are one
  std::set<std::pair<std::string, unsigned>> homes;  // by file and offset; none for a built-in
};

struct References {
  struct InFile {
    Text text;
    std::map<unsigned, bool> found;  // by offset, whether it is a declaration
    std::set<unsigned> unexplained;  // words that no shader has read, as in inactive code
    unsigned misses = 0;             // shaders that explained none of them
  };

  std::map<std::string, InFile> files;  // by identity
};

// The query is at one of `meanings`. `visit` sees each analysis. Unless it `is_thorough`, the
// search gives up on words that many shaders have not explained.
llvm::Expected<References> FindReferences(Query& query, llvm::ArrayRef<Occurrence> meanings,
                                          bool is_thorough,
                                          llvm::function_ref<void(Analysis&)> visit);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_REFERENCES_H_
