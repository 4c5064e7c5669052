# Formatters, linters and type checkers, for tools/format and .ci/run. The ones for C++ come with
# Clang, in the main environment.
channels:
  - conda-forge
dependencies:
  - buildifier=8.5.1
  - go-shfmt=3.13.1
  - lua-language-server=3.17.1
  - mypy=2.3.0
  - ruff=0.16.9
  - selene=0.29.0
  - shellcheck=0.11.0
  - stylua=2.5.2
