-- The stock pipeline for Kernel SPIR-V, with physical addressing, from LLVM IR.

local weft = require "weft"

return weft.pipeline {
  "parse-ir",
  "expand-opencl-functions",
  "dispatch-intrinsics",
  "expand-intrinsics",
  "legalize-integers",

  "lower-expect-assume",
  "branch-cleanup",
  "select-instructions",
  "drop-unused",
  "declare-capabilities",
  "emit",
  "validate",
}
