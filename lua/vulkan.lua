-- The stock pipeline for Vulkan, and for SPIR-V with logical addressing in general.

local weft = require "weft"

---@param options weft.Options
local function from_hlsl(options)
  return options.language == "hlsl"
end

return weft.pipeline {
  weft.when(from_hlsl, {}, { "parse-ir" }),
  "entry-points",
  "flatten-resource-arrays",

  "lower-stage-io",
  "bind-resources",
  "lay-out-buffers",
}
