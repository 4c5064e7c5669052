"""The macros that weft's own BUILD files are written in."""

load(":cc.bzl", _weft_binary = "weft_binary", _weft_library = "weft_library", _weft_unit_test = "weft_unit_test")
load(":embed.bzl", _weft_embed = "weft_embed")
load(":file_tests.bzl", _weft_file_tests = "weft_file_tests")
load(":passes.bzl", _weft_pass = "weft_pass")

weft_binary = _weft_binary
weft_embed = _weft_embed
weft_file_tests = _weft_file_tests
weft_library = _weft_library
weft_pass = _weft_pass
weft_unit_test = _weft_unit_test
