#include "pipeline/execute/sim/simulation.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace weft::sim {
namespace {

using spirv::OperandAt;
using spirv::Section;
using spv::StorageClass;
using Size = std::array<uint32_t, 3>;

constexpr uint64_t kMaxWorkgroup = 4096;
constexpr uint64_t kMaxStateBytes = 1 << 30;

uint64_t Product(const Size& size) {
  return llvm::SaturatingMultiply(uint64_t{size[0]} * size[1], uint64_t{size[2]});
}

Size Unflatten(uint64_t index, const Size& size) {
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

uint32_t DefaultWave(const Job& job) {
  if (job.entry_point && !job.IsKernel()) return kDefaultWave;
  for (const Instruction& mode : job.module[Section::kExecutionModes]) {
    if (OperandAt(mode, 0) == job.function &&
        OperandAt<spv::ExecutionMode>(mode, 1) == spv::ExecutionMode::SubgroupSize) {
      return std::max(OperandAt(mode, 2), 1U);
    }
  }
  return 1;
}

Sampler ConstantSampler(const Instruction& constant) {
  // For None, ClampToEdge, Clamp, Repeat and RepeatMirrored.
  using enum Sampler::Address;
  constexpr Sampler::Address kAddresses[] = {kClamp, kClamp, kBorder, kWrap, kMirror};
  return {.filter = OperandAt<Sampler::Filter>(constant, 2),
          .mip_filter = OperandAt<Sampler::Filter>(constant, 2),
          .address = kAddresses[OperandAt(constant, 0) % std::size(kAddresses)],
          .normalized = OperandAt(constant, 1) != 0};
}

llvm::SmallVector<uint32_t, 4> LaneMask(uint32_t begin, uint32_t end) {
  llvm::SmallVector<uint32_t, 4> words(4);
  for (uint32_t lane = begin; lane < end; ++lane) words[lane / 32] |= 1U << lane % 32;
  return words;
}

}  // namespace

Simulation::Simulation(Job& job, const Settings& settings) : job_(job), machine_(job, settings) {
  Shape();
  if (!machine_.failure) Prepare();
  if (machine_.failure) return;
  if (job.reflection.graph.NodeOf(job.function)) {
    graph_ = std::make_unique<WorkGraph>(machine_);
    machine_.graph = graph_.get();
    groups_ = {};
  } else {
    StartDispatch();
  }
}

// Chooses the sizes of waves and workgroups.
void Simulation::Shape() {
  const Job& job = job_;
  const uint32_t lanes = job.wave != 0 ? job.wave : DefaultWave(job);
  machine_.wave_size = lanes;
  if (!job.entry_point) {
    size_ = {lanes, 1, 1};
  } else if (job.pixels) {
    // Each wave is by itself, so that a picture of any size takes the state of one.
    if (lanes % 4 != 0) machine_.Fail("a wave of pixels has a multiple of 4 lanes");
    size_ = {lanes, 1, 1};
    groups_ = {static_cast<uint32_t>(llvm::divideCeil(CountPixelThreads(*job.pixels), lanes)), 1,
               1};
  } else if (job.entry_point->workgroup_size) {
    size_ = *job.entry_point->workgroup_size;
  } else {
    size_ = groups_;
    groups_ = {1, 1, 1};
  }
  in_squares_ =
      job.entry_point && size_[0] % 2 == 0 && size_[1] % 2 == 0 &&
      llvm::is_contained(job.entry_point->modes, spv::ExecutionMode::DerivativeGroupQuadsKHR);

  if (lanes > kMaxWave) machine_.Fail("a wave has 1 to 128 lanes");
  if (Product(size_) == 0 || Product(size_) > kMaxWorkgroup)
    machine_.Fail("a workgroup has 1 to 4096 threads");
}

void Simulation::StartDispatch() {
  next_group_ = 0;
  constexpr uint64_t kPerByte = 1 + sizeof(uint32_t);
  const bool fits = Fits((registers_ * sizeof(Cell) + thread_bytes_ * kPerByte) * Product(size_) +
                         shared_bytes_ * kPerByte);
  if (fits && machine_.settings.finds_races) races_ = Races::Create(machine_, Product(size_));
}

// The job's entry point is the node that runs. Returns false if there is none.
bool Simulation::StartNode() {
  const std::optional<Size> grid = graph_->StartLaunch();
  if (!grid) return false;
  job_.function = graph_->launch().node->function;
  job_.entry_point = &*std::ranges::find(job_.reflection.entry_points, job_.function,
                                         &spirv::EntryPoint::function);
  Shape();
  groups_ = *grid;
  StartDispatch();
  return !machine_.failure;
}

Wave* Simulation::Next() {
  while (!machine_.failure && !has_ended_) {
    for (; running_ < waves_.size(); ++running_) {
      if (Schedule(waves_[running_])) return &waves_[running_];
    }
    running_ = 0;
    if (ReleaseBarrier()) continue;
    for (const Wave& wave : waves_) {
      for (const Thread& thread : wave.threads) CollectOutputs(thread);
    }
    if (graph_) graph_->EndGroup();
    while (graph_ && next_group_ == Product(groups_) && StartNode()) {
    }
    has_ended_ = machine_.failure || next_group_ == Product(groups_);
    if (!has_ended_) StartGroup();
  }
  return nullptr;
}

void Simulation::Execute() { ExecuteNext(machine_, waves_[running_]); }

llvm::Expected<std::vector<Finding>> Simulation::Outcome() const {
  if (machine_.failure) return llvm::createStringError(*machine_.failure);
  return machine_.findings;
}

// Gives each value its cells and each variable its memory, and computes the constants.
void Simulation::Prepare() {
  uint64_t constants = machine_.constants.size();
  for (const Section section : {Section::kGlobals, Section::kFunctions}) {
    for (const Instruction& it : job_.module[section]) {
      if (it.type == 0 || it.opcode == Op::OpFunction) continue;
      const bool is_constant = section == Section::kGlobals || it.opcode == Op::OpVariable;
      uint64_t& next = is_constant ? constants : registers_;
      const uint64_t size = machine_.types[it.type].scalars;
      machine_.slots[it.result] = {static_cast<uint32_t>(next), static_cast<uint32_t>(size),
                                   is_constant};
      next += size;
    }
  }
  if (!Fits(constants * sizeof(Cell))) return;
  machine_.constants.resize(constants);

  Thread none;

  for (const Section section : {Section::kGlobals, Section::kFunctions}) {
    for (const Instruction& it : job_.module[section]) {
      if (it.opcode == Op::OpVariable) {
        machine_.Value(none, it.result)[0] = Allocate(it);
        if (machine_.is_kernel) InitializeOnce({machine_, none, it});
      } else if (IsByValue(machine_, it) &&
                 !llvm::is_contained(
                     llvm::map_range(job_.resources,
                                     [](const Resource& each) { return each.variable.id; }),
                     it.result)) {
        AddObject(Object::Home::kThread, it.result, machine_.types[it.type].element->size, nullptr);
      } else if (it.type != 0 && section == Section::kGlobals) {
        Evaluate({machine_, none, it});
      }
    }
  }
  for (Resource& resource : job_.resources) {
    if (const Id view = resource.variable.id; resource.variable.heap) {
      machine_.heap_descriptors[{view, resource.element}] =
          AddObject(Object::Home::kResource, view, resource.bytes->size(), &resource);
    }
    const Op opcode = machine_.definitions[resource.variable.id].opcode;
    if (opcode != Op::OpFunction && opcode != Op::OpFunctionParameter) continue;
    if (job_.entry_point) {
      AddKernelParameter(resource);
    } else {
      AddObject(Object::Home::kThread, resource.variable.id, resource.variable.type->size,
                &resource);
    }
  }
}

// A variable of an OpenCL program keeps its value from one workgroup to the next.
void Simulation::InitializeOnce(const Step& step) {
  const Resource* resource = ObjectOf(machine_, step.Result()[0]).resource;
  if (resource && !resource->is_set && step.Word(1) != 0) {
    Store(step, step.Result()[0], step.TypeAt(1), machine_.Value(step.thread, step.Word(1)));
  }
}

// Of `local` memory the resource gives only the size. Each thread has its own copy of a struct.
void Simulation::AddKernelParameter(Resource& resource) {
  const Id id = resource.variable.id;
  const Instruction& type = machine_.definitions.TypeOf(id);
  const auto points_to = [&](StorageClass storage) {
    return type.opcode == Op::OpTypePointer && OperandAt<StorageClass>(type, 0) == storage;
  };
  if (points_to(StorageClass::Workgroup)) {
    AddObject(Object::Home::kWorkgroup, id, resource.bytes->size(), nullptr);
  } else {
    AddObject(points_to(StorageClass::Function) ? Object::Home::kThread : Object::Home::kResource,
              id, resource.bytes->size(), &resource);
  }
}

bool Simulation::Fits(uint64_t bytes) {
  if (bytes > kMaxStateBytes) machine_.Fail("the shader needs more than the simulator's 1 GB");
  return !machine_.failure;
}

void Simulation::Evaluate(const Step& step) {
  if (step.at.opcode == Op::OpConstantSampler) {
    Resource& sampler = samplers_.emplace_back();
    sampler.type = &step.ResultType();
    sampler.variable = {.kind = spirv::VariableKind::kSampler, .type = sampler.type};
    sampler.bytes = std::make_shared<std::vector<uint8_t>>();
    sampler.sampler = ConstantSampler(step.at);
    step.Result()[0] = {AddObject(Object::Home::kResource, step.at.result, 0, &sampler).bits >> 32};
    return;
  }
  // A heap is indexed by its descriptors, which are objects of their own, of no particular size.
  if (step.at.opcode == Op::OpUntypedVariableKHR) {
    step.Result()[0] = AddObject(Object::Home::kNowhere, step.at.result, 0, nullptr);
    return;
  }
  if (step.at.opcode == Op::OpConstantSizeOfEXT) return;
  if (step.at.opcode != Op::OpSpecConstantOp) {
    if (step.at.opcode != Op::OpExtInst && !ExecuteComposite(step)) machine_.CannotRun(step.at);
    return;
  }
  Instruction operation = step.at;
  operation.opcode = static_cast<Op>(step.Word(0));
  operation.operands.erase(operation.operands.begin());
  const Step inner = {machine_, step.thread, operation};
  if (!ExecuteArithmetic(inner) && !ExecuteComposite(inner) && !ExecuteMemory(inner))
    machine_.CannotRun(operation);
}

Cell Simulation::AddObject(Object::Home home, Id variable, uint64_t size, Resource* resource) {
  Object object = {home, variable, resource, 0, size};
  if (home == Object::Home::kWorkgroup || home == Object::Home::kThread) {
    uint64_t& next = home == Object::Home::kWorkgroup ? shared_bytes_ : thread_bytes_;
    object.start = std::exchange(next, next + size);
  }
  const Object& last = machine_.objects.back();
  object.address = llvm::alignTo(last.address + last.size, kAddressGap) + kAddressGap;
  machine_.objects.push_back(object);
  return PointerTo(machine_.objects.size() - 1);
}

// The descriptors of an array are objects in a row.
Cell Simulation::AddDescriptors(Id variable) {
  const Cell first = PointerTo(machine_.objects.size());
  for (Resource& resource : job_.resources) {
    if (resource.variable.id == variable)
      AddObject(Object::Home::kResource, variable, resource.bytes->size(), &resource);
  }
  return first;
}

Cell Simulation::Allocate(const Instruction& variable) {
  const auto storage = OperandAt<StorageClass>(variable, 0);
  const uint64_t size = machine_.types[variable.type].element->size;
  if (storage == StorageClass::NodePayloadAMDX)
    return AddObject(Object::Home::kRecords, variable.result, 0, nullptr);
  for (Resource& resource : job_.resources) {
    if (storage == StorageClass::Function) break;
    if (resource.variable.id != variable.result) continue;
    return storage == StorageClass::Input || storage == StorageClass::Output
               ? AddObject(Object::Home::kThread, variable.result, size, &resource)
               : AddDescriptors(variable.result);
  }
  const bool is_shared =
      storage == StorageClass::Workgroup || storage == StorageClass::TaskPayloadWorkgroupEXT;
  return AddObject(is_shared ? Object::Home::kWorkgroup : Object::Home::kThread, variable.result,
                   size, nullptr);
}

Size Simulation::LocalId(uint64_t position) const {
  if (!in_squares_) return Unflatten(position, size_);
  const Size square = Unflatten(position / 4, {size_[0] / 2, size_[1] / 2, size_[2]});
  const auto corner = static_cast<uint32_t>(position % 4);
  return {square[0] * 2 + corner % 2, square[1] * 2 + corner / 2, square[2]};
}

uint32_t Simulation::LocalIndex(const Size& id) const {
  return (id[2] * size_[1] + id[1]) * size_[0] + id[0];
}

Simulation::Words Simulation::BuiltInValue(spv::BuiltIn built_in, const Wave& wave,
                                           const Thread& thread) const {
  using enum spv::BuiltIn;
  const Size& id = thread.local_id;
  const uint32_t lanes = machine_.wave_size;
  switch (built_in) {
    case GlobalInvocationId:
      return {group_[0] * size_[0] + id[0], group_[1] * size_[1] + id[1],
              group_[2] * size_[2] + id[2]};
    case LocalInvocationId:
      return {id[0], id[1], id[2]};
    case LocalInvocationIndex:
    case VertexIndex:
      return {LocalIndex(id)};
    case WorkgroupId:
      return {group_[0], group_[1], group_[2]};
    case NumWorkgroups:
      return {groups_[0], groups_[1], groups_[2]};
    case WorkgroupSize:
    case EnqueuedWorkgroupSize:
      return {size_[0], size_[1], size_[2]};
    case GlobalSize:
      return {groups_[0] * size_[0], groups_[1] * size_[1], groups_[2] * size_[2]};
    case WorkDim:
      return {size_[2] * groups_[2] > 1 ? 3U : size_[1] * groups_[1] > 1 ? 2U : 1U};
    case GlobalLinearId: {
      const Words at = BuiltInValue(GlobalInvocationId, wave, thread);
      return {(at[2] * groups_[1] * size_[1] + at[1]) * groups_[0] * size_[0] + at[0]};
    }
    case SubgroupSize:
      // A kernel's last sub-group has only the threads that are left.
      if (machine_.is_kernel)
        return {std::min<uint32_t>(lanes, Product(size_) - uint64_t{wave.index} * lanes)};
      [[fallthrough]];
    case SubgroupMaxSize:
      return {lanes};
    case NumSubgroups:
    case NumEnqueuedSubgroups:
      return {static_cast<uint32_t>(waves_.size())};
    case SubgroupId:
      return {wave.index};
    case SubgroupLocalInvocationId:
      return {thread.lane};
    case SubgroupEqMask:
      return LaneMask(thread.lane, thread.lane + 1);
    case SubgroupGeMask:
      return LaneMask(thread.lane, lanes);
    case SubgroupGtMask:
      return LaneMask(thread.lane + 1, lanes);
    case SubgroupLeMask:
      return LaneMask(0, thread.lane + 1);
    case SubgroupLtMask:
      return LaneMask(0, thread.lane);
    case FrontFacing:
    case SampleMask:
      return {job_.pixels.has_value()};
    case ShaderIndexAMDX:
      return {graph_ ? graph_->launch().node->id.index : 0};
    case RemainingRecursionLevelsAMDX:
      return {graph_ ? graph_->launch().levels : 0};
    case HelperInvocation:
      return {thread.is_helper};
    default:
      return {};
  }
}

// Gives an object its first contents.
void Simulation::Initialize(size_t index, const Wave& wave, Thread& thread) {
  const Object& object = machine_.objects[index];
  const Instruction& variable = machine_.definitions[object.variable];
  const Step step = {machine_, thread, variable};
  Memory& memory = object.home == Object::Home::kWorkgroup ? machine_.shared : thread.memory;
  const Resource* input = object.resource;
  const bool is_shared = input && input->variable.kind == spirv::VariableKind::kPushConstant;
  if (input && input->variable.kind != spirv::VariableKind::kInput && !is_shared) input = nullptr;
  std::fill_n(memory.undefined.begin() + object.start, object.size, input ? 0 : object.variable);
  if (!input) {
    if (variable.opcode == Op::OpVariable && step.Word(1) != 0) {
      Store(step, PointerTo(index), step.TypeAt(1), machine_.Value(thread, step.Word(1)));
    }
    return;
  }

  const Type& type = *input->variable.type;
  if (job_.pixels && !input->bytes->empty()) {
    std::vector<Cell> value(type.scalars);
    Interpolate(step, *input, 0, {}, value);
    Store(step, PointerTo(index), type, value);
  } else if (const uint64_t from = is_shared ? 0 : thread.number * object.size;
             from + object.size <= input->bytes->size()) {
    std::copy_n(input->bytes->begin() + from, object.size, memory.bytes.begin() + object.start);
  } else if (input->variable.built_in) {
    std::vector<Cell> value(type.scalars);
    for (auto [cell, word] :
         llvm::zip(value, BuiltInValue(*input->variable.built_in, wave, thread)))
      cell.bits = word;
    Store(step, PointerTo(index), type, value);
  }
}

void Simulation::PassArgument(size_t index, Thread& thread) {
  const Object& object = machine_.objects[index];
  const Step step = {machine_, thread, machine_.definitions[object.variable]};
  if (step.at.opcode != Op::OpFunctionParameter) return;
  if (step.ResultType().Is(Op::OpTypePointer)) {
    step.Result()[0] = PointerTo(index);
  } else {
    Load(step, PointerTo(index), step.ResultType(), machine_.Value(thread, object.variable));
  }
}

void Simulation::StartGroup() {
  const uint64_t group = next_group_++;
  ++started_groups_;
  if (graph_) graph_->StartGroup(next_group_ == Product(groups_));
  machine_.races = nullptr;  // first values are no accesses
  group_ = Unflatten(group, groups_);
  const uint64_t before = group * Product(size_);
  const uint64_t threads = job_.pixels
                               ? std::min(Product(size_), CountPixelThreads(*job_.pixels) - before)
                               : Product(size_);
  machine_.shared = {std::vector<uint8_t>(shared_bytes_), std::vector<uint32_t>(shared_bytes_)};
  waves_.assign(llvm::divideCeil(threads, machine_.wave_size), {});
  for (uint64_t position = 0; position < threads; ++position) {
    Wave& wave = waves_[position / machine_.wave_size];
    wave.index = position / machine_.wave_size;
    Thread& thread = wave.threads.emplace_back();
    thread.registers.resize(registers_);
    thread.memory = {std::vector<uint8_t>(thread_bytes_), std::vector<uint32_t>(thread_bytes_)};
    thread.local_id = LocalId(position);
    thread.number = before + LocalIndex(thread.local_id);
    thread.element = thread.number;
    if (job_.pixels) PlaceOnPixel(*job_.pixels, before + position, thread);
    thread.position = position;
    thread.lane = position % machine_.wave_size;
    for (const auto [index, object] : llvm::enumerate(machine_.objects)) {
      if (object.home == Object::Home::kThread ||
          (object.home == Object::Home::kWorkgroup && position == 0)) {
        Initialize(index, wave, thread);
      }
      PassArgument(index, thread);
    }
  }
  for (Wave& wave : waves_) {
    Tangle& all = wave.stack.emplace_back(Tangle{.next = &machine_.definitions[job_.function]});
    for (Thread& thread : wave.threads) all.lanes.push_back(&thread);
  }
  machine_.races = races_.get();
  if (races_) races_->StartGroup(waves_);
}

// Every thread of the workgroup must be at the same barrier. Returns whether any wave waits.
bool Simulation::ReleaseBarrier() {
  const auto waiting = llvm::find_if(waves_, [](const Wave& wave) { return wave.barrier; });
  if (waiting == waves_.end()) return false;
  const Instruction& barrier = *waiting->barrier;
  const Thread& first = *waiting->stack.back().lanes.front();
  Lanes arrived;
  for (Wave& wave : waves_) {
    if (std::exchange(wave.barrier, nullptr) == &barrier) arrived.append(wave.stack.back().lanes);
  }
  if (IsCollective(barrier.opcode)) ExecuteAcrossLanes(machine_, arrived, barrier);
  if (arrived.size() != Product(size_)) {
    machine_.Report(Finding::Kind::kDivergentBarrier, barrier, first,
                    "waits at a barrier that only " + llvm::Twine(arrived.size()) +
                        " of the workgroup's " + llvm::Twine(Product(size_)) +
                        " threads reach together");
  }
  if (races_) races_->PassBarrier();
  return true;
}

void Simulation::CollectOutputs(const Thread& thread) {
  if (!thread.element) return;
  for (const Object& object : machine_.objects) {
    if (object.home != Object::Home::kThread || !object.resource ||
        !object.resource->variable.writable)
      continue;
    std::vector<uint8_t>& bytes = *object.resource->bytes;
    const uint64_t end = (*thread.element + 1) * object.size;
    if (!Fits(end)) return;
    bytes.resize(std::max<uint64_t>(bytes.size(), end));
    if (thread.is_helper || thread.is_killed) continue;
    std::copy_n(thread.memory.bytes.begin() + object.start, object.size,
                bytes.begin() + (end - object.size));
  }
}

}  // namespace weft::sim
