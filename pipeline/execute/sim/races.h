// Finds two threads that touch the same memory, one of them writing, with nothing to order them.
// That needs no luck with timing: each place remembers its last accesses, and a new one is compared
// with them. An earlier access is ordered before a thread's if one of these lies between them:
//
//   - a memory barrier of the first thread, and then a barrier that the workgroup waits at;
//   - a memory barrier that both run together, in one wave;
//   - a memory barrier and an atomic in the first one's workgroup, and then an atomic that sees it.
//
// A barrier covers groupshared memory, buffers and images, or both. The third rule is judged by
// times alone, so that it costs no more than the others; it errs towards silence.

#ifndef PIPELINE_EXECUTE_SIM_RACES_H_
#define PIPELINE_EXECUTE_SIM_RACES_H_

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "pipeline/execute/sim/machine.h"

namespace weft::sim {

class Races {
 public:
  // Null if threads share nothing that they can write.
  static std::unique_ptr<Races> Create(Machine& machine, uint32_t group_size);

  Races(Machine& machine, uint32_t group_size);

  void StartGroup(std::span<const Wave> waves);

  // `component` is the scalar's place in the value that the instruction loads.
  void Read(const Step& step, const Object& object, const spirv::Place& scalar, size_t component);
  void Write(const Step& step, const Object& object, const spirv::Place& scalar, bool changes);

  // A memory barrier; `waits` if the workgroup will pass it together, with PassBarrier().
  void Fence(const Lanes& lanes, uint64_t semantics, bool waits);
  void PassBarrier();

 private:
  using Time = uint64_t;  // counts accesses and barriers
  enum Domain : uint8_t { kShared, kDevice, kDomainCount };

  struct Access {
    Time time : 61;
    bool writes : 1;
    bool is_atomic : 1;
    bool reads_own : 1;    // its thread has itself written the value that it reads
    uint32_t thread;       // counted through all workgroups
    uint32_t instruction;  // in the section of functions
  };

  // Of each kind of access, the last by one thread, and the last before it by another thread of its
  // wave, by another wave and by another workgroup. If any is unordered, one of these is.
  struct History {
    llvm::SmallVector<Access, 1> accesses;
    Time changed = 0;
  };

  static constexpr uint64_t kPage = 256;  // histories

  // What is known about a domain. The vectors are by thread, in the workgroup that runs.
  struct Order {
    std::vector<Time> fenced;     // the thread's last memory barrier
    std::vector<Time> published;  // the last of those that the workgroup has waited for
    std::vector<Time> seen;       // for each lane of its wave, the last that they ran together
    Time last_published = 0;
    std::vector<Time> released;  // by workgroup: its last memory barrier before an atomic
  };

  void FindUses();
  bool IsTracked(const Object& object) const;
  void Touch(const Step& step, const Object& object, const spirv::Place& scalar, bool writes,
             bool changes);
  History& HistoryAt(const Object& object, uint64_t offset);
  bool HasWritten(const History& history, uint32_t thread) const;
  void Remember(History& history, const Access& access);
  void Synchronize(const Step& step, const History& history, const Access& access);
  bool IsOrdered(const Access& first, const Thread& thread, Domain domain) const;
  void Report(const Step& step, const Object& object, uint64_t offset, const Access& first,
              const Access& second);

  Machine& machine_;
  const uint32_t group_size_;
  uint64_t grain_ = 4;                       // the bytes of the smallest scalar
  std::vector<bool> is_written_;             // by object
  std::vector<bool> is_coherent_;            // likewise
  llvm::DenseMap<Id, uint32_t> components_;  // of a loaded vector: a mask of those that are used
  llvm::DenseSet<Id> used_;

  Time now_ = 0;
  Time last_barrier_ = 0;
  uint32_t first_thread_ = 0;      // of the workgroup that runs
  std::vector<uint64_t> numbers_;  // of all threads so far
  std::array<Order, kDomainCount> orders_;
  std::vector<Time> acquired_;  // by wave
  llvm::DenseMap<const History*, Time> releases_;
  // When threads wrote a value that others then wrote again.
  llvm::DenseMap<std::pair<const History*, uint32_t>, Time> repeated_;
  // By a resource's bytes, or null for groupshared memory.
  llvm::DenseMap<const void*, std::vector<std::unique_ptr<std::array<History, kPage>>>> pages_;
  std::set<std::pair<uintptr_t, uintptr_t>> reported_instructions_;
  std::set<std::array<std::pair<llvm::StringRef, uint32_t>, 2>> reported_lines_;
};

}  // namespace weft::sim

#endif  // PIPELINE_EXECUTE_SIM_RACES_H_
