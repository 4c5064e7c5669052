"""Bazel rules for compiling shaders with weft. See docs/bazel.md."""

load(":embed.bzl", _weft_cc_library = "weft_cc_library")
load(":script_test.bzl", _weft_script_test = "weft_script_test")
load(":shader.bzl", _weft_shader = "weft_shader", _weft_shader_library = "weft_shader_library")

weft_cc_library = _weft_cc_library
weft_script_test = _weft_script_test
weft_shader = _weft_shader
weft_shader_library = _weft_shader_library
