// Owners for the objects of SPIRV-Tools' C API.

#ifndef PIPELINE_SPIRV_TOOLS_H_
#define PIPELINE_SPIRV_TOOLS_H_

#include "spirv-tools/libspirv.h"

namespace weft::spirv {

template <typename Handle, void (*Destroy)(Handle)>
struct Owned {
  explicit Owned(Handle handle = nullptr) : handle(handle) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(handle); }

  Handle handle;
};

using ToolsContext = Owned<spv_context, spvContextDestroy>;
using ToolsDiagnostic = Owned<spv_diagnostic, spvDiagnosticDestroy>;

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_TOOLS_H_
