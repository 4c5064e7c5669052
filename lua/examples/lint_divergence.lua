-- Warns of derivatives and barriers that only some lanes may reach. The first give undefined
-- results there, and the second may hang the device. With -WX, they are errors.
--
--   weft -T ps_6_0 --pipeline=lint_divergence.lua sky.hlsl -Fo sky.spv

local weft = require "weft"

local HAZARDS = {
  { pattern = "^spirv%.OpDPd", what = "a derivative" },
  { pattern = "^spirv%.OpFwidth", what = "a derivative" },
  { pattern = "ImplicitLod$", what = "sampling with implicit derivatives" },
  { pattern = "^spirv%.OpImageQueryLod$", what = "a query of the level of detail" },
  { pattern = "^spirv%.OpControlBarrier$", what = "a barrier" },
}

---@param unit weft.Unit
local function lint(unit)
  for instruction in unit:instructions() do
    for _, hazard in ipairs(HAZARDS) do
      if (instruction.operation or ""):find(hazard.pattern) and instruction.block.divergent then
        unit:warn(hazard.what .. " in divergent control flow", instruction, "divergence")
      end
    end
  end
end

-- By then calls are inlined and variables are values, so each condition is plain to see.
local pass = weft.pass { name = "lint-divergence", needs = "dispatched", run = lint }
return weft.pipeline("vulkan"):insert_before("branch-cleanup", pass)
