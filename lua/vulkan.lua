-- The stock pipeline for Vulkan, and for SPIR-V with logical addressing in general.

local weft = require "weft"

---@param options weft.Options
local function from_hlsl(options)
  return options.language == "hlsl"
end

---@param options weft.Options
local function optimizing(options)
  return options.optimization_level > 0
end

return weft.pipeline {
  weft.when(from_hlsl, { "parse-hlsl" }, {
    "parse-ir",
    -- Clang hands bindings on through constructors and variables.
    "convergence-tokens",
    "legalize-memory",
    "inline",
    "promote-variables",
    "lower-generic-ir",
    "import-resources",
  }),
  "split-long-vectors",
  "entry-points",
  "convergence-tokens",
  "flatten-resource-arrays",
  "dispatch-intrinsics",
  "expand-intrinsics",

  -- What legal code needs, at every level.
  weft.when(from_hlsl, {}, { "legalize-memory", "legalize-integers" }),
  "inline",
  "promote-variables",
  weft.when(optimizing, { "unroll" }, { weft.pass("unroll", { ["required-only"] = true }) }),
  "legalize-resources",
  "propagate-precise",

  "lower-stage-io",
  "bind-resources",
  "lay-out-buffers",
  "finish-intrinsics",

  weft.when(optimizing, {
    "remove-redundancy",
    "flatten-branches",
    "simplify",
    "remove-dead-code",
    "sink",
  }),

  "lower-expect-assume",
  "branch-cleanup",
  "structurize",
  "select-instructions",
  "drop-unused",
  "declare-capabilities",
  "emit",
  "validate",
}
