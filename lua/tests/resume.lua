-- Saving after any pass of a stock pipeline, and resuming from the text, gives the same output.
-- RUN: weft script %s %S/../../testdata

local check = require "check"
local weft = require "weft"

local KERNELS = arg[1] .. "/kernels/"
local COMPUTE = "-T cs_6_5 -fspv-target-env=vulkan1.3"

for _, case in ipairs {
  { KERNELS .. "scan.hlsl", COMPUTE },
  { KERNELS .. "sort.hlsl", COMPUTE .. " -O0" },
  { KERNELS .. "ray_march.hlsl", COMPUTE },
  { KERNELS .. "blur.hlsl", COMPUTE .. " -Zi" },
  { KERNELS .. "n_body.hlsl", COMPUTE .. " -fspv-debug=vulkan-with-source" },
  { check.input "scale.hlsl", "-T cs_6_0 -fvk-u-shift 3 all" },
  { check.input "scale.hlsl", "-T cs_6_3 --target=dxil-pc-shadermodel6.3-compute" },
  { check.input "search.ll", "--target=spirv-unknown-unknown" },
  { check.input "search.ll", "--target=spirv64-unknown-unknown" },
} do
  local path, options = case[1], { flags = case[2] }
  local unit = weft.load(path, options)
  local pipeline = weft.pipeline(unit.options.target)
  ---@param finished weft.Unit
  local function output(finished)
    return finished.form == "binary" and finished:bytes() or finished:text()
  end
  local whole = pipeline:run(unit)

  for _, pass in ipairs(pipeline:list { flags = case[2], language = unit.options.language }) do
    local saved = pipeline:run(weft.load(path, options), { stop_after = pass }):serialize()
    local resumed = pipeline:run(weft.source(saved), { start_after = pass, verify_each = true })
    if output(resumed) ~= output(whole) then
      error(("%s %s differs after %s:\n%s"):format(path, case[2], pass, whole:diff(resumed)))
    end
  end
end
