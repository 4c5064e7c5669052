// For passes outside this repository, whose includes stay valid wherever weft keeps its files.

#ifndef PIPELINE_UNIT_H_
#define PIPELINE_UNIT_H_

#include "pipeline/core/unit.h"  // IWYU pragma: export

#endif  // PIPELINE_UNIT_H_
