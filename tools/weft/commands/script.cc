// `weft script`: runs a Lua script, or a prompt.

#include "lua/host/script.h"

#include "tools/weft/command.h"

namespace weft::commands {
namespace {

constexpr char kHelp[] = R"(usage: weft script [FILE.lua [ARGUMENTS...]]

Runs a Lua 5.4 script in which `require "weft"` gives the compiler. Without a file, it is a prompt.

Example:
  echo 'weft.compile("blur.hlsl", { profile = "cs_6_5" }):save "blur.spv"' | weft script
)";

ExitStatus Run(Arguments& arguments) {
  const llvm::ArrayRef<std::string> words = arguments.rest();
  return words.empty() ? RunPrompt() : RunScript(words.front(), words.drop_front());
}

}  // namespace

const Command& Script() {
  static constexpr Command kCommand = {
      .name = "script", .summary = "Run a Lua script, or a prompt", .help = kHelp, .run = Run};
  return kCommand;
}

}  // namespace weft::commands
