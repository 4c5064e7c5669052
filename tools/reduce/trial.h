// What `weft bisect` and `weft reduce` share: the user's test, and running programs for it.

#ifndef TOOLS_REDUCE_TRIAL_H_
#define TOOLS_REDUCE_TRIAL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace weft {

struct Test {
  enum class Kind : uint8_t { kNone, kCommand, kSimulation };

  // Takes `-- COMMAND...` or `--sim FLAGS...` off the end of a command line.
  static llvm::Expected<Test> Take(std::vector<std::string>& words);

  bool Mentions(llvm::StringRef placeholder) const;
  // The command for a file, `{}`, and the binary that was made of it, `{spv}`.
  std::vector<std::string> Command(llvm::StringRef file, llvm::StringRef binary) const;

  Kind kind = Kind::kNone;
  std::vector<std::string> words;
};

struct Ending {
  int status = 0;  // negative after a crash or a timeout
  std::string output;
  std::string errors;
};

// A temporary folder, and programs that run with their output and their reproducers in it.
class Workshop {
 public:
  Workshop() = default;
  Workshop(const Workshop&) = delete;
  ~Workshop();

  llvm::Error Open();
  std::string Path(llvm::StringRef name) const { return folder_ + "/" + name.str(); }
  // The program "weft" is this one. Fails only if the program cannot be started.
  llvm::Expected<Ending> Run(llvm::ArrayRef<std::string> command) const;

  unsigned timeout_seconds = 0;  // none

 private:
  std::string folder_;
  std::vector<std::string> environment_;
};

}  // namespace weft

#endif  // TOOLS_REDUCE_TRIAL_H_
