#include "targets/opencl/functions.h"

#include <span>

#include "targets/expansion.h"
#include "targets/opencl/call.h"
#include "targets/opencl/numbers.h"

namespace weft {
namespace {

using opencl::Row;

// The built-in functions that have no spelling here. No driver has to resolve an import of one.
constexpr char kMissing[][32] = {
    // Pipes
    "__commit_read_pipe", "__commit_write_pipe", "__get_pipe_*", "__read_pipe_*",
    "__reserve_read_pipe", "__reserve_write_pipe", "__sub_group_commit_*", "__sub_group_reserve_*",
    "__work_group_commit_*", "__work_group_reserve_*", "__write_pipe_*", "is_valid_reserve_id",
    // Device-side enqueue
    "__enqueue_kernel*", "__get_kernel_*", "capture_event_profiling_info", "create_user_event",
    "enqueue_marker", "get_default_queue", "is_valid_event", "ndrange_*", "release_event",
    "retain_event", "set_user_event_status",
    // Vendors' extensions
    "amd_*", "arm_dot*"};

constexpr Row kRefused = {"*", [](opencl::Call& call) { return call.Refuse(); }};

bool Matches(llvm::StringRef pattern, llvm::StringRef name) {
  return pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern;
}

const Row* FindRow(const llvm::Function& function) {
  const llvm::StringRef name = opencl::NameIn(function.getName());
  // The built-ins that Clang does not mangle have reserved names.
  if (!function.getName().starts_with("_Z") && !name.starts_with("__") && name != "printf")
    return nullptr;
  for (const std::span<const Row> rows :
       {opencl::WorkItemRows(), opencl::AtomicRows(), opencl::GroupRows(), opencl::ImageRows(),
        opencl::MemoryRows(), opencl::NumberRows(), opencl::ConversionRows(),
        opencl::InstructionRows()}) {
    for (const Row& row : rows) {
      if (Matches(row.name, name)) return &row;
    }
  }
  for (const char* pattern : kMissing) {
    if (Matches(pattern, name)) return &kRefused;
  }
  return opencl::FindExtendedRow(function);
}

llvm::Value* ExpandByRow(Expansion& expansion) {
  const Row& row = *FindRow(*expansion.call().getCalledFunction());
  if (!HasTypes(expansion.call(), row.types)) return nullptr;
  opencl::Call call(expansion, row);
  return row.expand(call);
}

}  // namespace

const Spelling* FindOpenClFunction(const llvm::Function& function) {
  static constexpr Spelling kByRow = Expand(ExpandByRow);
  return FindRow(function) != nullptr ? &kByRow : nullptr;
}

}  // namespace weft
