"""Holds the README and the manual against the program."""

import re
import subprocess
import sys
from pathlib import Path

root = Path(sys.argv[1])
readme = (root / "README.md").read_text()


def output(command):
    return subprocess.run(
        command,
        shell=True,
        cwd=root / "examples" / "people",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


transcripts = re.findall(r"```console\n\$ (.*?)\n(.*?)```", readme, flags=re.S)
for command, shown in transcripts:
    assert output(command) == shown, output(command)
for check in re.findall(r"objc-[a-z-]+", output("catscan --checks='*' --list-checks")):
    assert f"(docs/checks/{check}.md)" in readme, check

known = set(re.findall(r"--[a-z-]+", output("catscan --help")))
links = options = 0
for page in [root / "README.md", *(root / "docs").rglob("*.md")]:
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (page, target, anchor)
        links += 1
    for arguments in re.findall(r"(?:^ *|`)catscan ([^`|#\n]*)", text, flags=re.M):
        for option in re.findall(r"(?<!\S)--[a-z][a-z-]*", arguments.split(" -- ")[0]):
            assert option in known, (page, option)
            options += 1
print(f"{len(transcripts)} transcripts, {links} links, {options} options")
