-- Assertions for the tests in this folder.

local check = {}

---@param value any
---@return string
local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for index, item in ipairs(value) do
    local is_handle = type(item) == "userdata"
    items[index] = is_handle and (item --[[@as weft.Value]]).name or tostring(item)
  end
  return table.concat(items, " ")
end

-- A list equals the text of its items, or of their names, between spaces.
---@param actual any
---@param expected any
function check.equal(actual, expected)
  if show(actual) ~= show(expected) then
    error("expected " .. show(expected) .. ", got " .. show(actual), 2)
  end
end

---@param text string?
---@param part string
function check.contains(text, part)
  if not (text or ""):find(part, 1, true) then error(("no '%s' in:\n%s"):format(part, text), 2) end
end

-- The error must also say a line of a script.
---@param part string
---@param action function
function check.fails(part, action)
  local done, message = pcall(action)
  if done then error("expected an error with '" .. part .. "'", 2) end
  if not (message:find(part, 1, true) and message:find "%.lua:%d+:") then
    error(("expected '%s' and a line in: %s"):format(part, message), 2)
  end
end

---@param name string
---@return string
function check.input(name)
  return (arg[0]:gsub("[^/]*$", "Inputs/" .. name))
end

return check
