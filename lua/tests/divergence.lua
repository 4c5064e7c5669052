-- `block.divergent` is true wherever lanes may be missing, after every pass. Each shader has a `ddx`
-- where they may, and a `ddy` where they cannot.

local check = require "check"
local weft = require "weft"

local SHADERS = {
  waterfall = [[
    float c = ddy(u);
    while (true) {
      if (id == WaveReadLaneFirst(id)) { c += ddx(u); break; }
    }
    return c + ddy(c);]],
  ["a branch after a waterfall's test"] = [[
    float c = 0;
    while (true) {
      if (id == WaveReadLaneFirst(id)) { if (Mode) c = ddx(u); break; }
    }
    return ddy(c);]],
  ["a callee"] = "if (id > 1) return Slope(u); return 0;",
  ["a static that a callee sets"] = "Keep(id); return Kept > 1 ? Slope(u) : 0;",
  ["an out parameter"] = "uint n; Copy(id, n); if (n > 1) u = ddx(u); return ddy(u);",
  ["a discard"] = "u += ddy(u); if (Mode) { if (id > 1) discard; u = ddx(u); } return u;",
  ["a discard in a callee"] = "Cut(id); return ddx(u);",
  ["a uniform loop"] = "for (uint i = 0; i < Mode; ++i) u += ddy(u); if (u > 0) u = ddx(u); return u;",
  ["a loop that lanes leave"] = "for (uint i = 0; i < id; ++i) u += ddx(u); return ddy(u);",
}

local PRELUDE = [[
cbuffer Frame { uint Mode; }
static uint Kept;
float Slope(float u) { return ddx(u); }
void Keep(uint id) { Kept = id; }
void Copy(uint id, out uint n) { n = id; }
void Cut(uint id) { if (id > 1) discard; }
float main(nointerpolation uint id : ID, float u : U) : SV_Target {
]]

for name, body in pairs(SHADERS) do
  local stock, pipeline, asked = weft.pipeline "vulkan", weft.pipeline(), 0
  for _, pass in ipairs(stock:slice(nil, "structurize"):list { profile = "ps_6_5" }) do
    pipeline:append(pass:match "^[^:]+", function(unit)
      for it in unit:instructions() do
        local axis = it.traits.derivative and it.operation:lower():match "d([xy])$"
        -- Until `structurize`, the end of a region may then be in the middle of a block.
        if axis == "x" or axis and pass ~= "branch-cleanup" then
          check.equal({ name, pass, axis, it.block.divergent }, { name, pass, axis, axis == "x" })
          asked = asked + 1
        end
      end
    end)
  end
  pipeline:run(
    weft.source(PRELUDE .. body .. "}", { profile = "ps_6_5", target_env = "vulkan1.2" })
  )
  assert(asked >= 10, name)
end
