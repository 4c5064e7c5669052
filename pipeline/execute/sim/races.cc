#include "pipeline/execute/sim/races.h"

#include <algorithm>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "pipeline/spirv/heaps.h"

namespace weft::sim {
namespace {

using spirv::OperandAt;
using spirv::Section;
using spirv::Word;
using Semantics = spv::MemorySemanticsMask;

// Under the Vulkan memory model the access says so, in place of the variable.
bool LoadsCoherently(const Instruction& at) {
  return at.opcode == Op::OpLoad &&
         (OperandAt(at, 1) & Word(spv::MemoryAccessMask::MakePointerVisible)) != 0;
}

}  // namespace

std::unique_ptr<Races> Races::Create(Machine& machine, uint32_t group_size) {
  auto races = std::make_unique<Races>(machine, group_size);
  // An interlock orders the threads of one pixel, and the simulator has no depth of them.
  const bool is_interlocked =
      llvm::is_contained(llvm::map_range(machine.job.module[Section::kFunctions],
                                         [](const Instruction& it) { return it.opcode; }),
                         Op::OpBeginInvocationInterlockEXT);
  if (is_interlocked || !llvm::is_contained(races->is_written_, true)) return nullptr;
  races->FindUses();
  return races;
}

Races::Races(Machine& machine, uint32_t group_size) : machine_(machine), group_size_(group_size) {
  for (const Instruction& it : machine.job.module[Section::kGlobals]) {
    if (it.opcode == Op::OpTypeInt || it.opcode == Op::OpTypeFloat || it.opcode == Op::OpTypeBool)
      grain_ = std::min(grain_, machine.types[it.result].size);
  }
  llvm::DenseSet<const void*> writable;
  for (const Resource& resource : machine.job.resources) {
    if (resource.variable.writable) writable.insert(resource.bytes.get());
  }
  llvm::DenseSet<Id> coherent_views;  // of a heap, whose pointers have the decoration
  for (const Instruction& it : machine.job.module[Section::kFunctions]) {
    const auto access = AsHeapAccess(it, machine.definitions);
    if (access && machine.annotations.Find(it.result, spv::Decoration::Coherent))
      coherent_views.insert(access->type);
  }
  for (const Object& object : machine.objects) {
    const bool is_resource = object.home == Object::Home::kResource;
    const auto has = [&](spv::Decoration it) {
      return machine.annotations.Find(object.variable, it) ||
             machine.annotations.Find(object.resource->variable.type->id, it, /*member=*/0);
    };
    is_written_.push_back(is_resource ? writable.contains(object.resource->bytes.get())
                                      : object.home == Object::Home::kWorkgroup);
    is_coherent_.push_back(is_resource &&
                           (has(spv::Decoration::Coherent) || has(spv::Decoration::Volatile) ||
                            coherent_views.contains(object.variable)));
  }
}

// `tile[i].xy` may load the whole vector, while another thread is entitled to its z.
void Races::FindUses() {
  const std::vector<Instruction>& code = machine_.job.module[Section::kFunctions];
  for (const Instruction& it : code) {
    if (it.opcode == Op::OpLoad && machine_.types[it.type].Is(Op::OpTypeVector))
      components_[it.result] = 0;
  }
  for (const Instruction& it : code) {
    spirv::ForEachId(it, machine_.definitions, [&](size_t operand) {
      used_.insert(it.operands[operand]);
      const auto load = components_.find(it.operands[operand]);
      if (load == components_.end()) return;
      if (it.opcode != Op::OpCompositeExtract && it.opcode != Op::OpVectorShuffle) {
        load->second = ~0U;
        return;
      }
      const uint32_t first = operand == 0 ? 0 : machine_.TypeOf(it.operands[0]).count;
      const size_t vectors = it.opcode == Op::OpVectorShuffle ? 2 : 1;
      for (const uint32_t index : llvm::drop_begin(it.operands, vectors)) {
        if (index - first < 32) load->second |= 1U << (index - first);
      }
    });
  }
}

void Races::StartGroup(std::span<const Wave> waves) {
  first_thread_ = numbers_.size();
  for (const Wave& wave : waves) {
    for (const Thread& thread : wave.threads) numbers_.push_back(thread.number);
  }
  for (Order& order : orders_) {
    order.fenced.assign(group_size_, 0);
    order.published.assign(group_size_, 0);
    order.seen.clear();
    order.last_published = 0;
    order.released.push_back(0);
  }
  acquired_.assign(waves.size(), 0);
  repeated_.clear();
  for (const auto& page : pages_[nullptr]) {
    if (!page) continue;
    for (History& history : *page) {
      history = {};
      releases_.erase(&history);
    }
  }
}

bool Races::IsTracked(const Object& object) const {
  return object.home != Object::Home::kRecords && is_written_[&object - machine_.objects.data()];
}

void Races::Read(const Step& step, const Object& object, const spirv::Place& scalar,
                 size_t component) {
  if (!IsTracked(object) || step.thread.is_helper) return;
  const auto used = components_.find(step.at.result);
  if (used != components_.end() && (used->second >> component & 1) == 0) return;
  Touch(step, object, scalar, /*writes=*/false, /*changes=*/false);
}

// An atomic that changes nothing is how HLSL spells an atomic load.
void Races::Write(const Step& step, const Object& object, const spirv::Place& scalar,
                  bool changes) {
  if (IsTracked(object)) Touch(step, object, scalar, changes || !IsAtomic(step.at.opcode), changes);
}

// Threads may all write the same value, and read it back: no order changes what they see. And as
// HLSL has no atomic load, it watches an atomic with plain loads of coherent memory.
void Races::Touch(const Step& step, const Object& object, const spirv::Place& scalar, bool writes,
                  bool changes) {
  const Domain domain = object.home == Object::Home::kWorkgroup ? kShared : kDevice;
  const bool watches = !writes && (is_coherent_[&object - machine_.objects.data()] ||
                                   (domain == kDevice && LoadsCoherently(step.at)));
  Access access = {.time = ++now_,
                   .writes = writes,
                   .is_atomic = IsAtomic(step.at.opcode) || watches,
                   .thread = first_thread_ + step.thread.position,
                   .instruction = static_cast<uint32_t>(
                       &step.at - machine_.job.module[Section::kFunctions].data())};
  for (uint64_t byte = 0; byte < scalar.type->size; byte += grain_) {
    History& history = HistoryAt(object, scalar.offset + byte);
    access.reads_own = !writes && HasWritten(history, access.thread);
    for (const Access& first : history.accesses) {
      if ((!first.writes && !writes) || (first.is_atomic && access.is_atomic)) continue;
      const bool is_same_value = !changes && first.time >= history.changed &&
                                 (first.writes || first.reads_own) && (writes || access.reads_own);
      if (!is_same_value && !IsOrdered(first, step.thread, domain))
        Report(step, object, scalar.offset, first, access);
    }
    if (access.is_atomic) Synchronize(step, history, access);
    if (changes) history.changed = access.time;
    if (changes && !access.is_atomic) history.accesses.clear();
    Remember(history, access);
  }
}

Races::History& Races::HistoryAt(const Object& object, uint64_t offset) {
  auto& pages = pages_[object.resource ? object.resource->bytes.get() : nullptr];
  const uint64_t index = (object.start + offset) / grain_;
  if (index / kPage >= pages.size()) pages.resize(index / kPage + 1);
  auto& page = pages[index / kPage];
  if (!page) page = std::make_unique<std::array<History, kPage>>();
  return (*page)[index % kPage];
}

bool Races::HasWritten(const History& history, uint32_t thread) const {
  const auto is_own = [&](const Access& it) {
    return it.writes && !it.is_atomic && it.thread == thread && it.time >= history.changed;
  };
  if (llvm::any_of(history.accesses, is_own)) return true;
  const auto repeated = repeated_.find({&history, thread});
  return repeated != repeated_.end() && repeated->second >= history.changed;
}

void Races::Remember(History& history, const Access& access) {
  const auto distance = [&](uint32_t other) {
    if (other < first_thread_) return 3;
    if (other == access.thread) return 0;
    const uint32_t lanes = machine_.wave_size;
    return (other - first_thread_) / lanes == (access.thread - first_thread_) / lanes ? 1 : 2;
  };
  std::array<bool, 4> has_later = {true};
  for (size_t i = history.accesses.size(); i-- > 0;) {
    const Access& old = history.accesses[i];
    if (old.writes != access.writes || old.is_atomic != access.is_atomic) continue;
    if (!std::exchange(has_later[distance(old.thread)], true)) continue;
    if (old.writes && !old.is_atomic && old.thread != access.thread && old.thread >= first_thread_)
      repeated_[{&history, old.thread}] = old.time;
    history.accesses.erase(history.accesses.begin() + i);
  }
  history.accesses.push_back(access);
}

// An atomic takes what earlier ones left at its place, and leaves what its thread has fenced.
void Races::Synchronize(const Step& step, const History& history, const Access& access) {
  Time& acquired = acquired_[step.thread.position / machine_.wave_size];
  // A thread that ignores the result cannot know what came before it.
  if (used_.contains(step.at.result)) acquired = std::max(acquired, releases_.lookup(&history));
  if (!access.writes) return;
  constexpr uint32_t kReleases =
      Word(Semantics::Release | Semantics::AcquireRelease | Semantics::SequentiallyConsistent);
  const bool fences = (step.Operand(2).Unsigned(0) & kReleases) != 0;
  Time left = std::max(acquired, releases_.lookup(&history));
  for (Order& order : orders_) {
    const Time fenced =
        fences ? now_ : std::max(order.fenced[step.thread.position], order.last_published);
    order.released.back() = std::max(order.released.back(), fenced);
    left = std::max(left, fenced);
  }
  if (left != 0) releases_[&history] = left;
}

void Races::Fence(const Lanes& lanes, uint64_t semantics, bool waits) {
  constexpr std::array<uint32_t, kDomainCount> kCovered = {
      Word(Semantics::WorkgroupMemory),
      Word(Semantics::UniformMemory | Semantics::ImageMemory | Semantics::CrossWorkgroupMemory)};
  const size_t size = machine_.wave_size;
  ++now_;
  for (auto [order, covered] : llvm::zip(orders_, kCovered)) {
    if ((semantics & covered) == 0) continue;
    for (const Thread* thread : lanes) order.fenced[thread->position] = now_;
    if (waits) continue;

    // Each lane learns what any of them knows.
    order.seen.resize(group_size_ * size);
    llvm::SmallVector<Time, kMaxWave> known(size);
    for (const Thread* thread : lanes) {
      for (size_t lane = 0; lane < size; ++lane)
        known[lane] = std::max(known[lane], order.seen[thread->position * size + lane]);
      known[thread->lane] = now_;
    }
    for (const Thread* thread : lanes) llvm::copy(known, &order.seen[thread->position * size]);
  }
}

void Races::PassBarrier() {
  last_barrier_ = ++now_;
  for (Order& order : orders_) {
    order.published = order.fenced;
    order.last_published = std::ranges::max(order.fenced);
  }
  std::ranges::fill(acquired_, std::ranges::max(acquired_));
}

bool Races::IsOrdered(const Access& first, const Thread& thread, Domain domain) const {
  const Order& order = orders_[domain];
  const size_t size = machine_.wave_size;
  if (first.thread >= first_thread_) {
    const uint32_t position = first.thread - first_thread_;
    if (position == thread.position || first.time < order.published[position]) return true;
    if (!order.seen.empty() && position / size == thread.position / size &&
        first.time < order.seen[thread.position * size + position % size])
      return true;
  }
  return first.time <
         std::min(order.released[first.thread / group_size_], acquired_[thread.position / size]);
}

// Once for each pair of lines, however many copies of them unrolling has made.
void Races::Report(const Step& step, const Object& object, uint64_t offset, const Access& first,
                   const Access& second) {
  if (!reported_instructions_.insert(std::minmax<uintptr_t>(first.instruction, second.instruction))
           .second)
    return;
  const Site& here = machine_.debug_info.SiteOf(step.at);
  const Site& there =
      machine_.debug_info.SiteOf(machine_.job.module[Section::kFunctions][first.instruction]);
  std::array lines = {std::pair(here.file, here.line), std::pair(there.file, there.line)};
  if (lines[1] < lines[0]) std::swap(lines[0], lines[1]);
  if (here.line != 0 && there.line != 0 && !reported_lines_.insert(lines).second) return;

  const auto verb = [&](const Access& it) {
    const Op opcode = machine_.job.module[Section::kFunctions][it.instruction].opcode;
    return IsAtomic(opcode) ? " atomically uses " : it.writes ? " writes " : " reads ";
  };
  const spirv::EntryPoint* entry = machine_.job.entry_point;
  const char* why = "no barrier lies between them";
  if (entry && !entry->workgroup_size && entry->model != spv::ExecutionModel::Kernel) {
    why = "nothing orders the threads of this stage";
  } else if (first.thread < first_thread_) {
    why = "they are in different workgroups";
  } else if (first.time < last_barrier_) {
    why = object.home == Object::Home::kWorkgroup
              ? "the barrier between them does not cover groupshared memory"
              : "the barrier between them does not cover buffers and images";
  }
  const std::string_view name = machine_.annotations.Name(object.variable);
  const std::string place =
      object.resource ? object.resource->NameAt(offset)
                      : (name.empty() ? machine_.NameOf(object.variable) : std::string(name)) +
                            PathAt(*machine_.TypeOf(object.variable).element, offset);
  const std::string other = machine_.NameThread(numbers_[first.thread]);
  machine_.Add({.kind = Finding::Kind::kDataRace,
                .message = machine_.NameThread(step.thread.number) + verb(second) + place +
                           " in a data race with " + other + ": " + why,
                .location = here.ToLocation(),
                .origin = there.ToLocation(),
                .note = other + verb(first) + "it here",
                .thread = step.thread.number});
}

}  // namespace weft::sim
