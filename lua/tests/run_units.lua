-- A unit runs in the simulator at any stage, and on a device.

local check = require "check"
local weft = require "weft"

local OPTIONS = { profile = "cs_6_0" }
local JOB = { inputs = { In = { 1, 2, 3, 4 }, Scale = 10 } }

local stages = 0
---@param unit weft.Unit
local function try(unit)
  unit:simulate(JOB):expect("Out", { 10, 20, 30, 40 })
  stages = stages + 1
end

local unit = weft.load(check.input "scale.hlsl", OPTIONS)
try(unit)
local pipeline = weft.pipeline "vulkan"
for _, pass in ipairs { "parse-hlsl", "inline", "structurize", "select-instructions", "emit" } do
  pipeline:insert_after(pass, try)
end
pipeline:run(unit)
check.equal(stages, 6)
check.equal(unit:bytes() == weft.compile(check.input "scale.hlsl", OPTIONS):bytes(), true)

check.equal({ table.unpack(unit:dispatch(JOB):get "Out", 1, 4) }, "10 20 30 40")
check.fails("Out", function()
  unit:simulate(JOB):expect("Out", { 10, 21 })
end)
check.contains(unit:simulate({ wave = 4, trace = true }).trace, "xxxx")

-- Undefined behaviour is an error unless it is asked for.
unit = weft.load(check.input "scale.hlsl", OPTIONS)
check.fails("scale.hlsl:7", function()
  unit:simulate { inputs = { In = 1 } }
end)
local findings = unit:simulate({ inputs = { In = 1 }, allow_findings = true }).findings
check.equal(findings[1].location.line, 7)

-- So is a data race.
unit = weft.load(check.input "race.hlsl", OPTIONS)
check.fails("data race", function()
  unit:simulate { races = true }
end)
check.contains(unit:simulate({ races = false }).printed, "thread 1: wrote 2")
