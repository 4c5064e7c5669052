-- The stock pipeline for Kernel SPIR-V, with physical addressing, from LLVM IR.

local weft = require "weft"

---@param options weft.Options
local function optimizing(options)
  return options.optimization_level > 0
end

return weft.pipeline {
  "parse-ir",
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

  "lower-expect-assume",
  "branch-cleanup",
  "select-instructions",
  "drop-unused",
  "declare-capabilities",
  "emit",
  "validate",
}
