-- The methods of a pipeline; annotations/weft.lua describes them, and resolve.cc its entries.

local native = require "weft.native"

local methods = {}

local BRANCHES = { "body", "yes", "no" }

-- The name of an entry that is one pass, or nil for one that holds others.
---@param entry any
---@return string?
local function name_of(entry)
  if type(entry) == "string" then return entry:match "^%s*([^(<,%s]*)" end
  if type(entry) == "function" then return "lua" end
  return rawget(entry, "name") or rawget(entry, "run") and "lua"
end

-- Whether something holds: always, never, or depending on the options.
---@alias weft.Test boolean|fun(options: weft.Options): any

---@class weft.Position
---@field name string
---@field order integer among all the passes
---@field runs weft.Test

---@param outer weft.Test
---@param condition fun(options: weft.Options): any
---@param wanted boolean
---@return weft.Test
local function narrowed(outer, condition, wanted)
  return function(options)
    return (outer == true or outer(options)) and not condition(options) ~= wanted
  end
end

-- Where each pass stands, in order.
---@param list table
---@param runs weft.Test
---@param places weft.Position[]
---@return weft.Position[]
local function collect(list, runs, places)
  for _, entry in ipairs(list) do
    if name_of(entry) then
      table.insert(places, { name = name_of(entry), order = #places + 1, runs = runs })
    elseif rawget(entry, "condition") then
      collect(entry.yes or {}, narrowed(runs, entry.condition, true), places)
      collect(entry.no or {}, narrowed(runs, entry.condition, false), places)
    else
      collect(rawget(entry, "body") or entry, runs, places)
    end
  end
  return places
end

---@param self weft.Pipeline
---@return weft.Position[]
local function places_of(self)
  if type(self) ~= "table" then native.fail "expected a pipeline; call its methods with ':'" end
  native.validate(self)
  return collect(self, true, {})
end

-- The places that have the name in "simplify" or "simplify:2", the number, and all the names.
---@param self weft.Pipeline
---@param selector string
---@return weft.Position[], integer?, string[]
local function matches(self, selector)
  local places = places_of(self)
  if type(selector) ~= "string" then
    native.fail("expected a pass's name, got " .. type(selector))
  end
  local wanted, digits = selector:match "^(.*):([1-9]%d*)$"
  local found, names = {}, {}
  for _, place in ipairs(places) do
    table.insert(names, place.name)
    if place.name == (wanted or selector) then table.insert(found, place) end
  end
  return found, tonumber(digits), names
end

---@param self weft.Pipeline
---@param selector string
---@return weft.Position[], integer?
local function find(self, selector)
  local found, number, names = matches(self, selector)
  if #found < (number or 1) then
    native.fail("the pipeline has no pass '" .. selector .. "'" .. native.suggest(selector, names))
  end
  return found, number
end

-- Whether the number of `places` that run before the pass at `order` is from `least` to `most`.
-- Occurrences count as they run, so with a `when` among them the answer waits for the options.
---@param places weft.Position[]
---@param order integer
---@param least number
---@param most number
---@return weft.Test
local function count_before(places, order, least, most)
  local certain, doubtful = 0, {}
  for _, place in ipairs(places) do
    if place.order >= order then break end
    if place.runs == true then
      certain = certain + 1
    else
      table.insert(doubtful, place.runs)
    end
  end
  if certain > most or certain + #doubtful < least then return false end
  if certain >= least and certain + #doubtful <= most then return true end
  return function(options)
    local count = certain
    for _, runs in ipairs(doubtful) do
      count = count + (runs(options) and 1 or 0)
    end
    return count >= least and count <= most
  end
end

---@param test weft.Test
---@param yes weft.Entry[]
---@param no weft.Entry[]
---@return weft.Entry[]
local function choose(test, yes, no)
  if type(test) == "boolean" then return test and yes or no end
  return { { condition = test, yes = yes, no = no } }
end

-- A copy that shares no list with the original. `rewrite` is called for each pass in order, and gives
-- the entries that take its place.
---@param list table
---@param rewrite? fun(entry: weft.Entry): weft.Entry[]
---@return weft.Entry[]
local function copy(list, rewrite)
  local result = setmetatable({}, getmetatable(list))
  for _, entry in ipairs(list) do
    local entries = { entry }
    if not name_of(entry) then
      entries = { copy(entry, rewrite) }
    elseif rewrite then
      entries = rewrite(entry)
    end
    table.move(entries, 1, #entries, #result + 1, result)
  end
  for _, key in ipairs(BRANCHES) do
    result[key] = rawget(list, key) and copy(list[key], rewrite)
  end
  result.rounds, result.condition = rawget(list, "rounds"), rawget(list, "condition")
  return result
end

---@param ... weft.Entry
---@return weft.Entry[]
local function checked(...)
  for position = 1, math.max(select("#", ...), 1) do
    native.validate((select(position, ...)))
  end
  return copy { ... }
end

-- Rewrites the selected passes in place. A bare name selects occurrence `default`, or else all.
---@param self weft.Pipeline
---@param selector string
---@param default integer?
---@param rewrite fun(entry: weft.Entry, test: weft.Test): weft.Entry[]
---@return weft.Pipeline
local function edit(self, selector, default, rewrite)
  local found, number = find(self, selector)
  number = number or default
  local tests, order = {}, 0
  for _, place in ipairs(found) do
    tests[place.order] = not number or count_before(found, place.order, number - 1, number - 1)
  end
  local result = copy(self, function(entry)
    order = order + 1
    return tests[order] and rewrite(entry, tests[order]) or { entry }
  end)
  return table.move(result, 1, math.max(#self, #result), 1, self)
end

---@return weft.Pipeline
function methods:copy()
  places_of(self)
  return copy(self)
end

---@param selector string
---@return boolean
function methods:has(selector)
  local found, number = matches(self, selector)
  return #found >= (number or 1)
end

---@param ... weft.Entry
---@return weft.Pipeline
function methods:append(...)
  places_of(self)
  local entries = checked(...)
  return table.move(entries, 1, #entries, #self + 1, self)
end

---@param selector string
---@param ... weft.Entry
---@return weft.Pipeline
function methods:insert_before(selector, ...)
  local entries = checked(...)
  return edit(self, selector, 1, function(entry, test)
    local result = choose(test, copy(entries), {})
    table.insert(result, entry)
    return result
  end)
end

---@param selector string
---@param ... weft.Entry
---@return weft.Pipeline
function methods:insert_after(selector, ...)
  local entries = checked(...)
  return edit(self, selector, 1, function(entry, test)
    return { entry, table.unpack(choose(test, copy(entries), {})) }
  end)
end

---@param selector string
---@param ... weft.Entry
---@return weft.Pipeline
function methods:replace(selector, ...)
  local entries = checked(...)
  return edit(self, selector, nil, function(entry, test)
    return choose(test, copy(entries), { entry })
  end)
end

---@param selector string
---@return weft.Pipeline
function methods:remove(selector)
  return edit(self, selector, nil, function(entry, test)
    return choose(test, {}, { entry })
  end)
end

---@param first? string
---@param last? string
---@return weft.Pipeline
function methods:slice(first, last)
  places_of(self)
  ---@type weft.Position[], integer?, weft.Position[], integer?
  local starts, from, ends, to = {}, 0, {}, 1
  if first then
    starts, from = find(self, first)
  end
  if last then
    ends, to = find(self, last)
  end
  local order = 0
  return copy(self, function(entry)
    order = order + 1
    local started = count_before(starts, order + 1, from or 1, math.huge)
    local unfinished = count_before(ends, order, 0, (to or 1) - 1)
    return choose(started, choose(unfinished, { entry }, {}), {})
  end)
end

---@param options? weft.ListOptions
---@return string[]
function methods:list(options)
  return native.labels(self, options)
end

---@return string
function methods:text()
  return table.concat(self:list(), "\n")
end

local USUAL_OPTIONS = {
  { language = "hlsl" },
  { language = "hlsl", optimization_level = 0 },
  { language = "ir" },
  { language = "ir", optimization_level = 0 },
}

---@param options? weft.ListOptions
---@return boolean, string?
function methods:check(options)
  for _, each in ipairs(options and { options } or USUAL_OPTIONS) do
    local complaints = native.complaints(self, each)
    if #complaints > 0 then return false, table.concat(complaints, "\n") end
  end
  return true
end

---@param unit weft.Unit
---@param options? weft.RunOptions
---@return boolean, string
function methods:try(unit, options)
  return native.run(self, unit, options)
end

---@param unit weft.Unit
---@param options? weft.RunOptions
---@return weft.Unit
function methods:run(unit, options)
  local done, diagnostics = native.run(self, unit, options)
  if not done then native.fail("the unit has errors:\n" .. diagnostics:gsub("\n$", "")) end
  native.log(diagnostics)
  return unit
end

return setmetatable(methods, {
  __index = function(_, key)
    require "weft.missing"("weft.Pipeline", methods, key)
  end,
})
