-- A mistake in a script is a Lua error with its line, and never a crash.
---@diagnostic disable: assign-type-mismatch, missing-parameter, need-check-nil
---@diagnostic disable: param-type-mismatch, undefined-field

local check = require "check"
local weft = require "weft"

local pipeline = weft.pipeline "vulkan"
local path = check.input "search.ll"

check.fails("did you mean 'vulkan'?", function()
  weft.pipeline "vulcan"
end)
check.fails("did you mean 'structurize'?", function()
  pipeline:remove "structurise"
end)
check.fails("did you mean 'structurize'?", function()
  pipeline:append "structurise"
end)
check.fails("did you mean 'insert_after'?", function()
  pipeline:insert_afer("emit", print)
end)
check.fails("did you mean 'pipeline'?", function()
  weft.pipline "vulkan"
end)
check.fails("did you mean 'profile'?", function()
  weft.load(path, { profil = "cs_6_0" })
end)
check.fails("did you mean 'tokens'?", function()
  weft.pass { needs = "token", run = print }
end)
check.fails("did you mean 'functions'?", function()
  weft.load(path):function_s()
end)
check.fails("`emit` has no option 'fast'", function()
  weft.pass("emit", { fast = true })
end)
check.fails("call its methods with ':'", function()
  pipeline.remove "emit"
end)
check.fails("got number", function()
  pipeline:append(3)
end)
check.fails("got nil", function()
  pipeline:insert_after("emit", nil)
end)
check.fails("expected weft.Unit, got string", function()
  pipeline:run(path)
end)
check.fails("option 'verify_each': expected a boolean", function()
  pipeline:run(weft.load(path), { verify_each = 1 })
end)
check.fails("has no pass 'nothing'", function()
  pipeline:run(weft.load(path), { stop_after = "nothing" })
end)
check.fails("absent.hlsl", function()
  weft.load "absent.hlsl"
end)
check.fails("source text here, not LLVM IR", function()
  weft.load(path):functions()
end)
check.fails("changes only through its methods", function()
  weft.load(path).form = "ir"
end)
check.fails("does it contain itself?", function()
  local loop = weft.pipeline()
  loop[1] = loop
  loop:list()
end)

-- Handles outlive what they refer to.
local unit = weft.pipeline({ "parse-ir" }):run(weft.load(path))
local block = unit:find("search").blocks[1]
weft.pipeline({ weft.llvm "verify,globalopt" }):run(unit)
check.fails("stale handle", function()
  return block.name
end)

unit = weft.source "define void @f() noinline {\n  ret void\n}"
pipeline:run(unit, { stop_after = "structurize" })
local fn = unit:find "f"
pipeline:run(unit, { start_after = "structurize", stop_after = "drop-unused" })
check.fails("no longer LLVM IR", function()
  return fn.blocks
end)
local instruction = unit:spirv()()
pipeline:run(unit, { start_after = "drop-unused" })
check.fails("a pass has run since", function()
  return instruction.opcode
end)

-- A part keeps its unit alive, and a finalizer cannot bring a dead handle back.
block = weft.pipeline({ "parse-ir" }):run(weft.load(path)):find("search").blocks[1]
collectgarbage()
check.equal(block.name, "entry")
local revived
do
  local holder = setmetatable({}, {
    __gc = function(self)
      revived = self.unit
    end,
  })
  holder.unit = weft.load(path)
end
collectgarbage()
check.fails("expected weft.Unit, got userdata", function()
  pipeline:run(revived)
end)

-- A pass that runs itself ends with Lua's own limit, and one cannot yield across the runner.
local endless = weft.pipeline()
endless:append(function(inner)
  endless:run(inner)
end)
check.equal(pcall(endless.run, endless, weft.load(path)), false)
check.fails(
  "yield",
  coroutine.wrap(function()
    weft
      .pipeline({
        function()
          coroutine.yield()
        end,
      })
      :run(weft.load(path))
  end)
)

-- What could corrupt the process is not there.
check.equal(load(string.dump(function() end)), nil)
check.equal(debug.setmetatable or package.loadlib, nil)

-- Every member of every class survives arguments of every type.
unit = weft.pipeline({ "parse-ir" }):run(weft.load(path))
block = unit:find("search").blocks[2]
local binary = weft.compile(weft.source "define i32 @f() noinline {\n  ret i32 1\n}")
local objects = {
  ["weft.Unit"] = unit,
  ["weft.Options"] = unit.options,
  ["weft.Function"] = block.parent,
  ["weft.Block"] = block,
  ["weft.Instruction"] = block.instructions[3],
  ["weft.Value"] = block.parent.parameters[1],
  ["weft.SpirvInstruction"] = binary:spirv "OpReturnValue"(),
  ["weft.Result"] = binary:simulate { entry = "f" },
}
local values = { false, -1, 1, 0.5, "", {}, { {} }, print, io.stdout, binary }
for _, object in pairs(objects) do
  table.insert(values, object)
end
for class, members in pairs(require("weft.native").classes()) do
  for name in pairs(members) do
    local found, method = pcall(function()
      return objects[class][name]
    end)
    for _, first in ipairs(found and type(method) == "function" and name ~= "save" and values or {}) do
      pcall(method, first)
      for _, second in ipairs(values) do
        pcall(method, objects[class], first, second)
      end
    end
  end
end
