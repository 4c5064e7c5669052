-- A Lua pass adds operations, blocks, functions, globals and resources.
---@diagnostic disable: param-type-mismatch

local check = require "check"
local weft = require "weft"

local SOURCE = [[
RWStructuredBuffer<float> Data;
Texture2D Idle;
[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Data[lane] = Data[lane] + 7;
}
]]

-- Data after a run on 2, 9, 18 and 29. The edit gets the shader's one addition.
---@param after string
---@param edit fun(sum: weft.Instruction, unit: weft.Unit): any
---@return (number|boolean)[], weft.Unit
local function run(after, edit)
  local unit = weft.source(SOURCE, { profile = "cs_6_0", target_env = "vulkan1.1" })
  local pipeline = weft.pipeline("vulkan"):insert_after(after, function()
    for it in unit:instructions() do
      if it.opcode == "fadd" then return edit(it, unit) end
    end
  end)
  pipeline:run(unit, { verify_each = true })
  return unit:simulate({ wave = 4, inputs = { Data = { 2, 9, 18, 29 } } }):get "Data", unit
end

-- An operation is the same in a table and in text, before the unit is lowered and after.
for _, after in ipairs { "parse-hlsl", "entry-points", "dispatch-intrinsics", "inline", "simplify" } do
  for _, root in ipairs {
    "call float @hlsl.sqrt(float $1)",
    "call float (...) @hlsl.sqrt.f32(float $1)",
    "call float (...) @spirv.GLSL.Sqrt.f32(float $1)",
    "call float @llvm.sqrt.f32(float $1)",
  } do
    local data = run(after, function(sum)
      sum:replace_uses(sum:insert_after(root, sum))
    end)
    check.equal(data, "3 4 5 6")
  end
  local data = run(after, function(sum)
    sum:replace_uses(sum:insert_after { "hlsl.fclamp", sum, 10, 30 })
  end)
  check.equal(data, "10 16 25 30")
  data = run(after, function(sum)
    sum:replace_uses(sum:insert_after { "spirv.OpFMod", sum, 10.0, type = "float" })
  end)
  check.equal(data, "9 6 5 6")

  -- Only the lanes that take a new branch are in its wave operation.
  data = run(after, function(sum)
    local rest = sum.users[1]
    local yes, no = rest:branch_before(rest:insert_before("fcmp ogt float $1, $2", sum, 20.0))
    local total = yes:append { "hlsl.wave_fsum", sum }
    assert(total.token.operation == "llvm.experimental.convergence.entry" and yes.divergent)
    local phi = rest.block:append "phi float"
    rest:set_operand(1, phi)
    phi:set_incoming(yes, total)
    phi:set_incoming(no, 1)
    phi:set_incoming(no, -1)
  end)
  check.equal(data, "-1 -1 61 61")
end

-- A loop halves the sum until it is under 10, and counts the lanes of each iteration.
local data = run("promote-variables", function(sum)
  local store, head = sum.users[1], sum.block
  local rest, loop = store:split(), head.parent:add_block "halve"
  head.terminator:set_operand(1, loop)
  local value = loop:append("phi float [$1, $2]", sum, head)
  local half = loop:append("fmul float $1, 0.5", value)
  local lanes = loop:append { "hlsl.wave_fsum", 100.0 }
  loop:append(
    "br i1 $1, label $2, label $3",
    loop:append("fcmp oge float $1, 10.0", half),
    loop,
    rest
  )
  check.equal(loop.successors, { "halve", rest })
  value:set_incoming(loop, half)
  store:set_operand(1, store:insert_before("fadd float $1, $2", half, lanes))
end)
check.equal(data, "404.5 408 206.25 209")

data = run("entry-points", function(sum, unit)
  local added = unit:add_ir [[
    @weights = internal constant [2 x float] [float 2.0, float 3.0]
    define internal float @weigh(float %x, i32 %which) {
      %at = getelementptr [2 x float], ptr @weights, i32 0, i32 %which
      %weight = load float, ptr %at
      %most = call float @hlsl.wave_fmax(float %x)
      %result = fmul float %most, %weight
      ret float %result
    }
  ]]
  check.equal(added.weights.initializer.elements[2].value, 3.0)
  sum:replace_uses(sum:insert_after { added.weigh, sum, 1 })
end)
check.equal(data, "108 108 108 108")

local _, logged = run("parse-hlsl", function(sum, unit)
  local added = unit:add_hlsl [[
    struct Entry { float2 range; uint count; };
    RWStructuredBuffer<Entry> Log;
    export void Note(float x) {
      InterlockedAdd(Log[0].count, 1);
      Log[0].range = float2(WaveActiveMin(x), WaveActiveMax(x));
    }
  ]]
  added.Log:add_attribute("vk::binding", 5, 2)
  sum:insert_after { added.Note, sum }
end)
local log = logged:bindings()[2]
check.equal({ log.name, log.set, log.binding }, "Log 2 5")
logged:simulate({ wave = 4, inputs = { Data = { 1, 2, 3, 4 } } }):expect("Log", { 8, 11, 4 })

