-- usage: lua compile.lua MODULE SOURCE CHUNK
--
-- Compiles a built-in Lua module, which spares every run of weft from parsing it. Unlike luac, this
-- names the chunk as `require` does.

local module, source, chunk = ...
local text = assert(io.open(source)):read "a"
local compiled = assert(load(text, "=" .. module, "t"))
assert(assert(io.open(chunk, "wb")):write(string.dump(compiled))):close()
