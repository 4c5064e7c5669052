// The compiler's messages as a document shows them.

#ifndef TOOLS_LSP_DIAGNOSTICS_H_
#define TOOLS_LSP_DIAGNOSTICS_H_

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

struct Problem {
  Span span;  // in the document
  const Diagnostic* diagnostic;
  llvm::ArrayRef<Diagnostic> notes;
  bool is_elsewhere;  // in a file that the document includes
};

// A message from an included file stands at the line that led to it. One from a file that includes
// the document is not among them.
std::vector<Problem> ProblemsIn(Analysis& analysis, const File& file,
                                llvm::ArrayRef<Diagnostic> diagnostics);
json::Value Describe(Workspace& workspace, Analysis& analysis, const Problem& problem);

// Tells the editor what it has not heard about the document. If that `is_urgent`, or the editor
// sends something meanwhile, the later passes' messages are left for the next call.
void Publish(Workspace& workspace, Document& document, bool is_urgent);
void PublishNone(Workspace& workspace, const Document& document);
void PublishCrash(Workspace& workspace, const Document& document);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_DIAGNOSTICS_H_
