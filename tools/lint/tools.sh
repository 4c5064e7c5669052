# shellcheck shell=bash
# Sourced by tools/format and tools/lint/run: goes to the repository's root and puts the pinned
# formatters and linters on PATH.

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.." || exit
lint_prefix=$(tools/environments/prefix lint) || exit
build_prefix=$(tools/environments/prefix build) || exit
PATH=$lint_prefix/bin:$build_prefix/bin:$PATH

# Lists the repository's files in a language, each followed by a zero byte.
files_in() {
  local list=(git ls-files -z --cached --others --exclude-standard --deduplicate --)
  case $1 in
    bazel) "${list[@]}" '*.bazel' '*.bzl' '*.BUILD' '*WORKSPACE' ;;
    c++) "${list[@]}" '*.c' '*.cc' '*.h' ;;
    lua) "${list[@]}" '*.lua' ;;
    python) "${list[@]}" '*.py' ;;
    python-source) "${list[@]}" '*.py' ':!testdata' ':!*/tests/*' ;;
    shell) git grep -zlE --untracked '^#(!/usr/bin/env bash| shellcheck shell=)' -- ':!*.md' ;;
  esac
}

# on_files LANGUAGE COMMAND...: runs the command with the language's files as further arguments.
on_files() {
  files_in "$1" | xargs -0 --no-run-if-empty "${@:2}"
}
