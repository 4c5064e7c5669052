#include "pipeline/execute/sim/sim.h"

#include "pipeline/execute/sim/simulation.h"

namespace weft::sim {

llvm::Expected<std::vector<Finding>> Run(Job& job, const Settings& settings) {
  if (llvm::Error error = job.Specialize()) return error;
  Simulation simulation(job, settings);
  while (simulation.Next()) simulation.Execute();
  return simulation.Outcome();
}

}  // namespace weft::sim
