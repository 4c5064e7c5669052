-- `weft script` without a file: reads a statement or an expression, runs it, and shows its values.

local SHOWN_DEPTH = 2

---@param value any
---@param depth integer
---@return string
local function show(value, depth)
  local meta = getmetatable(value)
  if type(value) == "string" and depth > 0 then return ("%q"):format(value) end
  if type(value) ~= "table" or type(meta) == "table" and meta.__tostring then
    return tostring(value)
  end
  if depth == SHOWN_DEPTH then return "{...}" end
  local items, fields = {}, {}
  for _, item in ipairs(value) do
    table.insert(items, show(item, depth + 1))
  end
  for key, item in pairs(value) do
    if math.type(key) ~= "integer" or key < 1 or key > #items then
      table.insert(fields, tostring(key) .. " = " .. show(item, depth + 1))
    end
  end
  table.sort(fields)
  return "{ " .. table.concat(table.move(fields, 1, #fields, #items + 1, items), ", ") .. " }"
end

---@param chunk function
local function run(chunk)
  local results = table.pack(chunk())
  for index = 1, results.n do
    results[index] = show(results[index], 0)
  end
  if results.n > 0 then print(table.unpack(results, 1, results.n)) end
end

---@param interactive boolean
return function(interactive)
  _G.weft = require "weft"
  if interactive then print "`weft` is loaded; try weft.pipeline 'vulkan'. Ctrl-D leaves." end
  local pending, failed = "", false
  while true do
    if interactive then io.stdout:write(pending == "" and "> " or ">> "):flush() end
    local line = io.read "L"
    if not line and pending == "" then break end
    pending = pending .. (line or "")
    local chunk, message = load("return " .. pending, "=input")
    if not chunk then
      chunk, message = load(pending, "=input")
    end
    if chunk or not line or not tostring(message):find "<eof>$" then
      local done = false
      if chunk then
        done, message = pcall(run, chunk)
      end
      if not done then io.stderr:write("error: ", tostring(message), "\n") end
      pending, failed = "", failed or not done
    end
  end
  -- Piped input is a script, whose caller must hear of an error.
  if failed and not interactive then os.exit(1) end
end
