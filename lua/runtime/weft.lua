-- The module `weft`; annotations/weft.lua describes it. Every compilation loads this file, so it
-- holds only what a stock pipeline needs, and the methods of pipelines are loaded on first use.

local native = require "weft.native"

local weft = { load = native.load, source = native.source, passes = native.passes }
weft.operations = native.operations

local Pipeline = {
  __index = function(_, key)
    if type(key) == "string" then return require("weft.pipeline")[key] end
  end,
  __tostring = function(self)
    return self:text()
  end,
}

local STOCK = { "vulkan", "opencl", "dxil" }

---@generic T
---@param entry T
---@return T
local function validated(entry)
  native.validate(entry)
  return entry
end

---@param source? string|weft.Entry[]
---@return weft.Pipeline
function weft.pipeline(source)
  if type(source) == "string" then
    for _, name in ipairs(STOCK) do
      if name == source then return require("weft." .. name):copy() end
    end
    native.fail("there is no stock pipeline '" .. source .. "'" .. native.suggest(source, STOCK))
  end
  source = source or {}
  if type(source) ~= "table" or source[1] == nil and next(source) then source = { source } end
  return setmetatable(validated(table.move(source, 1, #source, 1, {})), Pipeline)
end

---@param name string|weft.PassDeclaration
---@param options? table<string, boolean|integer|string>
---@return weft.Entry
function weft.pass(name, options)
  if type(name) ~= "table" then return validated { name = name or false, options = options } end
  if not name.run then native.fail "a pass needs a function 'run'" end
  return validated(name)
end

---@param passes string
---@return weft.Entry
function weft.llvm(passes)
  return validated("llvm(" .. tostring(passes) .. ")")
end

---@param body weft.Entry
---@param rounds? integer
---@return weft.Entry
function weft.fixpoint(body, rounds)
  return validated { body = { body }, rounds = rounds }
end

---@param condition fun(options: weft.Options): any
---@param yes weft.Entry
---@param no? weft.Entry
---@return weft.Entry
function weft.when(condition, yes, no)
  return validated { condition = condition or false, yes = { yes }, no = { no } }
end

---@param unit string|weft.Unit
---@param options? weft.LoadOptions
---@return weft.Unit
function weft.compile(unit, options)
  if type(unit) == "string" then unit = weft.load(unit, options) end
  return (require("weft." .. unit.options.target):run(unit))
end

return setmetatable(weft, {
  __index = function(_, key)
    require "weft.missing"("weft", weft, key)
  end,
})
