// The non-semantic instructions of -fspv-debug=steps. In the IR they are `spirv.Step.N`, with a
// side effect, so that no pass moves or drops them.

#ifndef PIPELINE_SPIRV_STEPS_H_
#define PIPELINE_SPIRV_STEPS_H_

#include <cstdint>

namespace weft::spirv {

inline constexpr char kStepSet[] = "NonSemantic.Weft.Steps";

enum class StepKind : uint8_t {
  kStatement = 1,  // one starts here
  kResume,         // a call has returned
  kKeep,           // uses a value that a variable is given, so that it is computed
};

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_STEPS_H_
