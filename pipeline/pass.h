// For passes outside this repository, whose includes stay valid wherever weft keeps its files.

#ifndef PIPELINE_PASS_H_
#define PIPELINE_PASS_H_

#include "pipeline/core/pass.h"      // IWYU pragma: export
#include "pipeline/core/property.h"  // IWYU pragma: export

#endif  // PIPELINE_PASS_H_
