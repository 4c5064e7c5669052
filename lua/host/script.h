// `weft script`: Lua as the main program.

#ifndef LUA_HOST_SCRIPT_H_
#define LUA_HOST_SCRIPT_H_

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "pipeline/flags/run_options.h"

namespace weft {

// The script gets the arguments as `...` and `arg`. An error goes to standard error.
ExitStatus RunScript(llvm::StringRef path, llvm::ArrayRef<std::string> arguments);

// Reads statements and expressions from standard input until it ends.
ExitStatus RunPrompt();

}  // namespace weft

#endif  // LUA_HOST_SCRIPT_H_
