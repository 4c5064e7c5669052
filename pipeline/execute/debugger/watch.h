// Runs a job, and shows variables of the source as a table for each wave.
//
//   thread              0  1  2   3
//   digits.hlsl:7  sum  1  3  6   9
//   digits.hlsl:7  sum  .  5  11  17

#ifndef PIPELINE_EXECUTE_DEBUGGER_WATCH_H_
#define PIPELINE_EXECUTE_DEBUGGER_WATCH_H_

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/execute/sim/sim.h"

namespace weft::debugger {

// As sim::Run(). A watch is a variable or a part of one, shown whenever the variable is set; or
// [FILE:]LINE[=EXPRESSION,...], shown whenever that line has run. The tables are printed even if
// the run fails.
llvm::Expected<std::vector<sim::Finding>> RunAndWatch(Job& job, const sim::Settings& settings,
                                                      llvm::ArrayRef<std::string> watches,
                                                      llvm::raw_ostream& out);

}  // namespace weft::debugger

#endif  // PIPELINE_EXECUTE_DEBUGGER_WATCH_H_
