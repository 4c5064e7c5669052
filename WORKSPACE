workspace(name = "weft")

load("//tools/third_party:repositories.bzl", "weft_repositories")

weft_repositories()
