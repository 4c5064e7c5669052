-- Runs each permutation on a Vulkan device.
local weft = require "weft"

assert(#arg == 4, "expected four permutations")
for _, path in ipairs(arg) do
  local scale, offset = path:match "scale_(%d+)_(%d+)%.spv$"
  local expected = {}
  for id = 0, 3 do
    expected[id + 1] = id * tonumber(scale) + tonumber(offset)
  end
  weft.load(path):dispatch({ inputs = { values = { 0, 0, 0, 0 } } }):expect("values", expected)
end
