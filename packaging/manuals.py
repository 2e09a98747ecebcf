"""usage: manuals.py CATSCAN FOLDER

Writes the man page and the completions for bash, zsh and fish. Commands, options and checks are
taken from the program, so they cannot fall behind it.
"""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

OPTION = re.compile(r"^  (--?[\w-]+)(?:[= ]<([^>]+)>\S*)?\s+(\S.*)$", re.MULTILINE)

DESCRIPTION = """\
When two files add the same method to a class, the Objective-C runtime keeps one and says nothing.
catscan reads the whole program, applies the linker's and the runtime's rules, and reports what is
replaced, by what, and why.
.PP
An INPUT is a source file, a folder, an Xcode project or workspace, a Swift package, a DerivedData
folder, a log of xcodebuild, a Mach-O file or bundle, or an index. Inputs named together are one
program, unless link commands or targets say otherwise."""


@dataclass
class Option:
    section: str
    name: str
    value: str
    summary: str
    choices: list[str] = field(default_factory=list)


class Program:
    """What the program says about itself."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.version = self.ask("--version").split()[1]
        text = self.ask("--help")
        self.overview = re.findall(r"^OVERVIEW: catscan (.*)", text, re.MULTILINE)[0]
        self.statuses = re.findall(r"^Exit status: (.*)\.", text, re.MULTILINE)[0].split("; ")
        self.usages = re.findall(r"^  catscan (.*?)  +(.*)", text, re.MULTILINE)
        self.commands: dict[str, str] = {}
        for usage, summary in self.usages:
            if usage[0].isalpha():
                self.commands.setdefault(usage.split()[0], summary)
        listing = self.ask("--list-checks", "--checks=*")
        self.checks = dict(re.findall(r"^ +(\S+) +(.*)", listing, re.MULTILINE))
        self.options = [
            Option(section, name, value, summary, self.choices(name, value))
            for section, body in re.findall(r"^([A-Z ]+):\n((?:  .*\n)+)", text, re.MULTILINE)
            for name, value, summary in OPTION.findall(body)
        ]

    def ask(self, *words: str) -> str:
        done = subprocess.run([self.path, *words], capture_output=True, text=True, check=False)
        return done.stdout + done.stderr

    def choices(self, name: str, value: str) -> list[str]:
        if value == "globs":
            return list(self.checks)
        if value in ("", "file", "folder"):
            return []
        # An option with a fixed set of values lists them when it is given another.
        complaint = self.ask("--version", name, "?")
        listed = re.search(r"must be (.* or \S+), not", complaint)
        return re.split(r", | or ", listed[1]) if listed else []


def man_page(program: Program) -> list[str]:
    def escape(text: str) -> str:
        return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")

    def entry(term: str, meaning: str, value: str = "") -> str:
        return f".TP\n\\fB{escape(term)}\\fI{escape(value)}\\fR\n{escape(meaning)}"

    lines = [f'.TH CATSCAN 1 "" "catscan {program.version}"', ".nh", ".ad l"]
    lines += [".SH NAME", rf"catscan \- {program.overview}", ".SH SYNOPSIS"]
    lines += [entry(f"catscan {usage}", summary) for usage, summary in program.usages]
    lines += [".SH DESCRIPTION", DESCRIPTION, ".SH OPTIONS"]
    for section in dict.fromkeys(option.section for option in program.options):
        lines.append(f".SS {section.capitalize()}")
        for option in program.options:
            joint = "" if not option.value else "=" if option.name.startswith("--") else " "
            if option.section == section:
                lines.append(entry(option.name + joint, option.summary, option.value))
    lines += [".SH CHECKS", *(entry(*check) for check in program.checks.items())]
    lines += ['.SH "EXIT STATUS"', *(entry(*s.split(" ", 1)) for s in program.statuses)]
    lines += [".SH ENVIRONMENT", entry("CATSCAN_CACHE_DIR", "The cache's folder; empty for none")]
    lines += [entry("NO_COLOR", "Turns colours off")]
    lines += ['.SH "SEE ALSO"', "The manual is in share/doc/catscan/docs, under catscan's prefix."]
    return lines


def bash_completion(program: Program) -> list[str]:
    def offer(words: list[str]) -> str:
        return f'COMPREPLY+=($(compgen -W "{" ".join(words)}" -- "$word"))'

    lines = [
        "_catscan() {",
        "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}",
        "  COMPREPLY=()",
        "  # bash makes three words of --name=value.",
        '  [ "$word" != = ] || word=',
        '  [ "$before" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}',
        "  case $before in",
    ]
    for option in program.options:
        if option.value:
            action = f"{offer(option.choices)}; " if option.choices else ""
            lines.append(f"    {option.name}) {action}return ;;")
    return lines + [
        "  esac",
        "  if [[ $word == -* ]]; then",
        f"    {offer([option.name for option in program.options])}",
        '  elif [ "$COMP_CWORD" -eq 1 ]; then',
        f"    {offer(list(program.commands))}",
        "    compopt -o filenames 2>/dev/null",
        '    while IFS= read -r before; do COMPREPLY+=("$before"); done < <(compgen -f -- "$word")',
        "  fi",
        "}",
        "complete -o default -F _catscan catscan",
    ]


def zsh_completion(program: Program) -> list[str]:
    lines = ["#compdef catscan", "_arguments -S \\"]
    for option in program.options:
        summary = re.sub(r"([][:\\])", r"\\\1", option.summary).replace("'", r"'\''")
        action = {"file": "_files", "folder": "_files -/"}.get(option.value, " ")
        action = f"({' '.join(option.choices)})" if option.choices else action
        joint = "=" if option.value and option.name.startswith("--") else ""
        value = f":{option.value.replace(':', ' ')}:{action}" if option.value else ""
        lines.append(f"  '*{option.name}{joint}[{summary}]{value}' \\")
    first = f'_alternative "commands:command:({" ".join(program.commands)})" files:input:_files'
    return lines + [f"  '1: :{{{first}}}' \\", "  '*:input:_files'"]


def fish_completion(program: Program) -> list[str]:
    def quote(text: str) -> str:
        return "'" + re.sub(r"(['\\])", r"\\\1", text) + "'"

    lines = [
        f"complete -c catscan -n __fish_use_subcommand -a {command} -d {quote(summary)}"
        for command, summary in program.commands.items()
    ]
    for option in program.options:
        name = f"-l {option.name[2:]}" if option.name.startswith("--") else f"-s {option.name[1:]}"
        value = " -r" if option.value else ""
        value = f" -x -a {quote(' '.join(option.choices))}" if option.choices else value
        lines.append(f"complete -c catscan {name}{value} -d {quote(option.summary)}")
    return lines


def main() -> None:
    program = Program(sys.argv[1])
    writers = {
        "1": man_page,
        "bash": bash_completion,
        "zsh": zsh_completion,
        "fish": fish_completion,
    }
    for extension, write in writers.items():
        text = "\n".join(write(program)) + "\n"
        Path(sys.argv[2], f"catscan.{extension}").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
