-- The stock pipeline for Kernel SPIR-V, with physical addressing, from LLVM IR. A kernel's driver
-- has an optimizer like LLVM's own, so this one only tidies.

local weft = require "weft"

---@param options weft.Options
local function optimizing(options)
  return options.optimization_level > 0
end

return weft.pipeline {
  "parse-ir",
  "lower-generic-ir",
  "split-long-vectors",
  "convergence-tokens",
  "expand-opencl-functions",
  "dispatch-intrinsics",
  "expand-intrinsics",

  "legalize-integers",
  weft.when(optimizing, {
    "legalize-memory",
    "inline",
    "promote-variables",
    "remove-redundancy",
    "simplify",
    "remove-dead-code",
  }),

  -- Little is left for these, but released scripts and saved units name `inline:2`.
  weft.when(optimizing, { "inline", "promote-variables" }),

  "lower-expect-assume",
  "branch-cleanup",
  "structurize",

  "select-instructions",
  "drop-unused",
  "declare-capabilities",
  "emit",
  "validate",
}
