// Runs a unit, in the simulator or on a device. A unit that is not yet a binary is copied, and the
// copy goes through the rest of its stock pipeline.

#ifndef LUA_BINDINGS_JOBS_H_
#define LUA_BINDINGS_JOBS_H_

#include <memory>
#include <string>
#include <vector>

#include "lua/bindings/binding.h"
#include "lua/bindings/unit_handle.h"
#include "pipeline/execute/sim/job.h"
#include "pipeline/execute/sim/sim.h"

namespace weft::lua {

// A job that has run.
struct ResultHandle {
  static const Class& Descriptor();
  llvm::Error Check() const { return llvm::Error::success(); }

  std::shared_ptr<Job> job;
  std::vector<sim::Finding> findings;
  std::string trace;
  std::string printed;
};

llvm::Expected<ResultHandle> Simulate(Call& call, const UnitHandle& unit, Slot options);
llvm::Expected<ResultHandle> Dispatch(Call& call, const UnitHandle& unit, Slot options);

}  // namespace weft::lua

#endif  // LUA_BINDINGS_JOBS_H_
