local native = require "weft.native"

-- Raises the error for a key that a table lacks, with a near name if there is one.
---@param owner string
---@param members table<string, any>
---@param key any
return function(owner, members, key)
  local names = {}
  for name in pairs(members) do
    table.insert(names, name)
  end
  table.sort(names)
  key = tostring(key)
  native.fail(owner .. " has no member '" .. key .. "'" .. native.suggest(key, names))
end
