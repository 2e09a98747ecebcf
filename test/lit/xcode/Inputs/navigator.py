"""Prints what Xcode's issue navigator would make of a script's output, as KIND|PLACE|MESSAGE.

The rules are those of GenericOutputParser in Swift Build.
"""

import re
import sys
from pathlib import Path

KIND = r"error|warning|note|notice|fixit|(?:.*/)?sh"
DIAGNOSTIC = re.compile(rf"""(?P<place>[^'"]+: +|\s*)(?P<kind>{KIND}): (?P<text>.*)""")
PLACE = re.compile(r"([^:]+):((?:\d+:){0,2}) +")

for line in sys.stdin.read().splitlines():
    if found := DIAGNOSTIC.fullmatch(line):
        place = PLACE.fullmatch(found["place"])
        where = f"{Path(place[1]).resolve()}:{place[2]}" if place else ""
        print(found["kind"], where, found["text"], sep="|")
