-- The stock pipeline for Kernel SPIR-V, with physical addressing, from LLVM IR.

local weft = require "weft"

return weft.pipeline {
  "parse-ir",
  "dispatch-intrinsics",
  "expand-intrinsics",
}
