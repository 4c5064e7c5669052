#include "tools/lsp/publisher.h"

#include <algorithm>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "tools/lsp/diagnostics.h"

namespace weft::lsp {
namespace {

using namespace std::chrono_literals;
using Told = Document::Told;

constexpr auto kBreath = 20ms;  // in which a request often follows an edit
constexpr auto kPause = 300ms;

}  // namespace

void Publisher::NoteEvent(Document& document, bool is_edit) {
  in_hand_ = document.uri;
  is_typing_ = is_edit;
  last_edit_ = is_edit ? Clock::now() : Clock::time_point();
  // Each version gets its answer, even if its text is the last one's.
  if (is_edit) document.told = Told::kNothing;
}

void Publisher::SuspectAll() {
  for (Document& document : llvm::make_second_range(workspace_.documents()))
    document.may_be_stale = true;
}

Document* Publisher::Find(llvm::function_ref<bool(const Document&)> is_wanted) {
  Document* found = nullptr;
  for (auto& [uri, document] : workspace_.documents()) {
    if (document.has_crashed || !is_wanted(document)) continue;
    if (found == nullptr || uri == in_hand_) found = &document;
  }
  return found;
}

bool Publisher::Step() {
  Document* document =
      Find([](const Document& it) { return it.may_be_stale || it.told == Told::kNothing; });
  const bool is_urgent = document != nullptr && is_typing_ && document->uri == in_hand_;
  if (document == nullptr)
    document = Find([](const Document& it) { return it.told == Told::kFrontEnd; });
  if (document == nullptr) return false;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(
      last_edit_ + (is_urgent ? kBreath : kPause) - Clock::now());
  if (workspace_.endpoint().HasInput(std::max(left, 0ms))) return false;

  document->may_be_stale = false;
  const Analysis* last = document->analysis.get();
  const bool is_outdated =
      last != nullptr && (last->shader() != document->shader || !last->IsCurrent());
  Endpoint::Message work = {.method = "diagnostics"};
  document->has_crashed = !workspace_.endpoint().Handle(work, [&] {
    Publish(workspace_, *document, is_urgent);
    return nullptr;
  });
  if (document->has_crashed) {
    AbandonAnalysis(*document);
    PublishCrash(workspace_, *document);
  } else if (is_outdated && !is_urgent) {
    RefreshTokens();
  }
  return true;
}

void Publisher::RefreshTokens() {
  if (workspace_.client().refreshes_tokens)
    workspace_.endpoint().Ask("workspace/semanticTokens/refresh");
}

void AbandonAnalysis(Document& document) {
  if (document.analysis != nullptr) llvm::BuryPointer(std::move(document.analysis));
}

}  // namespace weft::lsp
