// Paragraphs and code for the editor to show, as Markdown if it takes that. What the user wrote
// stays text.

#ifndef TOOLS_LSP_MARKUP_H_
#define TOOLS_LSP_MARKUP_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "tools/lsp/workspace.h"

namespace weft::lsp {

class Markup {
 public:
  explicit Markup(const Client& client) : is_markdown_(client.takes_markdown) {}

  // These add nothing for an empty string.
  Markup& AddCode(llvm::StringRef code);
  Markup& AddText(llvm::StringRef text);

  bool empty() const { return value_.empty(); }
  json::Value ToJson() const;

 private:
  void Add(const std::string& paragraph) { value_ += (value_.empty() ? "" : "\n\n") + paragraph; }

  bool is_markdown_;
  std::string value_;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_MARKUP_H_
