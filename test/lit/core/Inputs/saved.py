"""Saves one program in the ways that people do, and requires the same findings from each.

usage: saved.py SDK
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from unicodedata import normalize

SDK = sys.argv[1]
WAYS = {
    "with flags": ["A.m", "B.m", "--", "-target", "arm64-apple-macos13", "-isysroot", SDK],
    "without an SDK": ["."],
}
EXPECTED = ["+[Dog load] 4:16", "-[Dog name] 3:7", "-[Dog sit] 4:1", "-[Dog tag] 8:15"]

FILES = {
    "Dog.h": """#import <Foundation/Foundation.h>
// WORD.
#define SIT \\
  - (void)sit {}
@interface Dog : NSObject /* WORD */
@end
@interface Dog (B)
@property int tag;
@property int quiet; // NOLINT
@end
""",
    "A.m": """#import "Dog.h"
// WORD.
@implementation Dog
+ (void)load { [super load]; }
- (id)name { return @"WORD"; }
- (void)sit {}
@end
""",
    "B.m": """#import "Dog.h"
@implementation Dog (B)
- (id)name { return @"WORD"; } // WORD.
SIT
@end
""",
}


def save(folder, change=str, encoding="utf-8", word="x", only="", header="Dog.h", asked="Dog.h"):
    for name, text in FILES.items():
        file = Path(folder, name.replace("Dog.h", header))
        file.parent.mkdir(parents=True, exist_ok=True)
        text = change(text.replace("WORD", word).replace("Dog.h", asked))
        file.write_bytes(text.encode(encoding if name.endswith(only) else "utf-8"))
    return folder


def reports(folder, ways=WAYS):
    for way in ways:
        command = ["catscan", "-j1", "--no-cache", "--format=json", *WAYS[way]]
        # Each file goes through the fast and the plain parser, which must agree.
        both = os.environ | {"CATSCAN_PARSER": "compare"}
        result = subprocess.run(command, cwd=folder, env=both, capture_output=True)
        yield f"{folder}, {way}: {result.stderr}", json.loads(result.stdout)


def reads(folder):
    for what, report in reports(folder):
        found = [
            "{subject} {location[line]}:{location[column]}".format(**f) for f in report["findings"]
        ]
        assert (sorted(found), report["failed"]) == (EXPECTED, []), (what, found)


def refuses(folder, reason, ways=WAYS):
    for what, report in reports(folder, ways):
        assert report["failed"] and reason in report["failed"][0]["reason"], what


reads(save("CRLF", lambda text: text.replace("\n", "\r\n")))
reads(save("CR", lambda text: text.replace("\n", "\r")))
reads(save("mark and no final newline", str.rstrip, "utf-8-sig"))
reads(save("Latin-1", encoding="latin-1", word="café"))
# The second byte of each word is a backslash.
reads(save("GBK", encoding="gbk", word="乗客"))
reads(save("Shift-JIS", encoding="shift-jis", word="表示"))
refuses(save("escaped quote", encoding="shift-jis", word="表"), "not UTF-8", ["with flags"])

refuses(save("UTF-16", encoding="utf-16", only=".m"), "A.m is UTF-16; save it as UTF-8")
refuses(save("UTF-16 header", encoding="utf-16", only=".h"), "Dog.h is UTF-16")
refuses(save("no mark", encoding="utf-16-le", only=".m"), "A.m is UTF-16")
refuses(save("no mark, header", encoding="utf-16-be", only=".h"), "Dog.h is UTF-16")

reads(save("case", header="My Pets/Dog.h", asked="my pets/DOG.h"))
reads(save("décomposé", header=normalize("NFD", "Año/Éガ한.h"), asked="año/éガ한.h"))
reads(save("composé", header="Año/Éガ한.h", asked=normalize("NFD", "Año/Éガ한.h")))
