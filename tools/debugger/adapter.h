// One session of the Debug Adapter Protocol, from the client's first request to its last.

#ifndef TOOLS_DEBUGGER_ADAPTER_H_
#define TOOLS_DEBUGGER_ADAPTER_H_

#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/execute/sim/sim.h"

namespace weft::dap {

struct Program {
  Job job;
  sim::Settings settings;
  // Prints what the run came to, and returns whether all is well.
  std::function<bool(Job&, llvm::Expected<std::vector<sim::Finding>>, llvm::raw_ostream&)> judge;
};

// Makes the program of a launch request's words. The log goes to the client.
using Launcher = llvm::function_ref<llvm::Expected<Program>(std::vector<std::string> words,
                                                            llvm::raw_ostream& log)>;

// Fails only if the client does not speak the protocol.
llvm::Error Serve(Launcher launch);

}  // namespace weft::dap

#endif  // TOOLS_DEBUGGER_ADAPTER_H_
