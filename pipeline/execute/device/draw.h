// A pixel shader over a job's rectangle: two triangles, from a vertex shader that is made for them.

#ifndef PIPELINE_EXECUTE_DEVICE_DRAW_H_
#define PIPELINE_EXECUTE_DEVICE_DRAW_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/device/bindings.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/execute/sim/job.h"

namespace weft::device {

// Submits the session's commands, and reads the outputs and the other resources back.
llvm::Error Draw(Session& session, Bindings& bindings, Job& job, llvm::ArrayRef<uint32_t> words);

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_DRAW_H_
