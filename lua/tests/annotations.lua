-- The annotations and the reference describe exactly what there is.
-- RUN: weft script %s %S/../annotations/weft.lua %S/../../docs/lua.md

local check = require "check"
local weft = require "weft"

local annotations, reference = assert(io.open(arg[1])), assert(io.open(arg[2])):read "a"

local declared, class = {}, nil
for line in annotations:lines() do
  class = line:match "^%-%-%-@class ([%w.]+)" or class
  local field, method = line:match "^%-%-%-@field ([%w_]+)", line:match "^function %w+[.:]([%w_]+)"
  if field or method then
    declared[class] = declared[class] or {}
    declared[class][field or method] = field and "field" or "method"
  end
end

local actual = require("weft.native").classes()
for name, members in pairs { weft = weft, ["weft.Pipeline"] = require "weft.pipeline" } do
  actual[name] = {}
  for member in pairs(members) do
    actual[name][member] = "method"
  end
end

for name, members in pairs(actual) do
  for member, kind in pairs(members) do
    check.equal({ name, member, declared[name][member] }, { name, member, kind })
    assert(reference:find("[`.:]" .. member .. "[`( ]"), "the reference lacks " .. member)
  end
  for member in pairs(declared[name]) do
    assert(members[member], name .. " has no " .. member)
  end
end

-- Each option that is declared is read: a value of no use is refused for its type, not its name.
local unit = weft.source "define void @f() {\n  ret void\n}"
for name, use in pairs {
  ["weft.LoadOptions"] = function(options)
    weft.load("", options)
  end,
  ["weft.SourceOptions"] = function(options)
    weft.source("", options)
  end,
  ["weft.ListOptions"] = function(options)
    weft.pipeline():list(options)
  end,
  ["weft.RunOptions"] = function(options)
    weft.pipeline():run(unit, options)
  end,
  ["weft.JobOptions"] = function(options)
    unit:simulate(options)
  end,
  ["weft.SimulateOptions"] = function(options)
    unit:simulate(options)
  end,
  ["weft.DispatchOptions"] = function(options)
    unit:dispatch(options)
  end,
  ["weft.PassDeclaration"] = function(options)
    options.run = options.run or print
    weft.pass(options)
  end,
} do
  for option in pairs(declared[name]) do
    check.fails("got userdata", function()
      use { [option] = io.stdout }
    end)
  end
end
