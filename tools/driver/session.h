// Compilations that share their work: the files that they read, a memo of what the front end has
// made of their headers, and perhaps a cache. A result is always that of compiling alone.

#ifndef TOOLS_DRIVER_SESSION_H_
#define TOOLS_DRIVER_SESSION_H_

#include <optional>
#include <string>

#include "pipeline/core/memo.h"
#include "pipeline/flags/command_line.h"
#include "tools/driver/cache_folder.h"
#include "tools/driver/compile.h"
#include "tools/driver/sources.h"

namespace weft::driver {

// Whether a run shows its pipeline at work, which no kept result can.
bool IsWatched(const RunOptions& run);

// All that decides a result, but for the macros and the contents of files.
std::string KeyWithoutMacros(const CommandLine& command_line);

// For any thread.
class Session {
 public:
  // `cache` may be null. Without one, the memo costs a lone compilation more than it saves.
  explicit Session(CacheFolder* cache = nullptr, bool use_memo = true)
      : cache_(cache), use_memo_(use_memo || cache != nullptr), memo_(cache) {}

  // With the files as the session first saw them, for a build.
  Compilation Compile(CommandLine command_line);
  Compilation DigestTokens(const CommandLine& command_line);

  // With the files as the host or the disk has them now, for a session that outlasts edits. The
  // memo goes by contents, so what has not changed is still shared.
  Compilation CompileAfresh(const CommandLine& command_line, Host host);

  // What the cache has for this command line, if it still holds.
  std::optional<Compilation> Recall(const CommandLine& command_line);
  // Puts one of this session's compilations into the cache, if it is fit for that.
  void Remember(const CommandLine& command_line, const Compilation& compilation);

 private:
  Compilation Run(Compilation (*work)(const CommandLine&, Host), const CommandLine& command_line);
  Memo* MemoFor(const RunOptions& run);
  bool UsesCache(const CommandLine& command_line);

  CacheFolder* const cache_;
  const bool use_memo_;
  Sources sources_;
  Memo memo_;
};

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_SESSION_H_
