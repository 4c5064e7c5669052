-- A Lua pass reads and edits SPIR-V, before `emit` or after it.

local check = require "check"
local weft = require "weft"

local SOURCE = [[
define i32 @f(i32 %a, i32 %b) noinline {
  %difference = sub i32 %a, %b
  ret i32 %difference
}
]]

for _, place in ipairs { "declare-capabilities", "emit" } do
  -- What f(7, 2) gives after the edit.
  ---@param edit fun(subtraction: weft.SpirvInstruction, unit: weft.Unit)
  local function result_of(edit)
    local pipeline = weft.pipeline("vulkan"):insert_after(place, function(unit)
      edit(unit:spirv "OpISub"(), unit)
    end)
    local unit = pipeline:run(weft.source(SOURCE))
    return unit:simulate({ entry = "f", inputs = { arg0 = 7, arg1 = 2 } }):get("return")[1]
  end

  check.equal(
    result_of(function(it, unit)
      check.equal(
        { it.opcode, it.section, unit:definition(it.type).opcode },
        "OpISub functions OpTypeInt"
      )
      assert(unit:definition(it.result) == it)
      check.equal(unit:spirv "OpMemoryModel"().operands, "Logical GLSL450")
    end),
    5
  )
  check.equal(
    result_of(function(it)
      it:set_operand(2, it.operands[1])
    end),
    0
  )
  check.equal(
    result_of(function(it)
      it:replace { "OpIMul", it.operands[1], it.operands[2], type = it.type }
    end),
    14
  )
  check.equal(
    result_of(function(it, unit)
      local hundred = unit:definition(it.type):insert_after { "OpConstant", 100, type = it.type }
      local sum = it:insert_before { "OpIAdd", it.operands[1], hundred, type = it.type }
      it:set_operand(1, sum)
      local name = unit:spirv "OpName"():insert_before { "OpName", sum, "a longer name" }
      check.equal(name.operands[2], "a longer name")
      name:erase()
    end),
    105
  )

  for part, edit in pairs {
    ["there is no opcode 'OpAdd'"] = function(it)
      it:replace { "OpAdd" }
    end,
    ["OpIAdd needs a `type`"] = function(it)
      it:replace { "OpIAdd", 1, 1 }
    end,
    ["OpIAdd needs more operands"] = function(it)
      it:replace { "OpIAdd", 1, type = it.type }
    end,
    ["an id that the module does not have"] = function(it)
      it:set_operand(1, 0x40000000)
    end,
    ["'Sideways' is no AddressingModel"] = function(_, unit)
      unit:spirv "OpMemoryModel"():set_operand(1, "Sideways")
    end,
    ["`lua` left invalid SPIR-V"] = function(it)
      it:erase()
    end,
    ["this instruction has been erased"] = function(it)
      it:erase()
      it:erase()
    end,
  } do
    check.fails(part, function()
      result_of(edit)
    end)
  end
end

local unit = weft.compile(check.input "scale.hlsl", { profile = "cs_6_0" })
local bindings = {}
for _, resource in ipairs(unit:bindings()) do
  bindings[resource.name] = resource.binding
end
check.equal({ bindings.Frame, bindings.In, bindings.Out }, "5 6 7")
check.equal(unit:reflect().entry_points[1].name, "main")
