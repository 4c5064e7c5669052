// The answers to requests. Each group is a file.

#ifndef TOOLS_LSP_FEATURES_H_
#define TOOLS_LSP_FEATURES_H_

#include <map>
#include <string>
#include <vector>

#include "tools/lsp/endpoint.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

// navigation.cc
Result FindDefinition(Query& query);
Result FindDeclaration(Query& query);
Result FindTypeDefinition(Query& query);
Result HighlightOccurrences(Query& query);

// references.cc and rename.cc
Result ListReferences(Query& query);
Result PrepareRename(Query& query);
Result Rename(Query& query);

// symbols.cc
Result ListDocumentSymbols(Query& query);

// Keeps the declarations of each file until that changes.
class WorkspaceSymbols {
 public:
  Result Search(Workspace& workspace, llvm::StringRef pattern);

 private:
  struct Entry {
    std::string name;
    std::string container;
    int kind;
    json::Value range;
  };
  struct Known {
    uint64_t stamp = 0;
    unsigned tries_left = 0;  // shaders that may include it, and have yet to be read for it
    std::vector<Entry> entries;
  };

  void Read(Workspace& workspace, const ShaderRef& shader);

  std::map<std::string, Known> files_;
};

// completion.cc
Result Complete(Query& query);

// signature_help.cc
Result HelpWithSignature(Query& query);

// hover.cc
Result Hover(Query& query);

// semantic_tokens.cc
json::Value SemanticTokenLegend();
Result ListSemanticTokens(Query& query);
// The lines that #if has left out.
std::vector<Span> InactiveRegions(Analysis& analysis, const File& file);

// code_actions.cc
inline constexpr llvm::StringLiteral kChooseCommand = "weft.choosePermutation";
Result ListCodeActions(Query& query);
Result ListPermutations(Query& query);
llvm::Error ChoosePermutation(Workspace& workspace, Document& document, llvm::StringRef label);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_FEATURES_H_
