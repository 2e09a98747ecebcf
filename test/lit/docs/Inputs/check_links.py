"""Checks the links of the README and the manual, and the README's list of checks."""

import re
import subprocess
import sys
from pathlib import Path

from pages import pages

root = Path(sys.argv[1])
readme = (root / "README.md").read_text()


def catscan(*arguments):
    return subprocess.check_output(["catscan", *arguments], text=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


for check in re.findall(r"objc-[a-z-]+", catscan("--checks=*", "--list-checks")):
    assert f"(docs/checks/{check}.md)" in readme, check

links = 0
for page in pages(root):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (page, target, anchor)
        links += 1
print(f"{links} links")
