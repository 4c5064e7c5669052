// The one way into the compiler. tools/driver has the rest of what a program needs around it.
//
//   Unit unit = LoadUnit(path, options);
//   const ExitStatus status = Compile(unit, run_options);
//   RenderDiagnostics(unit.diagnostics, unit.files);
//   if (status == ExitStatus::kDone) ... OutputIsText(unit, run_options) ? SaveUnit(unit) : binary

#ifndef LUA_HOST_COMPILE_H_
#define LUA_HOST_COMPILE_H_

#include "pipeline/core/unit.h"
#include "pipeline/flags/run_options.h"
#include "pipeline/run/runner.h"

namespace weft {

// Runs the unit through the user's pipeline, or else the stock one of its target. Any status but
// kDone comes with an error in the unit; a unit that already has one gives kBadInput. Threads may
// call this at once, on different units.
ExitStatus Compile(Unit& unit, const RunOptions& options = {}, Observers observers = {});

// Whether the result is the unit as text: after --stop-after, or a pipeline that makes no binary.
inline bool OutputIsText(const Unit& unit, const RunOptions& options) {
  return unit.form != Form::kBinary || !options.stop_after.empty();
}

}  // namespace weft

#endif  // LUA_HOST_COMPILE_H_
