// A pipeline as the runner takes it: passes with their arguments, some of them in loops. Its text
// is what `weft opt -p` and a reproducer hold:
//
//   inline,repeat(simplify,unroll(limit=8)),llvm(instcombine),structurize

#ifndef PIPELINE_RUN_STEPS_H_
#define PIPELINE_RUN_STEPS_H_

#include <functional>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/core/pass.h"
#include "pipeline/ir/location.h"

namespace weft {

using PassList = llvm::ArrayRef<const Pass*>;

inline constexpr unsigned kDefaultRounds = 16;
inline constexpr unsigned kMaxPipelineDepth = 32;

struct Step {
  std::string name;
  std::string text;  // with its arguments
  Location origin;   // where a script defines it
  bool takes_any_form = false;
  Form takes = Form::kIr;
  Form gives = Form::kIr;
  Properties needs;
  Properties provides;
  Properties invalidates;
  const Pass* pass = nullptr;  // if it is one of the program's own
  // From a script or from LLVM: what it leaves is always verified, and a flaw is no fault of
  // weft's.
  bool foreign = false;
  std::function<Outcome(Unit&)> run;

  // Without `run`, the step repeats `body` until nothing changes, at most `rounds` times.
  std::vector<Step> body;
  unsigned rounds = kDefaultRounds;
};

using Steps = std::vector<Step>;

// `given` may leave options out. An error says which option is unknown or has the wrong type.
llvm::Expected<Step> MakeStep(const Pass& pass, const PassArguments& given = {});

// A name is looked up in `passes`, then among the steps of `others`, then among LLVM's passes.
llvm::Expected<Steps> ParseSteps(llvm::StringRef text, PassList passes, const Steps& others = {});
std::string StepsText(llvm::ArrayRef<Step> steps);
std::string OptionText(const PassArguments::Value& value);
PassArguments::Value DefaultOf(const PassOption& option);

// A pass at its place in a pipeline.
struct Occurrence {
  const Step* step;
  std::string label;  // "simplify", and for later ones "simplify:2", "simplify:3"
};

// Every pass in order, those in loops once.
std::vector<Occurrence> Occurrences(const Steps& steps);

// The occurrences that "simplify:2", "simplify" or "all" names. A name that is absent is an error.
llvm::Expected<std::vector<const Step*>> FindSteps(llvm::ArrayRef<Occurrence> occurrences,
                                                   llvm::StringRef selector);

using StepSet = llvm::SmallPtrSet<const Step*, 4>;

// Adds what each list of selectors, such as "inline,simplify:2", names.
llvm::Error SelectSteps(llvm::ArrayRef<Occurrence> occurrences, llvm::ArrayRef<std::string> lists,
                        StepSet& steps);

}  // namespace weft

#endif  // PIPELINE_RUN_STEPS_H_
