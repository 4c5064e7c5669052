// A run that its owner moves on one instruction at a time, and may look into between them.
//
//   Simulation simulation(job, settings);
//   while (simulation.Next()) simulation.Execute();

#ifndef PIPELINE_EXECUTE_SIM_SIMULATION_H_
#define PIPELINE_EXECUTE_SIM_SIMULATION_H_

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "pipeline/execute/sim/machine.h"
#include "pipeline/execute/sim/races.h"
#include "pipeline/execute/sim/work_graph.h"

namespace weft::sim {

class Simulation {
 public:
  // The job must be specialized.
  Simulation(Job& job, const Settings& settings);

  // The wave whose `now` is to run, or null when the job has ended or failed.
  Wave* Next();
  // Runs that one instruction.
  void Execute();

  Machine& machine() { return machine_; }
  // Of the workgroup that runs.
  std::span<Wave> waves() { return waves_; }
  uint64_t started_groups() const { return started_groups_; }

  // The findings, or why the job could not run or did not finish.
  llvm::Expected<std::vector<Finding>> Outcome() const;

 private:
  using Size = std::array<uint32_t, 3>;
  using Words = llvm::SmallVector<uint32_t, 4>;

  void Shape();
  void StartDispatch();
  bool StartNode();
  void Prepare();
  void InitializeOnce(const Step& step);
  void AddKernelParameter(Resource& resource);
  bool Fits(uint64_t bytes);
  void Evaluate(const Step& step);
  Cell AddObject(Object::Home home, Id variable, uint64_t size, Resource* resource);
  Cell AddDescriptors(Id variable);
  Cell Allocate(const Instruction& variable);

  Size LocalId(uint64_t position) const;
  uint32_t LocalIndex(const Size& id) const;
  Words BuiltInValue(spv::BuiltIn built_in, const Wave& wave, const Thread& thread) const;
  void Initialize(size_t index, const Wave& wave, Thread& thread);
  void PassArgument(size_t index, Thread& thread);
  void StartGroup();
  bool ReleaseBarrier();
  void CollectOutputs(const Thread& thread);

  Job& job_;
  Machine machine_;
  std::unique_ptr<Races> races_;
  std::list<Resource> samplers_;  // those that are constants
  std::unique_ptr<WorkGraph> graph_;
  Size groups_ = job_.groups;
  Size size_ = {};   // of a workgroup
  Size group_ = {};  // the one that runs
  bool in_squares_ = false;
  uint64_t registers_ = 0;
  uint64_t thread_bytes_ = 0;
  uint64_t shared_bytes_ = 0;

  uint64_t started_groups_ = 0;
  uint64_t next_group_ = 0;  // of this dispatch, of which a work graph has many
  std::vector<Wave> waves_;
  size_t running_ = 0;  // the wave
  bool has_ended_ = false;
};

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_SIMULATION_H_
