// In other compilers' IR, an offset into a variable may lead to any of a struct's members, and
// SPIR-V can name a member only by a constant.

#ifndef PASSES_LEGALIZE_RESOURCES_MEMBERS_H_
#define PASSES_LEGALIZE_RESOURCES_MEMBERS_H_

#include "pipeline/core/pass.h"
#include "pipeline/core/unit.h"

namespace weft::legalize_resources {

// Gives each access at such an offset typed paths, with branches among them.
Outcome LegalizeMemberChoices(Unit& unit);

}  // namespace weft::legalize_resources

#endif  // PASSES_LEGALIZE_RESOURCES_MEMBERS_H_
