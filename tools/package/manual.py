"""The manual page and shell completion, made from `weft --help` so that they cannot drift."""

import re
import subprocess
from dataclasses import dataclass

# A name with its values, then its help: beside it, or on the next line if the name is long.
ROW = re.compile(r"^  (\S+(?: \S+)*)(?:  +|\n {20,})(\S.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    usage: str
    help: str

    @property
    def word(self) -> str:
        """What a shell should complete: `-T` of `-T PROFILE`, `--target=` of `--target=TRIPLE`."""
        return re.split(r"(?<==)|[ \[,]", self.usage)[0]


@dataclass(frozen=True)
class Help:
    version: str
    text: str
    commands: list[Row]
    command_texts: dict[str, str]


def rows(text: str) -> list[Row]:
    return [Row(*match) for match in ROW.findall(text)]


def flags(text: str) -> list[Row]:
    return [row for row in rows(text) if row.usage.startswith("-")]


def read_help(weft: str) -> Help:
    def ask(*arguments: str) -> str:
        return subprocess.check_output([weft, *arguments], encoding="utf-8")

    text = ask("--help")
    commands = rows(text.split("\nCommands:\n")[1].split("\n\n")[0])
    texts = {command.word: ask(command.word, "--help") for command in commands}
    return Help(ask("--version").split()[1], text, commands, texts)


def man_page(described: Help) -> str:
    def escaped(text: str) -> str:
        text = text.strip("\n").replace("\\", r"\e").replace("-", r"\-")
        return re.sub(r"^(?=['.])", r"\\&", text, flags=re.MULTILINE)

    def verbatim(text: str) -> list[str]:
        return [".nf", escaped(text), ".fi"]

    _, synopsis, examples, *sections, status = described.text.split("\n\n")
    lines = [f'.TH WEFT 1 "" "weft {described.version}"']
    lines += [".SH NAME", r"weft \- compile HLSL and LLVM IR to SPIR\-V"]
    lines += [".SH SYNOPSIS", *verbatim(synopsis), ".SH OPTIONS"]
    for section in sections:
        if flags(section):
            lines.append(f".SS {section.partition(':')[0]}")
        for flag in flags(section):
            lines += [".TP", f"\\fB{escaped(flag.usage)}\\fR", escaped(flag.help)]
    lines.append(".SH COMMANDS")
    for name, text in described.command_texts.items():
        lines += [f".SS weft {name}", *verbatim(text)]
    lines += [".SH EXAMPLES", *verbatim(examples.partition("\n")[2])]
    lines += [".SH EXIT STATUS", escaped(status.partition(": ")[2])]
    lines += [".SH ENVIRONMENT", ".TP", ".B NO_COLOR", "If set, diagnostics have no colour."]
    return "\n".join(lines) + "\n"


def bash_completion(described: Help) -> str:
    def words(listed: list[Row]) -> str:
        return "'" + " ".join(row.word for row in listed) + "'"

    cases = "".join(
        f"    {name}) words={words([*flags(text), Row('--help', '')])} ;;\n"
        for name, text in described.command_texts.items()
    )
    return f"""\
_weft() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words
  case ${{COMP_WORDS[1]}} in
{cases}    *) words={words(flags(described.text))} ;;
  esac
  COMPREPLY=()
  if [[ $current == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ ${{COMPREPLY[0]}} != *= ]] || compopt -o nospace 2>/dev/null
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W {words(described.commands)} -f -- "$current")
  fi
}}
complete -o default -o filenames -F _weft weft
"""


def zsh_completion(described: Help) -> str:
    def array(listed: list[Row]) -> str:
        entries = (f"{row.word}:{row.help}".replace("'", "'\\''") for row in listed)
        return "(" + " ".join(f"'{entry}'" for entry in entries) + ")"

    cases = "".join(
        f"  {name}) flags={array(flags(text))} ;;\n"
        for name, text in described.command_texts.items()
    )
    return f"""\
#compdef weft
local -a subcommands flags valued
subcommands={array(described.commands)}
case $words[2] in
{cases}  *) flags={array(flags(described.text))} ;;
esac
if compset -P '-*='; then
  _files
elif [[ $PREFIX == -* ]]; then
  valued=(${{(M)flags:#[^:]#=:*}})
  flags=(${{flags:|valued}})
  _describe flag flags -- valued -S ''
else
  ((CURRENT == 2)) && _describe command subcommands
  _files
fi
"""
