-- Fails when a shader has grown past its budget, and names the lines that cost most. For CI:
--
--   weft script instruction_budget.lua 400 blur.hlsl -T cs_6_0

local weft = require "weft"

local budget, path = math.tointeger(tonumber(arg[1])), arg[2]
assert(budget and path, "usage: weft script instruction_budget.lua BUDGET FILE FLAGS...")

local FREE = { OpLine = true, OpNoLine = true, OpLabel = true, OpVariable = true }
local SHOWN_LINES = 3

local unit = weft.load(path, { flags = { table.unpack(arg, 3) } })
-- Until `emit`, instructions know their source lines.
weft.pipeline(unit.options.target):run(unit, { stop_after = "declare-capabilities" })

local total, lines, line_at = 0, {}, {}
for instruction in unit:spirv() do
  if instruction.section == "functions" and not FREE[instruction.opcode] then
    total = total + 1
    local at = instruction.location
    local place = at and at.file .. ":" .. at.line
    if place and not line_at[place] then
      line_at[place] = { place = place, cost = 0 }
      table.insert(lines, line_at[place])
    end
    if place then line_at[place].cost = line_at[place].cost + 1 end
  end
end

print(("%s: %d of %d instructions"):format(path, total, budget))
if total <= budget then return end

table.sort(lines, function(a, b)
  return a.cost > b.cost or a.cost == b.cost and a.place < b.place
end)
for index = 1, math.min(#lines, SHOWN_LINES) do
  print(("%s: %d instructions"):format(lines[index].place, lines[index].cost))
end
os.exit(1)