-- An operation is lowered though the IR was broken when it came, and after another Lua pass.
data = run("simplify", function(sum)
  sum.block.terminator:erase()
  sum:replace_uses(sum:insert_after { "hlsl.sqrt", sum })
  sum.block:append "ret void"
end)
check.equal(data, "3 4 5 6")
---@param unit weft.Unit
local function root_sums(unit)
  for it in unit:instructions() do
    if it.opcode == "fadd" then it:replace_uses(it:insert_after { "hlsl.sqrt", it }) end
  end
end
local twice = weft.source(SOURCE, { profile = "cs_6_0" })
weft.pipeline("vulkan"):insert_after("simplify", root_sums, root_sums):run(twice)
twice:simulate({ inputs = { Data = { 9, 74, -6, -7 } } }):expect("Data", { 2, 3, 1, 0 })

-- Edits between two runs are finished too.
local paused = weft.source(SOURCE, { profile = "cs_6_0" })
weft.pipeline("vulkan"):run(paused, { stop_after = "simplify" })
root_sums(paused)
paused:simulate({ inputs = { Data = { 2, 9, 18, 29 } } }):expect("Data", { 3, 4, 5, 6 })
weft.pipeline("vulkan"):run(paused, { start_after = "simplify" })

-- Text can name the unit's own types.
run("inline", function(sum, unit)
  local handle = sum:insert_before { "hlsl.handle", unit:find "Data", 0 }
  check.equal(sum:insert_before("freeze " .. handle.type .. " $1", handle).type, handle.type)
  check.equal(unit:type_info(handle.type).kind, "handle")
end)

---@param part string
---@param edit fun(sum: weft.Instruction, unit: weft.Unit): any
---@param after? string
local function refused(part, edit, after)
  check.fails(part, function()
    run(after or "entry-points", edit)
  end)
end

for part, what in pairs {
  ["did you mean 'hlsl.sqrt'?"] = { "hlsl.sqr", 1.0 },
  ["there is no operation 'spirv.OpLabel'"] = "call void @spirv.OpLabel()",
  ["'hlsl.sqrt' cannot make i32 of (i32)"] = { "hlsl.sqrt", 1 },
  ["'hlsl.fmax' cannot make float of (float)"] = "call float @hlsl.fmax(float 1.0)",
  ["needs the `type` of its result"] = { "hlsl.length", 1.0 },
  ["'flaot' is not a type"] = { "hlsl.length", 1.0, type = "flaot" },
  ["operand 2: expected a value"] = { "hlsl.fmax", 1.0, "one" },
  ["can only be called"] = "store ptr @hlsl.sqrt, ptr null",
  ["debug information cannot be added"] = "fneg float 1.0, !dbg !{}",
} do
  refused(part, function(sum)
    sum:insert_before(what)
  end)
end
for part, text in pairs {
  ["line 2: "] = "define void @g() {\n  frobnicate\n}",
  ["already has @Data"] = "@Data = global i32 0",
  ["is malformed"] = "@g = external global i32, !weft.decl !{}",
  ["nest too deep"] = "@g = external global " .. ("[1 x "):rep(100000),
} do
  refused(part, function(_, unit)
    unit:add_ir(text)
  end)
end
for part, text in pairs {
  ["<add_hlsl>:1:"] = "export void f() { nothing(); }",
  ["already has @Data"] = "RWStructuredBuffer<uint> Data;",
  ["must start as a constant"] = "Buffer<uint> B; static uint x = B[0]; export uint f() { return x; }",
} do
  refused(part, function(_, unit)
    unit:add_hlsl(text)
  end)
end
refused("the shader does not use 'Idle'", function(sum, unit)
  sum:insert_before { "hlsl.handle", unit:find "Idle", 0 }
end)
refused("@f takes 1 operands, not 2", function(sum, unit)
  sum:insert_before { unit:add_hlsl("export void f(float x) {}").f, sum, sum }
end)
refused("did you mean 'vk::binding'?", function(_, unit)
  unit:find("Data"):add_attribute("vk::bindng", 1)
end)
refused("takes the arguments", function(_, unit)
  unit:find("Data"):add_attribute "vk::binding"
end)
refused("has 2 parts, not 3", function(_, unit)
  unit:constant("<2 x float>", { 1, 2, 3 })
end)
refused("only a phi", function(sum)
  sum:set_incoming(sum.block, 1)
end)
refused("left invalid IR", function(sum)
  sum.block.parent:add_block():append { "hlsl.wave_fsum", 1.0 }
end)

-- What comes too late for a pass that it needs is an error that names the pass.
refused("`bind-resources`", function(sum, unit)
  local late = unit:add_hlsl("RWStructuredBuffer<float> Late;").Late
  local contents = sum:insert_before { "hlsl.buffer", sum:insert_before { "hlsl.handle", late, 0 } }
  sum:insert_after("store float $1, ptr $2", sum, contents)
end, "simplify")
refused("`structurize`", function(sum)
  sum:branch_before(true)
end, "structurize")
