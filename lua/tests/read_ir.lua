-- Scripts read predicates, constants, types, attributes and inlined calls without parsing text.

local check = require "check"
local weft = require "weft"

local unit = weft.source [[
@table = internal constant { i8, <2 x float> } { i8 -1, <2 x float> <float 0.5, float poison> }

define i32 @f(i32 %a, <4 x float> %v, { i32, [2 x i32] } %s) noinline "team"="sky" memory(none) {
entry:
  %slot = alloca [3 x i32]
  %less = icmp slt i32 %a, -2
  %sum = add nuw i32 %a, 1
  %mix = shufflevector <4 x float> %v, <4 x float> %v, <2 x i32> <i32 3, i32 0>
  %part = extractvalue { i32, [2 x i32] } %s, 1, 0
  switch i32 %a, label %other [ i32 4, label %done ]
other:
  br i1 %less, label %done, label %other
done:
  %result = phi i32 [ %sum, %entry ], [ %part, %other ]
  ret i32 %result
}
]]
weft.pipeline({ "parse-ir" }):run(unit)
---@type table<string, any>
local v = { f = unit:find "f", table = unit:find "table" }
for it in unit:instructions() do
  v[it.name], v[it.block.name] = it, it.block
end

check.equal(
  { v.less.predicate, v.less.operands[2].value, v.less.operands[2].unsigned },
  "slt -2 4294967294"
)
assert(v.sum.flags.nuw and not v.sum.flags.nsw and v.sum.predicate == nil and v.less.next == v.sum)
check.equal(v.mix.indices, "3 0")
check.equal(v.part.indices, "1 0")
check.equal(v.slot.element_type, "[3 x i32]")
check.equal({ v.result.incoming[2].value, v.result.incoming[2].block }, "part other")
local cases = v.entry.terminator.cases
check.equal({ cases[1].value.value, cases[1].block, cases[2].block }, "4 done other")
cases = v.other.terminator.cases
check.equal({ cases[1].value.value, cases[1].block, cases[2].value.value }, "true done false")
check.equal(
  { v.f.attributes.noinline, v.f.attributes.team, v.f.attributes.memory },
  "true sky none"
)

local byte, pair = table.unpack(v.table.initializer.elements)
check.equal({ byte.unsigned, pair.elements[1].value, pair.elements[2].undefined }, "255 0.5 true")
assert(pair.value == nil and unit:constant("<2 x float>", { 0.5, pair.elements[2] }) == pair)
check.equal(unit:constant("<2 x i16>", 7).elements[2].value, 7)

local info = unit:type_info(v.table.element_type)
check.equal({ info.kind, info.count, info.members[2] }, "struct 2 <2 x float>")
info = unit:type_info "<2 x half>"
check.equal(
  { info.kind, info.count, info.bits, info.element, info.scalar },
  "vector 2 16 half half"
)

local rows = {}
for _, row in ipairs(weft.operations()) do
  rows[row.name] = row
end
check.equal({ rows["hlsl.ddx"].effect, rows["hlsl.ddx"].traits.derivative }, "convergent true")

local SHADER = [=[
struct Light { float3 color; [[vk::offset(32)]] float range; };
StructuredBuffer<Light> Lights[2];
float Fade(float x) { return sqrt(x); }
float Shade(float x) {
  return Fade(x) + 1;
}
float main(float depth : DEPTH) : SV_Target {
  return Shade(depth * Lights[1][0].range);
}
]=]
unit = weft.pipeline({ "parse-hlsl" }):run(weft.source(SHADER, { profile = "ps_6_0" }))
local lights = assert(unit:find("Lights").declaration)
local offset = lights.fields[2].attributes[1]
check.equal(
  { lights.object, lights.fields[2].name, offset.name, offset.arguments[1] },
  "StructuredBuffer range vk::offset 32"
)
check.equal(unit:find("main").parameters[1].declaration.attributes[1].arguments, "DEPTH")

-- The chain is there for a script that looks between two runs, and for a pass.
---@param inlined weft.Unit
local function look(inlined)
  local chain = {}
  for it in inlined:instructions() do
    local at = it.operation == "spirv.GLSL.Sqrt" and it.location or nil
    if at then inlined:warn("a root", at) end
    while at do
      table.insert(chain, at.function_name .. ":" .. at.line)
      at = at.inlined_at
    end
  end
  check.equal(chain, "Fade:3 Shade:5 main:8")
end
look(weft.pipeline("vulkan"):run(unit, { start_after = "parse-hlsl", stop_after = "simplify" }))
weft
  .pipeline("vulkan")
  :insert_after("structurize", look)
  :run(weft.source(SHADER, { profile = "ps_6_0" }))
