-- Says what each call costs, with all that was inlined into it, so that a small function that is
-- called in many places shows up at each. A sample counts as 8, and other instructions as 1.
--
--   weft script cost_report.lua sky.hlsl -T ps_6_0

local weft = require "weft"

local path = assert(arg[1], "usage: weft script cost_report.lua FILE FLAGS...")

local SAMPLE_COST = 8
local FREE = { alloca = true, br = true, getelementptr = true, phi = true, ret = true }
FREE["hlsl.handle"], FREE["hlsl.buffer"], FREE["hlsl.leave_loop"] = true, true, true

---@class Call
---@field title string
---@field cost integer
---@field calls Call[]
---@field call_at table<string, Call>

---@param title string
---@return Call
local function new_call(title)
  return { title = title, cost = 0, calls = {}, call_at = {} }
end

-- Charges each call that the location was inlined through, and gives the innermost.
---@param root Call
---@param location weft.Location?
---@param cost integer
---@return Call
local function charge(root, location, cost)
  local call, site = root, location and location.inlined_at
  if location and site then
    local caller = charge(root, site, cost)
    local title = ("%s at %s:%d:%d"):format(
      location.function_name,
      site.file,
      site.line,
      site.column
    )
    if not caller.call_at[title] then
      caller.call_at[title] = new_call(title)
      table.insert(caller.calls, caller.call_at[title])
    end
    call = caller.call_at[title]
  end
  call.cost = call.cost + cost
  return call
end

---@param call Call
---@param indent string
local function show(call, indent)
  print(("%6d  %s%s"):format(call.cost, indent, call.title))
  table.sort(call.calls, function(a, b)
    return a.cost > b.cost or a.cost == b.cost and a.title < b.title
  end)
  for _, inner in ipairs(call.calls) do
    show(inner, indent .. "  ")
  end
end

local unit = weft.load(path, { flags = { table.unpack(arg, 2) } })
weft.pipeline(unit.options.target):run(unit, { stop_after = "branch-cleanup" })
for fn in unit:functions() do
  local root = new_call(fn.name)
  for it in fn:instructions() do
    if not FREE[it.operation or it.opcode] and it.type ~= "token" then
      charge(root, it.location, it.traits.samples and SAMPLE_COST or 1)
    end
  end
  show(root, "")
end
