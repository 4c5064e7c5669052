-- `math` gives the nearest double, and so the same bits on every system.
---@diagnostic disable: deprecated, param-type-mismatch

local check = require "check"

assert(math.sin(1e22) == -0.8522008497671888)
assert(math.cos(5.319372648326541e+255) == -4.687165924254628e-19)
assert(math.tan(-4) == -1.1578212823495775)
assert(math.asin(0.5) == 0.5235987755982989)
assert(math.acos(-0.25) == 1.8234765819369754)
assert(math.atan(-30) == -1.5374753309166493)
assert(math.atan(1, -1) == 0.75 * math.pi)
assert(math.exp "1" == 2.718281828459045)
assert(math.log(10) == 2.302585092994046)
assert(math.log(3, 2) == 1.584962500721156)
assert(math.log(1000, 10) == 3)
assert(math.log(81, 9) == 2)

-- Those of Lua 5.3.
assert(math.pow(1.0000001, 1e9) == 2.6881038582144647e+43)
assert(math.atan2(0, -1) == math.pi)
assert(math.log10(2) == 0.3010299956639812)
assert(math.sinh(710) == 1.1169973830808555e+308)
assert(math.cosh(1) == 1.5430806348152437)
assert(math.tanh(0.5) == 0.46211715726000974)
assert(math.ldexp(math.frexp(12)) == 12)

check.fails("bad argument #1 to 'sin'", function()
  print(math.sin "one")
end)
