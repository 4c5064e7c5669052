"""C++ targets. They take the arguments of the native rules."""

def weft_library(name, **kwargs):
    native.cc_library(name = name, linkstatic = True, **kwargs)

def weft_binary(name, **kwargs):
    native.cc_binary(name = name, **kwargs)

def weft_unit_test(name, deps = [], size = "small", **kwargs):
    """A googletest program; main() is provided."""
    native.cc_test(name = name, deps = deps + ["@googletest"], size = size, **kwargs)
