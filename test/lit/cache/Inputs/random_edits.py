"""Edits a small project at random, and compares cached runs with uncached ones."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

rng = random.Random(7)
FILES = 8
FOLDERS = ["src", "first", "second/deep", "third"]
defines = [0] * FILES
order = list(range(FILES))


def rewrite(path, text):
    """Keeps the modification time, as a quick edit on a coarse clock would."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    before = path.stat() if path.exists() else None
    path.write_text(text)
    if before:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_header(folder, number):
    rewrite(f"{folder}/H{number}.h", f"#define NAME{number} shared{rng.randrange(4)}\n")


def write_source(index):
    number = rng.randrange(3)
    rewrite(
        f"src/F{index}.m",
        f"""#import <Foundation/Foundation.h>
#import "H{number}.h"
@implementation NSString (C{index})
- (void)NAME{number} {{}}
#if __has_include(<Optional.h>) && LEVEL
- (void)optional{rng.randrange(2)} {{}}
#endif
@end
""",
    )


def write_database():
    search = [f"-I{folder}" for folder in FOLDERS[1:]]
    entries = [
        {
            "directory": os.getcwd(),
            "file": f"src/F{i}.m",
            "arguments": ["clang", *sys.argv[1:], *search, f"-DLEVEL={defines[i]}", f"src/F{i}.m"],
        }
        for i in order
    ]
    rewrite("compile_commands.json", json.dumps(entries))


def edit():
    kind = rng.randrange(6)
    if kind == 0:
        write_source(rng.randrange(FILES))
    elif kind == 1:
        write_header(rng.choice(FOLDERS), rng.randrange(3))
    elif kind == 2:
        Path(f"{rng.choice(FOLDERS[:-1])}/H{rng.randrange(3)}.h").unlink(missing_ok=True)
    elif kind == 3:
        optional = Path("third/Optional.h")
        optional.unlink() if optional.exists() else optional.touch()
    elif kind == 4:
        defines[rng.randrange(FILES)] ^= 1
    else:
        rng.shuffle(order)
    write_database()


def run(option):
    command = ["catscan", "--format=json", "--verbose", option, "-p", "."]
    return subprocess.run(command, capture_output=True, text=True)


for header in range(3):
    write_header("third", header)
for source in range(FILES):
    write_source(source)
hits, results = 0, set()
for step in range(40):
    edit()
    cached, fresh = run("--cache-dir=cache"), run("--no-cache")
    assert (cached.returncode, cached.stdout) == (fresh.returncode, fresh.stdout), step
    assert fresh.returncode == 1, fresh.stderr
    hits += cached.stderr.count(": cached")
    results.add(fresh.stdout)
print(f"40 edits, {hits} cache hits, {len(results)} different results")
