#include "pipeline/execute/sim/work_graph.h"

#include <algorithm>
#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace weft::sim {
namespace {

using spirv::Node;

// Small records count as this much, for what it takes to keep one.
constexpr uint64_t kLeastRecordBytes = 64;

uint64_t CostOf(const Memory& record) {
  return std::max<uint64_t>(record.bytes.size(), kLeastRecordBytes);
}

Memory Slice(const Memory& memory, uint64_t start, uint64_t size) {
  return {{memory.bytes.begin() + start, memory.bytes.begin() + start + size},
          {memory.undefined.begin() + start, memory.undefined.begin() + start + size}};
}

void Resize(Memory& memory, uint64_t size, Id origin) {
  memory.bytes.resize(size);
  memory.undefined.resize(size, origin);
}

std::string NameOf(const spirv::NodeId& id) {
  return "'" + id.name + (id.index == 0 ? "" : "[" + std::to_string(id.index) + "]") + "'";
}

Resource* FindRecords(Job& job, spirv::VariableKind kind, llvm::StringRef name = "") {
  const auto found = llvm::find_if(job.resources, [&](const Resource& it) {
    return it.variable.kind == kind && (name.empty() || it.name == name);
  });
  return found == job.resources.end() ? nullptr : &*found;
}

}  // namespace

WorkGraph::WorkGraph(Machine& machine)
    : machine_(machine), graph_(machine.job.reflection.graph), variables_(machine.objects.size()) {
  const Node* node = graph_.NodeOf(machine.job.function);
  const Launch first = {0, node, node->max_recursion};
  const Resource* input = FindRecords(machine.job, spirv::VariableKind::kNodeInput);
  if (!input) {
    Deliver(first, {});
    return;
  }
  const Memory all = {*input->bytes, std::vector<uint32_t>(input->bytes->size())};
  const uint64_t stride = input->type->stride;
  for (uint64_t at = 0; at + stride <= all.bytes.size(); at += stride)
    Deliver(first, Slice(all, at, stride));
}

void WorkGraph::Deliver(Launch to, const Memory& record) {
  for (const Node& node : graph_.nodes) {
    if (&node != to.node && node.shares_input_of != to.node->id) continue;
    pending_[{to.depth, &node, &node == to.node ? to.levels : 0}].push_back(record);
    pending_bytes_ += CostOf(record);
  }
  if (pending_bytes_ > kMaxResourceBytes)
    machine_.Fail("the records that wait for their nodes take more than 256 MB");
}

std::optional<Node::Grid> WorkGraph::StartLaunch() {
  if (pending_.empty()) return std::nullopt;
  auto& [launch, records] = *pending_.begin();
  launch_ = launch;
  const Node& node = *launch.node;
  const uint64_t stride = node.input ? node.input->array->stride : 0;
  machine_.records = {};
  for (uint32_t left = node.is_coalescing && node.input ? node.input->most : 1;
       left > 0 && !records.empty(); --left, records.pop_front()) {
    pending_bytes_ -= CostOf(records.front());
    Resize(records.front(), stride, node.input_variable);
    llvm::append_range(machine_.records.bytes, records.front().bytes);
    llvm::append_range(machine_.records.undefined, records.front().undefined);
  }
  if (records.empty()) pending_.erase(pending_.begin());
  input_bytes_ = machine_.records.bytes.size();
  machine_.objects.resize(variables_);
  for (Object& object : machine_.objects) {
    if (object.home == Object::Home::kRecords)
      object.size = object.variable == node.input_variable ? input_bytes_ : 0;
  }
  return GridOf(node);
}

Node::Grid WorkGraph::GridOf(const Node& node) {
  if (node.is_coalescing) return {1, 1, 1};
  if (node.grid) return *node.grid;
  if (!node.grid_field) return machine_.job.groups;
  Thread none;
  const Cell input = machine_.Value(none, node.input_variable)[0];
  Node::Grid grid = {1, 1, 1};
  for (size_t axis = 0; axis < std::min<size_t>(node.grid_field->type->scalars, 3); ++axis) {
    const Cell cell = Peek(machine_, none, input, node.grid_field->Scalar(axis));
    grid[axis] = cell.bits;
    if (cell.undefined != 0) {
      machine_.Fail("a record for node " + NameOf(node.id) +
                    " has no value in its SV_DispatchGrid");
    } else if (node.max_grid && grid[axis] > (*node.max_grid)[axis]) {
      machine_.Fail(llvm::formatv(
          "a record asks node {0} for {1} workgroups along {2}, but its NodeMaxDispatchGrid is {3}",
          NameOf(node.id), grid[axis], "xyz"[axis], (*node.max_grid)[axis]));
    }
  }
  return grid;
}

void WorkGraph::StartGroup(bool is_last) {
  is_last_group_ = is_last;
  machine_.objects.resize(variables_);
  Resize(machine_.records, input_bytes_, 0);
  counts_.clear();
  visits_.clear();
  shared_.clear();
}

