-- Pipelines are values.

local check = require "check"
local weft = require "weft"

local IR = { language = "ir" }

---@param options weft.Options
local function optimizing(options)
  return options.optimization_level > 0
end

local function sample()
  return weft.pipeline {
    "parse-ir",
    "simplify",
    weft.when(optimizing, weft.fixpoint { "simplify", "remove-dead-code" }, "inline"),
    { "branch-cleanup", "structurize" },
  }
end

check.equal(
  sample():list(),
  "parse-ir simplify simplify:2 remove-dead-code branch-cleanup structurize"
)
check.equal(
  sample():list { optimization_level = 0 },
  "parse-ir simplify inline branch-cleanup structurize"
)
check.equal(
  sample():remove("simplify"):list(),
  "parse-ir remove-dead-code branch-cleanup structurize"
)
check.equal(
  sample():remove("simplify:2"):slice(nil, "remove-dead-code"):list(),
  "parse-ir simplify remove-dead-code"
)
check.equal(
  sample():slice("simplify:2", "branch-cleanup"):list(),
  "simplify remove-dead-code branch-cleanup"
)
check.equal(
  sample():slice("structurize"):insert_before("structurize", "emit", print):list(),
  "emit lua structurize"
)
check.equal(
  sample():slice("branch-cleanup"):replace("branch-cleanup", { "inline" }):append("emit"):list(),
  "inline structurize emit"
)
check.equal(sample():insert_after("simplify:2", "emit"):list()[4], "emit")
check.equal(sample():has "simplify:2", true)
check.equal(sample():has "simplify:3", false)

-- Occurrences count as they run: the first `inline` is one or the other, by the options.
local O0 = { optimization_level = 0 }
local function doubled()
  return weft.pipeline { weft.when(optimizing, { "inline", "simplify" }), "inline", "structurize" }
end
check.equal(
  doubled():insert_after("inline", "emit"):list(),
  "inline emit simplify inline:2 structurize"
)
check.equal(doubled():insert_after("inline", "emit"):list(O0), "inline emit structurize")
check.equal(doubled():remove("inline:2"):list(), "inline simplify structurize")
check.equal(doubled():remove("inline:2"):list(O0), "inline structurize")
check.equal(doubled():slice(nil, "inline"):list(), "inline")
check.equal(doubled():slice(nil, "inline"):list(O0), "inline")

-- A copy shares nothing, and nor does a pipeline that was nested in another.
local original = sample()
original:copy():remove "remove-dead-code"
weft.pipeline({ original }):remove "structurize"
weft.pipeline():append(original):remove "branch-cleanup"
check.equal(original:list(), sample():list())
weft.pipeline("vulkan"):remove "emit"
check.equal(weft.pipeline("vulkan"):has "emit", true)

-- It is an ordinary list.
table.insert(original, "select-instructions")
check.equal(#original, 5)
check.equal(original:list()[7], "select-instructions")

-- The order is checked without a unit.
for _, name in ipairs { "vulkan", "dxil" } do
  assert(weft.pipeline(name):check())
end
assert(weft.pipeline("opencl"):check(IR))
local right, message = weft.pipeline("vulkan"):remove("structurize"):check()
check.equal(right, false)
check.contains(message, "`select-instructions` needs structured control flow: run `structurize`")
local spoiler = weft.pass { name = "spoil", invalidates = "structured", run = print }
right, message = weft.pipeline("vulkan"):insert_after("structurize", spoiler):check()
check.contains(message, "run `structurize` after `spoil`")
right, message = weft.pipeline({ "parse-ir", "emit" }):check()
check.contains(
  message,
  "`emit` takes SPIR-V instructions, not LLVM IR: run `select-instructions` first"
)
local needy = weft.pass { needs = "structured", run = print }
right, message =
  weft.pipeline({ "branch-cleanup", "structurize", weft.fixpoint { needy, spoiler } }):check()
check.contains(message, "`lua` needs structured control flow")

-- A loop ends when a round changes nothing, or at its limit.
---@param unit weft.Unit
local function count_down(unit)
  for instruction in unit:instructions() do
    if instruction.name == "again" and instruction.operands[2].value > 5 then
      instruction:set_operand(2, instruction.operands[2].value - 1)
    end
  end
end
for rounds, expected in pairs { [16] = "true true true false", [2] = "true true" } do
  local unit = weft.load(check.input "search.ll")
  weft.pipeline({ "parse-ir", weft.fixpoint(count_down, rounds) }):run(unit)
  local changes = {}
  for index, timing in ipairs(unit:timings()) do
    if index > 1 then table.insert(changes, timing.changed) end
  end
  check.equal(changes, expected)
end

-- A condition sees the target.
local seen
local unit = weft.load(check.input "search.ll", { target = "spirv64", defines = "A=1" })
weft
  .pipeline({ weft.when(function(options)
    seen = options
  end, {}) })
  :run(unit)
check.equal(
  { seen.target, seen.triple, seen.language, seen.defines[1] },
  "opencl spirv64-unknown-unknown ir A=1"
)
