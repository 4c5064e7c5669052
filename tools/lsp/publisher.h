// When to make diagnostics. While the user types, the document in hand gets the front end's at
// once, and the later passes and the other documents wait for a pause.

#ifndef TOOLS_LSP_PUBLISHER_H_
#define TOOLS_LSP_PUBLISHER_H_

#include <chrono>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

class Publisher {
 public:
  explicit Publisher(Workspace& workspace) : workspace_(workspace) {}

  // The editor has opened or saved the document, or with `is_edit` changed it.
  void NoteEvent(Document& document, bool is_edit);
  // Any document may now have other diagnostics.
  void SuspectAll();

  // Waits until some work is due and does it. Returns false if there is none, or as soon as the
  // editor has sent something.
  bool Step();

  // Asks the editor to fetch all semantic tokens again.
  void RefreshTokens();

 private:
  using Clock = std::chrono::steady_clock;

  Document* Find(llvm::function_ref<bool(const Document&)> is_wanted);

  Workspace& workspace_;
  std::string in_hand_;  // the URI of the last event
  bool is_typing_ = false;
  Clock::time_point last_edit_;
};

// After a crash in work on the document, not even a destructor can be relied on.
void AbandonAnalysis(Document& document);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_PUBLISHER_H_
