"""Finds the commands and the recipes in the README and the manual."""

import re
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

# Programs that begin a command although they may not be installed.
PROGRAMS = {"catscan", "sudo", "xcodebuild", "xcrun", "xcbeautify", "otool", "open", "brew", "pod"}
PROGRAMS |= {"swift", "carthage", "bazel", "docker", "npm", "npx", "pip", "gem", "micromamba"}
RECIPE_LANGUAGES = {"cmake", "json", "make", "ruby", "toml", "xcconfig", "yaml"}

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n)+")
INLINE = re.compile(r"(`+)(.+?)\1", re.S)
# Lines that prepare the shell belong to the next command, as do indented lines to the one before.
SETUP = r"(?:(?:cd|set|export) .*\n)*"
COMMAND = re.compile(rf"^{SETUP}[^\s#].*\n(?:(?: |else\b|fi\b|done\b).*\n)*", re.M)


@dataclass(frozen=True)
class Snippet:
    page: str
    kind: str  # "command", "inline" or "recipe"
    text: str
    transcript: str | None = None

    @property
    def program(self):
        return re.sub(rf"^{SETUP}(\w+=\S* )*", "", self.text).split()[0]


def pages(root):
    return [root / "README.md", *sorted((root / "docs").rglob("*.md"))]


def is_command(text, root):
    first, *rest = re.sub(r"^(\w+=\S* )*", "", text).split() or [""]
    if "/" in first:
        return shutil.which(root / first) is not None or bool(rest and first.startswith("build/"))
    return bool(rest and first[0].isalpha() and (first in PROGRAMS or shutil.which(first)))


def commands_in(script):
    """A comment, or the description beside a synopsis, stands two spaces after its command."""
    return [re.sub(r"(?<=\S)  +.*| # .*", "", text).strip() for text in COMMAND.findall(script)]


def snippets_in(page, root):
    name, text = str(page.relative_to(root)), page.read_text()
    prose = FENCED.sub("", text)
    for language, block in FENCED.findall(text) + [("", b) for b in INDENTED.findall(prose)]:
        block = textwrap.dedent(block)
        if language in RECIPE_LANGUAGES:
            yield Snippet(name, "recipe", block)
        elif language == "sh" and re.match(r"# \S+\.\w+\n", block):
            # check_pages.py runs the files of a check's examples.
            if page.parent.name != "checks":
                yield Snippet(name, "recipe", block)
        elif language == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
                yield Snippet(name, "command", command, output)
        elif language in ("sh", "bash", "shell", "zsh"):
            yield from (Snippet(name, "command", command) for command in commands_in(block))
        elif language in ("", "text"):
            found = (command for command in commands_in(block) if is_command(command, root))
            yield from (Snippet(name, "command", command) for command in found)
    for _, span in INLINE.findall(INDENTED.sub("", prose)):
        span = " ".join(span.replace("\\|", "|").split())
        if is_command(span, root):
            yield Snippet(name, "inline", span)


def snippets(root: Path):
    return [snippet for page in pages(root) for snippet in snippets_in(page, root)]


def choose(everything, start):
    """The snippets that are exactly `start`, or else the only text that begins with it."""
    found = [snippet for snippet in everything if snippet.text == start]
    found = found or [snippet for snippet in everything if snippet.text.startswith(start)]
    texts = {snippet.text for snippet in found}
    if len(texts) != 1:
        raise SystemExit(f"the manual has {len(texts)} commands or recipes that begin: {start}")
    return found
