// A batch list has one command line for each shader, without the program's name:
//
//   # Six permutations.
//   -T ps_6_0 sky.hlsl -D MODE={0,1,2} -D FOG={0,1} -Fo sky_{MODE}_{FOG}.spv
//
// A macro with braces makes one job for each value, and `{NAME}` in any other argument stands for
// a macro's value in that job.

#ifndef TOOLS_BATCH_LIST_H_
#define TOOLS_BATCH_LIST_H_

#include <cstddef>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/flags/command_line.h"

namespace weft::batch {

inline constexpr size_t kMaxJobs = 1'000'000;

struct Job {
  std::string place;                   // "list.txt:3"
  std::string permutation;             // "MODE=1 FOG=0", or empty
  std::vector<std::string> arguments;  // that give the command line
  CommandLine command_line;
};

// The jobs of a list, each with the `common` arguments before its own. Each job has one input, and
// writes no file that another writes or names as its input. An error starts with its place.
llvm::Expected<std::vector<Job>> ParseList(llvm::StringRef name, std::string bytes,
                                           const Words& common, size_t max_jobs = kMaxJobs);

}  // namespace weft::batch

#endif  // TOOLS_BATCH_LIST_H_
