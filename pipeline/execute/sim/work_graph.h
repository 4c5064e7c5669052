// The records of a work graph, and the order in which they launch its nodes: breadth first, and as
// many at once as a coalescing node takes. Records are sent when their workgroup ends, so each has
// all that any thread wrote to it. What no thread wrote stays undefined in the node that gets it.

#ifndef PIPELINE_EXECUTE_SIM_WORK_GRAPH_H_
#define PIPELINE_EXECUTE_SIM_WORK_GRAPH_H_

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "pipeline/execute/sim/machine.h"
#include "pipeline/spirv/nodes.h"

namespace weft::sim {

class WorkGraph {
 public:
  struct Launch {
    uint32_t depth = 0;
    const spirv::Node* node = nullptr;
    uint32_t levels = 0;  // of recursion that remain

    auto operator<=>(const Launch&) const = default;
  };

  // The job's node gets the job's records. The machine has all its variables.
  explicit WorkGraph(Machine& machine);

  // Gives the next node its input. Returns its workgroups, or nothing when no records are left.
  std::optional<spirv::Node::Grid> StartLaunch();
  const Launch& launch() const { return launch_; }
  void StartGroup(bool is_last);
  void EndGroup();

  // Returns false if the instruction is not about records.
  bool Execute(const Step& step);

 private:
  struct Allocation {
    const spirv::Records* output;
    spirv::NodeId node;
    const Instruction* at;
    const Thread* thread;
    bool is_complete = false;
  };

  spirv::Node::Grid GridOf(const spirv::Node& node);
  void Allocate(const Step& step);
  bool Exists(const spirv::NodeId& id) const;
  void Send(const Allocation& allocation, const Object& object);
  void Deliver(Launch to, const Memory& record);

  Machine& machine_;
  const spirv::Graph& graph_;
  const size_t variables_;  // the objects that follow them are the allocations
  std::map<Launch, std::deque<Memory>> pending_;
  uint64_t pending_bytes_ = 0;

  Launch launch_;
  uint64_t input_bytes_ = 0;
  bool is_last_group_ = false;
  std::vector<Allocation> allocations_;
  std::map<Id, uint64_t> counts_;  // of records, by the array whose limit they count toward
  // The threads of a group get the same records the n-th time that each comes to an instruction.
  std::map<std::pair<const Instruction*, const Thread*>, uint32_t> visits_;
  std::map<std::pair<const Instruction*, uint32_t>, Cell> shared_;
};

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_WORK_GRAPH_H_
