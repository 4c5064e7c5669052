workspace(name = "weft")

load("//tools/third_party:repositories.bzl", "weft_repositories")

weft_repositories()

register_toolchains("//tools/rules:from_source")
