// From a pipeline as Lua holds it, a list with nested lists and conditions, to the runner's steps.

#ifndef LUA_HOST_RESOLVE_H_
#define LUA_HOST_RESOLVE_H_

#include <optional>

#include "lua/bindings/binding.h"
#include "lua/bindings/unit_handle.h"
#include "pipeline/run/steps.h"

namespace weft::lua {

// Conditions are asked about `options`; without any, both branches are taken, to check them. A Lua
// pass that is given the unit of `known` sees that very handle. The steps use a value that this
// leaves on the stack, so they must not outlive it.
llvm::Expected<Steps> Resolve(Slot pipeline, const std::optional<OptionsHandle>& options,
                              const UnitHandle& known = {});

}  // namespace weft::lua

#endif  // LUA_HOST_RESOLVE_H_
