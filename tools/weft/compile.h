// `weft [FLAGS] FILE`: one compilation, from the command line to the files that it names.

#ifndef TOOLS_WEFT_COMPILE_H_
#define TOOLS_WEFT_COMPILE_H_

#include "pipeline/command_line.h"
#include "tools/weft/command.h"

namespace weft {

ExitStatus CompileFile(const CommandLine& command_line);

}  // namespace weft

#endif  // TOOLS_WEFT_COMPILE_H_
