-- The methods of a pipeline; annotations/weft.lua describes them, and resolve.cc its entries.

local native = require "weft.native"

local methods = {}

local BRANCHES = { "body", "yes", "no" }

-- The name of an entry that is one pass, or nil for one that holds others.
---@param entry weft.Entry
---@return string?
local function name_of(entry)
  if type(entry) == "string" then return entry:match "^%s*([^(<,%s]*)" end
  if type(entry) == "function" then return "lua" end
  return rawget(entry, "name") or rawget(entry, "run") and "lua"
end

---@class weft.Position
---@field list weft.Entry[]
---@field index integer

-- Where each pass stands, in order.
---@param list weft.Entry[]
---@param places weft.Position[]
---@return weft.Position[]
local function collect(list, places)
  for index, entry in ipairs(list) do
    if name_of(entry) then
      table.insert(places, { list = list, index = index })
    else
      collect(entry, places)
      for _, key in ipairs(BRANCHES) do
        collect(rawget(entry, key) or {}, places)
      end
    end
  end
  return places
end

---@param self weft.Pipeline
---@return weft.Position[]
local function places_of(self)
  if type(self) ~= "table" then native.fail "expected a pipeline; call its methods with ':'" end
  native.validate(self)
  return collect(self, {})
end

-- The places of "simplify" or "simplify:2", and the names that there are.
---@param self weft.Pipeline
---@param selector string
---@return weft.Position[], string[]
local function matches(self, selector)
  local places = places_of(self)
  if type(selector) ~= "string" then
    native.fail("expected a pass's name, got " .. type(selector))
  end
  local wanted, number = selector:match "^(.*):(%d+)$"
  local found, names = {}, {}
  for _, place in ipairs(places) do
    table.insert(names, name_of(place.list[place.index]))
    if names[#names] == (wanted or selector) then table.insert(found, place) end
  end
  return number and { found[tonumber(number)] } or found, names
end

---@param self weft.Pipeline
---@param selector string
---@return weft.Position[] # at least one
local function find(self, selector)
  local found, names = matches(self, selector)
  if #found == 0 then
    native.fail("the pipeline has no pass '" .. selector .. "'" .. native.suggest(selector, names))
  end
  return found
end

-- A copy that shares no list with the original, and has only the passes that `keep` accepts.
---@param list weft.Entry[]
---@param keep? fun(list: weft.Entry[], index: integer): boolean
---@return weft.Entry[]
local function copy(list, keep)
  local result = setmetatable({}, getmetatable(list))
  for index, entry in ipairs(list) do
    if not name_of(entry) then
      table.insert(result, copy(entry, keep))
    elseif not keep or keep(list, index) then
      table.insert(result, entry)
    end
  end
  for _, key in ipairs(BRANCHES) do
    result[key] = rawget(list, key) and copy(list[key], keep)
  end
  result.rounds, result.condition = rawget(list, "rounds"), rawget(list, "condition")
  return result
end

-- Like find, once the pipeline has lists of its own in place of any that it shares with another.
---@param self weft.Pipeline
---@param selector string
---@return weft.Position[]
local function find_to_edit(self, selector)
  places_of(self)
  table.move(copy(self), 1, #self, 1, self)
  return find(self, selector)
end

---@param list weft.Entry[]
---@param index integer
---@param ... weft.Entry
local function insert(list, index, ...)
  for position = 1, math.max(select("#", ...), 1) do
    native.validate((select(position, ...)))
  end
  for offset, entry in ipairs(copy { ... }) do
    table.insert(list, index + offset - 1, entry)
  end
end

---@return weft.Pipeline
function methods:copy()
  places_of(self)
  return copy(self)
end

---@param selector string
---@return boolean
function methods:has(selector)
  return #matches(self, selector) > 0
end

---@param ... weft.Entry
---@return weft.Pipeline
function methods:append(...)
  places_of(self)
  insert(self, #self + 1, ...)
  return self
end

---@param selector string
---@param ... weft.Entry
---@return weft.Pipeline
function methods:insert_before(selector, ...)
  local place = find_to_edit(self, selector)[1]
  insert(place.list, place.index, ...)
  return self
end

---@param selector string
---@param ... weft.Entry
---@return weft.Pipeline
function methods:insert_after(selector, ...)
  local place = find_to_edit(self, selector)[1]
  insert(place.list, place.index + 1, ...)
  return self
end

---@param selector string
---@param ... weft.Entry
---@return weft.Pipeline
function methods:replace(selector, ...)
  local found = find_to_edit(self, selector)
  for position = #found, 1, -1 do
    local place = found[position]
    insert(place.list, place.index + 1, ...)
    table.remove(place.list, place.index)
  end
  return self
end

---@param selector string
---@return weft.Pipeline
function methods:remove(selector)
  local found = find_to_edit(self, selector)
  for position = #found, 1, -1 do
    table.remove(found[position].list, found[position].index)
  end
  return self
end

---@param first? string
---@param last? string
---@return weft.Pipeline
function methods:slice(first, last)
  places_of(self)
  local from, to = first and find(self, first)[1], last and find(self, last)[1]
  local started, ended = not from, false
  return copy(self, function(list, index)
    started = started or from.list == list and from.index == index
    local kept = started and not ended
    if to and to.list == list and to.index == index then
      if not started then native.fail("'" .. last .. "' comes before '" .. first .. "'") end
      ended = true
    end
    return kept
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
