// Where a word stands in the project's files, whatever it means there. It lasts for one request.

#ifndef TOOLS_LSP_WORDS_H_
#define TOOLS_LSP_WORDS_H_

#include <map>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"
#include "tools/lsp/files.h"
#include "tools/lsp/text.h"

namespace weft::lsp {

class Words {
 public:
  struct InFile {
    Text text;  // empty unless it has the word
    std::vector<const RawToken*> tokens;
  };

  Words(Files& files, llvm::StringRef word) : files_(files), word_(word) {}

  // By the file's identity. A macro's parameters are left out, since they mean nothing outside it.
  const InFile& In(llvm::StringRef path);

 private:
  Files& files_;
  std::string word_;
  std::map<std::string, InFile, std::less<>> known_;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_WORDS_H_