void WorkGraph::EndGroup() {
  for (const auto [index, allocation] : llvm::enumerate(allocations_)) {
    const Object& object = machine_.objects[variables_ + index];
    if (object.size != 0) Send(allocation, object);
  }
  allocations_.clear();
}

// What the job collects stands for a node at every index.
bool WorkGraph::Exists(const spirv::NodeId& id) const {
  return llvm::any_of(graph_.nodes, [&](const Node& it) { return it.id == id; }) ||
         llvm::none_of(graph_.nodes, [&](const Node& it) { return it.id.name == id.name; });
}

void WorkGraph::Send(const Allocation& allocation, const Object& object) {
  const auto refuse = [&](const llvm::Twine& why) {
    machine_.Report(Finding::Kind::kLostRecords, *allocation.at, *allocation.thread,
                    "gets records for node " + NameOf(allocation.node) + why);
  };
  const auto node = std::ranges::find(graph_.nodes, allocation.node, &Node::id);
  const bool recurses = node != graph_.nodes.end() && &*node == launch_.node;
  if (!allocation.is_complete) return refuse(", and OutputComplete is never called on them");
  if (!Exists(allocation.node)) return refuse(", which the graph lacks");
  if (recurses && launch_.levels == 0) return refuse(", beyond its NodeMaxRecursionDepth");

  if (node == graph_.nodes.end()) {
    Resource* kept =
        FindRecords(machine_.job, spirv::VariableKind::kNodeOutput, allocation.node.name);
    if (!kept) return;
    llvm::append_range(*kept->bytes, Slice(machine_.records, object.start, object.size).bytes);
    if (kept->bytes->size() > kMaxResourceBytes)
      machine_.Fail(kept->name + " would be larger than 256 MB");
    return;
  }
  const Launch to = {launch_.depth + 1, &*node,
                     recurses ? launch_.levels - 1 : node->max_recursion};
  const uint64_t stride = allocation.output->array->stride;
  for (uint64_t at = 0; at < object.size && !machine_.failure; at += stride)
    Deliver(to, Slice(machine_.records, object.start + at, stride));
}

void WorkGraph::Allocate(const Step& step) {
  const spirv::Records* output = graph_.OutputOf(*step.ResultType().element);
  if (!output) return machine_.CannotRun(step.at);
  Cell* shared = nullptr;
  if (step.Operand(0).Unsigned(0) == spirv::Word(spv::Scope::Workgroup)) {
    shared = &shared_[{&step.at, visits_[{&step.at, &step.thread}]++}];
    step.Result()[0] = *shared;
    if (shared->bits != 0) return;
  }
  machine_.RequireDefined(step.Operand(1)[0], step.at, step.thread, "counts records with");
  machine_.RequireDefined(step.Operand(2)[0], step.at, step.thread, "indexes with");
  spirv::NodeId node = output->first_node;
  node.index += step.Operand(2).Unsigned(0);
  const uint64_t count = step.Operand(1).Unsigned(0);
  if (const uint64_t total = counts_[output->counts_toward] += count; total > output->most) {
    machine_.Report(Finding::Kind::kLostRecords, step.at, step.thread,
                    llvm::formatv("brings its workgroup to {0} records, but MaxRecords is {1}",
                                  total, output->most));
  }
  const uint64_t start = machine_.records.bytes.size();
  const uint64_t size = std::min<uint64_t>(count, output->most) * output->array->stride;
  if (start + size > kMaxResourceBytes)
    return machine_.Fail("the records of one workgroup take more than 256 MB");
  Resize(machine_.records, start + size, step.at.result);
  step.Result()[0] = PointerTo(machine_.objects.size());
  if (shared) *shared = step.Result()[0];
  machine_.objects.push_back({Object::Home::kRecords, step.at.result, nullptr, start, size});
  allocations_.push_back({output, std::move(node), &step.at, &step.thread});
}

bool WorkGraph::Execute(const Step& step) {
  switch (step.at.opcode) {
    case Op::OpAllocateNodePayloadsAMDX:
      Allocate(step);
      return true;
    case Op::OpEnqueueNodePayloadsAMDX:
      if (const uint64_t index = (step.Operand(0).Unsigned(0) >> 32) - variables_;
          index < allocations_.size()) {
        allocations_[index].is_complete = true;
      }
      return true;
    case Op::OpNodePayloadArrayLengthAMDX:
      step.Result()[0] = {ObjectOf(machine_, step.Operand(0)[0]).size /
                          step.TypeAt(0).element->stride};
      return true;
    case Op::OpIsNodePayloadValidAMDX: {
      const spirv::Records* output =
          step.TypeAt(0).element ? graph_.OutputOf(*step.TypeAt(0).element) : nullptr;
      if (!output) return false;
      spirv::NodeId node = output->first_node;
      node.index += step.Operand(1).Unsigned(0);
      step.Result()[0] = {Exists(node) && (node != launch_.node->id || launch_.levels > 0),
                          step.Operand(1).Undefined()};
      return true;
    }
    case Op::OpFinishWritingNodePayloadAMDX:
      step.Result()[0] = {is_last_group_};
      return true;
    default:
      return false;
  }
}

}  // namespace weft::sim
