-- Finds where NaNs are born: in arithmetic that gives one though no operand is one. A new buffer,
-- NanLog, gets how often that happened, and the line where it did first.
--
--   weft sim -T ps_6_0 --pipeline=nan_catcher.lua sky.hlsl --set NanLog=0,0

local weft = require "weft"

local ARITHMETIC = { fadd = true, fsub = true, fmul = true, fdiv = true, frem = true }

---@param unit weft.Unit
---@param value weft.AnyValue
---@return boolean
local function has_floats(unit, value)
  return unit:type_info(unit:type_info(value.type).scalar).kind == "float"
end

-- Whether any float among the values has a NaN in it, asked before `at`.
---@param unit weft.Unit
---@param at weft.Instruction
---@param values weft.AnyValue[]
---@return weft.AnyValue
local function any_nan(unit, at, values)
  ---@type weft.AnyValue
  local found = unit:constant("i1", false)
  for _, value in ipairs(values) do
    if has_floats(unit, value) then
      local each = at:insert_before { "hlsl.isnan", value, type = "i1" }
      found = at:insert_before("or i1 $1, $2", found, at:insert_before { "hlsl.any", each })
    end
  end
  return found
end

---@param unit weft.Unit
---@param it weft.Instruction
---@param log weft.Value
local function watch(unit, it, log)
  local after = assert(it.next)
  local given, made = any_nan(unit, after, it.operands), any_nan(unit, after, { it })
  local born = after:branch_before(after:insert_before("icmp ugt i1 $1, $2", made, given))

  local words = born:append { "hlsl.buffer", born:append { "hlsl.handle", log, 0 } }
  local word = "getelementptr [0 x i32], ptr $1, i32 0, i32 $2"
  born:append { "hlsl.atomic_add", born:append(word, words, 0), 1 }
  born:append { "hlsl.atomic_compare", born:append(word, words, 1), 0, it.location.line }
end

---@param unit weft.Unit
local function catch_nans(unit)
  local log = unit:add_hlsl("RWStructuredBuffer<uint> NanLog;").NanLog
  for it in unit:instructions() do
    local computes = ARITHMETIC[it.opcode] or it.operation and it.attributes.speculatable
    if computes and has_floats(unit, it) and it.location then watch(unit, it, log) end
  end
end

-- Before `bind-resources`, which gives the log a binding after the shader's own.
local pass = weft.pass { name = "nan-catcher", takes = "ir", run = catch_nans }
return weft.pipeline("vulkan"):insert_after("entry-points", pass)
