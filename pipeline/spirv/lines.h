// From an instruction back to the user's source, for errors.

#ifndef PIPELINE_SPIRV_LINES_H_
#define PIPELINE_SPIRV_LINES_H_

#include "pipeline/ir/location.h"
#include "pipeline/spirv/module.h"

namespace weft::spirv {

// The OpLine that covers an instruction of the module. What has none, such as a type or a
// decoration, takes that of its first use. The location is empty if there is none either.
// This reads the whole module.
Location Locate(const Module& module, const Instruction& instruction);

}  // namespace weft::spirv

#endif  // PIPELINE_SPIRV_LINES_H_
