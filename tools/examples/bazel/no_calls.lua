-- The stock pipeline, with a rule of the project's own: everything is inlined.
local weft = require "weft"

local pipeline = weft.pipeline "vulkan"
pipeline:insert_after("structurize", function(unit)
  local bodies = 0
  for fn in unit:functions() do
    if #fn.blocks > 0 then bodies = bodies + 1 end
  end
  assert(bodies == 1, "a function was not inlined")
end)
return pipeline
