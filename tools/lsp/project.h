// Which shaders there are, and with what flags.

#ifndef TOOLS_LSP_PROJECT_H_
#define TOOLS_LSP_PROJECT_H_

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"
#include "tools/lsp/files.h"
#include "tools/lsp/shader.h"

namespace weft::lsp {

struct Settings {
  std::string compile_commands;  // the file or its folder; if empty, it is sought
  std::string batch_list;
  std::vector<std::string> flags;  // for every shader
};

class Project {
 public:
  using Complain = std::function<void(const std::string& message)>;

  // The roots are the folders that the editor has open. Paths in the settings start at the first.
  Project(Files& files, std::vector<std::string> roots, Settings settings, Complain complain);

  llvm::ArrayRef<std::string> roots() const { return roots_; }

  // Takes in a document's folder, and looks for a compile_commands.json there and above.
  void Discover(llvm::StringRef folder);
  // Reads the lists that are new or have changed, and tells whether there were any.
  bool Refresh();

  // Those that the lists have for the file, in their order.
  Shaders CommandsFor(llvm::StringRef path);
  Shaders Commands() const;
  // For a file without a command: the macros and options of the nearest one that has.
  ShaderRef Guess(llvm::StringRef path);
  // Those of the lists, then guesses for the other shaders below the roots, then for the headers.
  Shaders All();

 private:
  struct List {
    bool is_batch = false;
    uint64_t stamp = 0;
    Shaders shaders;
  };

  bool IsInRoot(llvm::StringRef folder) const;
  std::vector<std::string> FindSources() const;

  Files& files_;
  std::vector<std::string> roots_;
  std::set<std::string> other_folders_;  // of documents that are below no root
  Settings settings_;
  Complain complain_;
  std::map<std::string, List> lists_;  // by path, those too that may yet appear
  llvm::StringMap<Shaders> commands_;  // by the identity of the file
};

// Whether its name says that the file is no header.
bool LooksLikeShader(llvm::StringRef path);
// How many characters of folders two paths begin with.
size_t Closeness(llvm::StringRef a, llvm::StringRef b);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_PROJECT_H_
