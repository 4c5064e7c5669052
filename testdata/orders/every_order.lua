-- Drops, moves and repeats each pass of the stock pipeline. An order must give a module that does
-- and shows what the stock one does. Or else both `check` and the run refuse it, and following the
-- run's advice mends it.
--
-- The test takes a sample. For all orders: weft script every_order.lua 1

local weft = require "weft"

local EVERY = tonumber(arg[1] or 3)

-- `has` lists instructions that a lesser module would lack.
local CASES = {
  {
    file = "compute.hlsl",
    options = { profile = "cs_6_5", target_env = "vulkan1.3" },
    inputs = {
      Records = "1,2,3,4,0",
      Spares = "5,6,7,8,0",
      Floats = "inf",
      Out = "0*4",
      Tickets = "0*4",
    },
    out = { 135332, 135332, 135332, 135136 },
  },
  {
    file = "pixel.hlsl",
    options = { profile = "ps_6_5", flags = "-fspv-flatten-resource-arrays" },
    has = { "InterpolateAtCentroid", "ConstOffset", "OpEndInvocationInterlockEXT", "NoContraction" },
  },
  { file = "geometry.hlsl", options = { profile = "gs_6_0" }, has = { "OpEmitVertex" } },
  {
    file = "mesh.hlsl",
    options = { profile = "ms_6_5", target_env = "vulkan1.3" },
    has = { "OpSetMeshOutputsEXT" },
  },
  { file = "foreign.ll", options = {}, inputs = { Out = "0*4" }, out = { 6, 7, 1, 1 } },
}

local function without(list, index)
  local rest = table.move(list, 1, #list, 1, {})
  table.remove(rest, index)
  return rest
end

local function with(list, index, name)
  local more = table.move(list, 1, #list, 1, {})
  table.insert(more, index, name)
  return more
end

-- The parser stays first, and `emit` and `validate` last.
local function orders_from(stock)
  local orders = {}
  for from = 2, #stock - 2 do
    local rest = without(stock, from)
    orders[#orders + 1] = rest
    for to = 2, #rest - 1 do
      if to ~= from then orders[#orders + 1] = with(rest, to, stock[from]) end
      orders[#orders + 1] = with(stock, to, stock[from])
    end
  end
  return orders
end

-- What the application sees, in any order.
local function interface_of(unit)
  local reflection, lines = unit:reflect(), {}
  for _, it in ipairs(reflection.bindings) do
    lines[#lines + 1] = ("%s %s %d %d"):format(it.name, it.kind, it.set, it.binding)
  end
  for _, side in ipairs { "inputs", "outputs" } do
    for _, it in ipairs(reflection.entry_points[1][side]) do
      if it.location then lines[#lines + 1] = ("%s %s %d"):format(side, it.name, it.location) end
    end
  end
  lines[#lines + 1] = #reflection.push_constants .. " " .. #reflection.specialization_constants
  table.sort(lines)
  return table.concat(lines, "\n")
end

-- A message names passes, not which of their occurrences, so there may be several ways to follow it.
local function mended(order, said)
  local needy, advice = said:match "error: `([%w-]+)` [^\n]-: ([^\n]*)"
  assert(needy, "the message names no pass: " .. said)
  local verb, pass, side, mark = advice:match "^(%a+)[ the]* `([%w-]+)` ([%a ]-) ?`([%w-]+)`"
  if not verb then
    verb, pass, side, mark = "run", advice:match "^run `([%w-]+)` first", "before", needy
  end
  local ways = {}
  for from = 1, verb == "run" and 1 or #order do
    if verb == "remove" and order[from] == pass and order[from - 1] == mark then
      ways[#ways + 1] = without(order, from)
    elseif verb == "run" or (verb == "move" and order[from] == pass) then
      local rest = verb == "run" and order or without(order, from)
      for index, name in ipairs(rest) do
        if name == mark then
          ways[#ways + 1] = with(rest, index + (side == "after" and 1 or 0), pass)
        end
      end
    end
  end
  return ways
end

local function load(case)
  return weft.load(arg[0]:gsub("[^/]*$", "Inputs/" .. case.file), case.options)
end

local function check_module(case, unit)
  local interface = interface_of(unit)
  assert(interface == case.interface, "another interface:\n" .. interface)
  local text = case.has and unit:text()
  for _, instruction in ipairs(case.has or {}) do
    assert(text:find(instruction, 1, true), "no " .. instruction)
  end
  if case.out then unit:simulate({ wave = 4, inputs = case.inputs }):expect("Out", case.out) end
end

-- What compiles must be right, and what does not must be refused for its order.
local function compiles(case, order)
  local pipeline, unit = weft.pipeline(order), load(case)
  local done, said = pipeline:try(unit)
  if done then
    check_module(case, unit)
    return true
  end
  assert(not said:find "%.%a+:%d+:", "the shader is blamed: " .. said)
  assert(not pipeline:check(case.list_options), "check() approves, but: " .. said)
  return false, said
end

local function check_order(case, order)
  local done, said = compiles(case, order)
  if done then return end
  for _, way in ipairs(mended(order, said)) do
    if compiles(case, way) then return end
  end
  error("the advice does not mend it: " .. said)
end

local failures = 0
for number, case in ipairs(CASES) do
  case.list_options = { language = case.file:match "%.ll$" and "ir" or "hlsl" }
  for key, value in pairs(case.options) do
    case.list_options[key] = value
  end
  local stock = weft.pipeline("vulkan"):list(case.list_options)
  for index, label in ipairs(stock) do
    stock[index] = label:match "^[^:]+"
  end
  assert(weft.pipeline(stock):check(case.list_options))
  case.interface = interface_of(weft.compile(load(case)))
  assert(compiles(case, stock))

  local orders = orders_from(stock)
  for index = (number - 1) % EVERY + 1, #orders, EVERY do
    local good, why = pcall(check_order, case, orders[index])
    if not good then
      failures = failures + 1
      print(case.file .. ": " .. table.concat(orders[index], ","))
      print("  " .. why)
    end
  end
end
assert(failures == 0, failures .. " orders are neither right nor refused")
