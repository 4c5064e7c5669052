-- Moves resources to the sets and bindings that an engine wants, by name, whatever the source says.
--
--   weft -T cs_6_0 --pipeline=remap_bindings.lua blur.hlsl -Fo blur.spv

local weft = require "weft"

local LAYOUT = {
  Frame = { DescriptorSet = 0, Binding = 0 },
  In = { DescriptorSet = 1, Binding = 0 },
  Out = { DescriptorSet = 1, Binding = 1 },
}

---@param unit weft.Unit
local function remap(unit)
  local slots = {}
  for _, resource in ipairs(unit:bindings()) do
    slots[resource.id] = LAYOUT[resource.name]
    if not slots[resource.id] then
      unit:error(
        "the layout has no place for '" .. resource.name .. "'",
        unit:definition(resource.id)
      )
    end
  end
  for decoration in unit:spirv "OpDecorate" do
    local target, kind = table.unpack(decoration.operands)
    local number = slots[target] and slots[target][kind]
    if number then decoration:set_operand(3, number) end
  end
end

local pass = weft.pass { name = "remap-bindings", takes = "spirv", run = remap }
return weft.pipeline("vulkan"):insert_before("emit", pass)
