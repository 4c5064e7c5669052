-- The stock pipeline, with a miscompile between two harmless passes.
local weft = require "weft"

---@param opcode string
---@param text string
---@return fun(unit: weft.Unit)
local function rewrite(opcode, text)
  return function(unit)
    for it in unit:instructions() do
      if it.opcode == opcode then it:replace(it:insert_before(text, table.unpack(it.operands))) end
    end
  end
end

return weft.pipeline("vulkan"):insert_after(
  "legalize-resources",
  weft.pass { name = "swap-products", run = rewrite("mul", "mul i32 $2, $1") },
  weft.pass { name = "cheap-remainders", run = rewrite("urem", "and i32 $1, $2") },
  weft.pass { name = "swap-sums", run = rewrite("add", "add i32 $2, $1") }
)
