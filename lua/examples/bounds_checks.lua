-- Checks each index into an array or a structured or byte-address buffer. An access that is out of
-- bounds is left out, reads zero, and goes into a new buffer, BoundsLog: a count, and then a line
-- and an index for each.
--
--   weft sim -T cs_6_0 --pipeline=bounds_checks.lua blur.hlsl --set 'BoundsLog=0*64'

local weft = require "weft"

local LOGGER = [[
RWStructuredBuffer<uint> BoundsLog;

export void LogBounds(uint where, uint index) {
  uint size, stride, entry;
  BoundsLog.GetDimensions(size, stride);
  InterlockedAdd(BoundsLog[0], 1, entry);
  if (entry >= (size - 1) / 2) return;
  BoundsLog[2 * entry + 1] = where;
  BoundsLog[2 * entry + 2] = index;
}
]]

-- The access moves to one side of a new branch, and the other side logs.
---@param access weft.Instruction
---@param index weft.AnyValue
---@param bound weft.Instruction|integer
---@param log weft.Function
local function guard(access, index, bound, log)
  local inside, outside =
    access:branch_before(access:insert_before("icmp ult i32 $1, $2", index, bound))
  local join = access.block
  access:move_before(inside.terminator)
  outside:append { log, access.location and access.location.line or 0, index }
  if access.type == "void" then return end
  local phi = "phi " .. access.type .. " [$1, $2], [zeroinitializer, $3]"
  access:replace_uses(join:append(phi, access, inside, outside))
end

---@param unit weft.Unit
---@param access weft.Instruction
---@param path any a pointer
---@param log weft.Function
local function check_path(unit, access, path, log)
  if path.kind ~= "instruction" or path.opcode ~= "getelementptr" then return end
  local base = path.operands[1]
  check_path(unit, access, base, log)
  local info = unit:type_info(path.element_type)
  for _, index in ipairs { table.unpack(path.operands, 3) } do
    local is_known = index.unsigned and index.unsigned < info.count
    if info.count == 0 and base.kind == "instruction" and base.operation == "hlsl.buffer" then
      guard(access, index, access:insert_before { "hlsl.buffer_length", base.operands[1] }, log)
    elseif info.count > 0 and not is_known then
      guard(access, index, info.count, log)
    end
    info = unit:type_info(info.element or info.members[index.value + 1])
  end
end

---@param unit weft.Unit
local function check_bounds(unit)
  local shader = unit:instructions() -- before the logger's are among them
  local log = unit:add_hlsl(LOGGER).LogBounds
  for it in shader do
    if it.opcode == "load" or it.traits.atomic then check_path(unit, it, it.operands[1], log) end
    if it.opcode == "store" then check_path(unit, it, it.operands[2], log) end
  end
end

-- After `inline` no pointer is a parameter, and a second `inline` takes in the logger.
local pass = weft.pass { name = "bounds-checks", takes = "ir", run = check_bounds }
return weft.pipeline("vulkan"):insert_after("inline", pass, "inline")
