-- Scripts see functions, blocks, instructions and the analyses of control flow.

local check = require "check"
local weft = require "weft"

local unit = weft.pipeline({ "parse-ir" }):run(weft.load(check.input "search.ll"))
check.equal(unit.form, "ir")
check.contains(table.concat(unit:properties(), " "), "tokens dispatched reducible typed-memory")
check.equal(unit:globals()().name, "limit")

local search = unit:functions()()
assert(search == unit:find "search" and unit:find "absent" == nil)
check.equal(search.blocks, "entry header found latch exit")
check.equal(search.parameters, "n")
local entry, header, found, latch, exit = table.unpack(search.blocks)

check.equal(header.successors, "found latch")
check.equal(header.predecessors, "entry latch")
assert(exit.dominator == header and entry.dominator == nil)
assert(header:dominates(latch) and not found:dominates(exit))
check.equal(({ [latch] = "a key" })[header.successors[2]], "a key")

-- The block that leaves with the loop's token is in its region, but not in the natural loop.
check.equal(#search:loops(), 1)
check.equal(search:loops()[1].blocks, "header latch")
local regions = search:regions()
check.equal({ regions[1].depth, regions[2].depth, regions[2].token }, "0 1 loop")
check.equal(#regions[2].blocks, 3)

local i, _, square = table.unpack(header.instructions)
check.equal({ square.kind, square.opcode, square.type }, "instruction mul i32")
check.equal(tostring(square), "%square = mul i32 %i, %i")
check.equal(square.operands, "i i")
check.equal(i.users, "square next result")
check.equal(latch.instructions[1].operands[2].value, 1)
local probe = found.instructions[1]
check.equal({ probe.callee, probe.convergent, probe.token, probe.block }, "probe true loop found")
check.equal(probe.token.operation, "llvm.experimental.convergence.loop")

-- A clone goes its own way.
local copy = unit:clone()
check.equal(unit:diff(copy), nil)
weft.pipeline({ "branch-cleanup", "structurize" }):run(copy)
check.contains(unit:diff(copy), "+  call void (...) @llvm.spv.loop.merge")
check.equal(header.merge, nil)
local structured = copy:find("search"):loops()[1].header
assert(structured.merge and structured:dominates(structured.continue_target))
check.contains(copy:dot(), "label=continue")

-- From HLSL, there are declarations and locations.
unit = weft.load(check.input "scale.hlsl", { profile = "cs_6_0" })
weft.pipeline({ "parse-hlsl" }):run(unit)
local declared = {}
for global in unit:globals() do
  if global.declaration then declared[global.declaration.name] = global.declaration end
end
check.equal(declared.In.type, "StructuredBuffer<uint>")
check.equal(declared.In.location.line, 2)
for instruction in unit:instructions() do
  if instruction.opcode == "urem" then declared.remainder = instruction.location end
end
check.equal(declared.remainder.line, 8)
