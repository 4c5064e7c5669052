// Work inside someone else's process, for the libraries.
//
// A host's thread may have a small stack, flush denormals, block signals or read numbers with a
// comma. So the work gets a thread of its own while the caller waits, and its crash is an error.

#ifndef TOOLS_DRIVER_GUEST_H_
#define TOOLS_DRIVER_GUEST_H_

#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"
#include "tools/driver/compile.h"
#include "tools/driver/session.h"

namespace weft::driver {

// The host's reader is called on the caller's thread. `session` may be null. A fault leaves a
// reproducer only if the command line or $WEFT_REPRODUCERS names a folder for it.
Compilation CompileAsGuest(CommandLine command_line, Host host, Session* session);

// For what is made from a module afterwards, such as its reflection.
llvm::Expected<std::string> MakeTextAsGuest(llvm::function_ref<llvm::Expected<std::string>()> make);

}  // namespace weft::driver

#endif  // TOOLS_DRIVER_GUEST_H_
