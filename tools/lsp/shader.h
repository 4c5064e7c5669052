// A file with the flags of one compilation, and the lists that give them.

#ifndef TOOLS_LSP_SHADER_H_
#define TOOLS_LSP_SHADER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/options.h"

namespace weft::lsp {

class Shader {
 public:
  struct Origin {
    bool is_guess = false;     // and no command, so that it has no entry point
    bool is_for_dxil = false;  // as a command of DXC's without -spirv is
  };

  // Paths in the flags start at `folder`.
  Shader(std::string path, std::string folder, std::vector<std::string> flags, Origin origin);

  const std::string& path() const { return path_; }
  const std::string& folder() const { return folder_; }
  bool is_guess() const { return origin_.is_guess; }
  bool is_for_dxil() const { return origin_.is_for_dxil; }
  // Without the flags that weft does not take. None of them can make the server run a script or
  // write a file.
  const Options& options() const;

  // Whether the two are compiled alike.
  bool IsLike(const Shader& other) const {
    return path_ == other.path_ && options().arguments == other.options().arguments;
  }

 private:
  std::string path_;
  std::string folder_;
  std::vector<std::string> flags_;
  Origin origin_;
  mutable std::optional<Options> options_;
};

using ShaderRef = std::shared_ptr<const Shader>;
using Shaders = std::vector<ShaderRef>;

// The entries of a compile_commands.json that are for HLSL. Each gets `flags` after its own.
llvm::Expected<Shaders> ReadCompileCommands(llvm::StringRef path,
                                            llvm::ArrayRef<std::string> flags);
// The jobs of a list for `weft batch`, as that would run them in `folder` with these flags.
llvm::Expected<Shaders> ReadBatchList(llvm::StringRef path, llvm::StringRef folder,
                                      llvm::ArrayRef<std::string> flags);

}  // namespace weft::lsp

#endif  // TOOLS_LSP_SHADER_H_
