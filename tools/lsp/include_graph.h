// Which files a shader may read, by the look of their #include lines and whatever #if says. That is
// quick enough for a whole project, and leaves few shaders to analyse. It lasts for one request.

#ifndef TOOLS_LSP_INCLUDE_GRAPH_H_
#define TOOLS_LSP_INCLUDE_GRAPH_H_

#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "pipeline/support/paths.h"
#include "tools/lsp/files.h"
#include "tools/lsp/shader.h"

namespace weft::lsp {

class IncludeGraph {
 public:
  explicit IncludeGraph(Files& files) : files_(files) {}

  // Their identities, with the shader's own.
  llvm::StringSet<> Reach(const Shader& shader);

 private:
  struct Walk {
    std::vector<std::string> stack;   // the folders of the files that are open, innermost last
    std::vector<std::string> common;  // those of -I, and then of every file that was reached
    llvm::StringSet<> reached;
  };

  void Enter(Walk& walk, const std::string& path);
  void Follow(Walk& walk, llvm::StringRef quoted);
  // Each with its opening quote or angle bracket.
  const std::vector<std::string>& NamesIn(const std::string& path);
  // Empty if there is no such file.
  const std::string& Locate(llvm::StringRef folder, llvm::StringRef name, bool in_any_case);
  std::string Seek(llvm::ArrayRef<std::string> folders, llvm::StringRef name, bool in_any_case);

  Files& files_;
  CaseMatcher case_matcher_;
  llvm::StringMap<std::vector<std::string>> names_;
  llvm::StringMap<std::string> located_[2];
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_INCLUDE_GRAPH_H_
