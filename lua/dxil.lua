-- The stock pipeline for DXIL triples. It ends in LLVM IR with `llvm.dx.*` intrinsics.

local weft = require "weft"

---@param options weft.Options
local function from_hlsl(options)
  return options.language == "hlsl"
end

return weft.pipeline {
  weft.when(from_hlsl, { "parse-hlsl" }, { "parse-ir" }),
  "entry-points",
  "convergence-tokens",
  "dispatch-intrinsics",
}
