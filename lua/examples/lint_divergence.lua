-- Warns of derivatives and barriers that only some lanes may reach. The first give undefined
-- results there, and the second may hang the device. With -WX, they are errors.
--
--   weft -T ps_6_0 --pipeline=lint_divergence.lua sky.hlsl -Fo sky.spv

local weft = require "weft"

---@param it weft.Instruction
---@return string?
local function hazard(it)
  if it.operation == "spirv.OpControlBarrier" then return "a barrier" end
  if it.operation == "spirv.OpImageQueryLod" then return "a query of the level of detail" end
  if not it.traits.derivative then return nil end
  return it.traits.samples and "sampling with implicit derivatives" or "a derivative"
end

---@param unit weft.Unit
local function lint(unit)
  for it in unit:instructions() do
    local what = hazard(it)
    if what and it.block.divergent then
      unit:warn(what .. " in divergent control flow", it, "divergence")
    end
  end
end

-- By then calls are inlined and variables are values, so each condition is plain to see.
local pass = weft.pass { name = "lint-divergence", needs = "dispatched", run = lint }
return weft.pipeline("vulkan"):insert_before("branch-cleanup", pass)
