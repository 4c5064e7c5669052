-- A Lua pass replaces, inserts and erases instructions.

local check = require "check"
local weft = require "weft"

local SOURCE = [[
%pair = type { i32, i32 }

define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define i32 @f(i32 %a) noinline {
entry:
  %product = mul i32 %a, 3
  %unused = add i32 %a, 1
  %small = icmp ult i32 %a, 10
  br i1 %small, label %low, label %high
low:
  ret i32 %product
high:
  ret i32 0
}
]]

-- What f(argument) gives after the edit, which gets the instructions and blocks by name.
---@param argument integer
---@param edit fun(named: table<string, any>): any
---@return number|boolean
local function result_of(argument, edit)
  local unit = weft.source(SOURCE)
  local pipeline = weft.pipeline("vulkan"):insert_after("parse-ir", function()
    ---@type table<string, any>
    local named = { a = unit:find("f").parameters[1] }
    for instruction in unit:find("f"):instructions() do
      named[instruction.name], named[instruction.block.name] = instruction, instruction.block
    end
    edit(named)
  end)
  pipeline:run(unit, { verify_each = true })
  return unit:simulate({ entry = "f", inputs = { arg0 = argument } }):get("return")[1]
end

check.equal(result_of(5, function() end), 15)
check.equal(
  result_of(5, function(v)
    v.product:set_operand(2, 7)
  end),
  35
)
check.equal(
  result_of(5, function(v)
    v.product:set_operand(2, v.a)
  end),
  25
)
check.equal(
  result_of(5, function(v)
    v.small:replace(false)
  end),
  0
)
check.equal(
  result_of(5, function(v)
    v.product:replace(v.product:insert_before("shl i32 $1, 4", v.a))
  end),
  80
)
check.equal(
  result_of(5, function(v)
    v.product:replace_uses(v.product:insert_after("add i32 $1, 1", v.product))
  end),
  16
)
check.equal(
  result_of(5, function(v)
    v.product:replace(v.product:insert_before("call i32 @twice(i32 $1)", v.a))
  end),
  10
)
check.equal(
  result_of(5, function(v)
    v.product:replace(v.product:insert_before("call i32 @llvm.umax.i32(i32 $1, i32 9)", v.a))
  end),
  9
)
check.equal(
  result_of(50, function(v)
    v.entry.terminator:erase()
    v.entry:append("br i1 $1, label $2, label $3", v.small, v.high, v.low)
  end),
  150
)

---@param part string
---@param edit fun(named: table<string, any>): any
local function refused(part, edit)
  check.fails(part, function()
    result_of(1, edit)
  end)
end

refused("still in use", function(v)
  v.product:erase()
end)
refused("cannot replace itself", function(v)
  v.product:replace(v.product)
end)
refused("expected a value of type i32, got i1", function(v)
  v.product:set_operand(1, v.small)
end)
refused("there is no operand 3", function(v)
  v.product:set_operand(3, 1)
end)
refused("does not fit in i32", function(v)
  v.product:set_operand(1, 0x10000000000)
end)
refused("expected instruction opcode", function(v)
  v.product:insert_before "frobnicate"
end)
refused("use of undefined value", function(v)
  v.product:insert_before("add i32 $1, $2", v.a)
end)
refused("use of undefined value '@nowhere'", function(v)
  v.product:insert_before "call void @nowhere()"
end)
refused("expected one instruction", function(v)
  v.product:insert_before "add i32 1, 1 add i32 2, 2"
end)
refused("expected one instruction", function(v)
  v.product:insert_before "unreachable } declare void @g() define void @h() {"
end)
refused("has been erased", function(v)
  v.unused:erase()
  return v.unused.opcode
end)
refused("of another unit", function(v)
  local other = weft.pipeline({ "parse-ir" }):run(weft.source(SOURCE))
  v.product:set_operand(1, other:find("f").parameters[1])
end)

-- What is only invalid is found when the pass ends, or when an analysis is asked for.
refused("`lua` left invalid IR: Instruction does not dominate all uses", function(v)
  v.product:set_operand(1, v.unused)
end)
refused("the unit's IR is invalid", function(v)
  v.entry.terminator:erase()
  return v.low.dominator
end)

-- A pass is held to what it declares.
local boast = weft.pass { name = "boast", provides = "structured", run = function() end }
local done, diagnostics = weft.pipeline({ "parse-ir", boast }):try(weft.source(SOURCE))
check.equal(done, false)
check.contains(diagnostics, "`boast` left IR without structured control flow")
