// A compute shader over a job's workgroups.

#ifndef PIPELINE_EXECUTE_DEVICE_DISPATCH_H_
#define PIPELINE_EXECUTE_DEVICE_DISPATCH_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "pipeline/execute/device/bindings.h"
#include "pipeline/execute/device/session.h"
#include "pipeline/execute/sim/job.h"

namespace weft::device {

// Submits the session's commands, and reads the resources back.
llvm::Error Dispatch(Session& session, Bindings& bindings, const Job& job,
                     llvm::ArrayRef<uint32_t> words);

}  // namespace weft::device

#endif  // PIPELINE_EXECUTE_DEVICE_DISPATCH_H_
