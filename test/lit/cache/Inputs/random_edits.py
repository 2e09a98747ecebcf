"""Edits a small project at random, and compares cached runs with uncached ones.

usage: random_edits.py EDITS SEED FLAG...

Every header decides the name of a method, so a stale entry shows in the list of methods.
"""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

EDITS, FLAGS = int(sys.argv[1]), sys.argv[3:]
rng = random.Random(int(sys.argv[2]))
FILES = 6
FOLDERS = ["src", "first", "second/deep", "third"]
VARIANTS = [[], ["-DLEVEL"], ["-fmodules"], ["-fmodules"], ["-fmodules", "-Fextra"]]
variants = [rng.choice(VARIANTS) for _ in range(FILES)]
order = list(range(FILES))


def rewrite(path, text):
    """Keeps the modification time, as a quick edit on a coarse clock would."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    before = path.stat() if path.exists() else None
    path.write_text(text)
    if before:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def define(macro):
    return f"#define {macro} {macro.lower()}_{rng.randrange(1000)}\n"


def toggle(path, text=""):
    Path(path).unlink() if Path(path).exists() else rewrite(path, text)


def if_found(header, text):
    return f"#if __has_include({header})\n{text}\n#endif\n"


def write_source(index=None):
    index = rng.randrange(FILES) if index is None else index
    imports = [
        f'#import "H{rng.randrange(2)}.h"\n',
        f'#import "{rng.choice(["../common", "../src/../common", "./../common"])}/Near.h"\n',
        if_found("<Optional.h>", "#define OPTIONAL found"),
        if_found("<Kit/Kit.h>", "#import <Kit/Kit.h>"),
        "#if __has_feature(modules)\n@import Parts;\n#endif\n",
    ]
    imports = rng.sample(imports, rng.randrange(2, len(imports) + 1))
    if rng.randrange(4) == 0:
        imports.append('#import "cased.h"\n')
    macros = "H0 H1 NEAR FAR OPTIONAL KIT DECK LOCAL INNER PART0 PART1 CASED".split()
    rewrite(
        f"src/F{index}.m",
        "#import <Foundation/Foundation.h>\n"
        + "".join(imports)
        + f"@implementation NSString (C{index})\n"
        + "".join(f"- (void){macro} {{}}\n" for macro in macros)
        + "#ifdef LEVEL\n- (void)level {}\n#endif\n@end\n",
    )


def write_header(folder=None, number=None):
    number = rng.randrange(2) if number is None else number
    rewrite(f"{folder or rng.choice(FOLDERS)}/H{number}.h", define(f"H{number}"))


def remove_header():
    Path(f"{rng.choice(FOLDERS[:-1])}/H{rng.randrange(2)}.h").unlink(missing_ok=True)


def write_near():
    rewrite("common/Near.h", '#import "../far/Far.h"\n' + define("NEAR"))


def write_far():
    rewrite("far/Far.h", define("FAR"))


def write_kit(folder="late"):
    """A module whose meaning depends on what it finds."""
    rewrite(
        f"{folder}/Kit.framework/Headers/Kit.h",
        define("KIT")
        + if_found("<Deck/Deck.h>", "#define DECK deck")
        + if_found('"Local.h"', "#define LOCAL local")
        + "#include <Inner.h>\n",
    )
    rewrite(
        f"{folder}/Kit.framework/Modules/module.modulemap",
        'framework module Kit { header "Kit.h" export * }\n',
    )


def toggle_early_kit():
    """Even an empty framework hides a later one."""
    folder = Path("early/Kit.framework")
    if folder.exists():
        shutil.rmtree(folder)
    elif rng.randrange(2):
        write_kit("early")
    else:
        folder.mkdir(parents=True)


def toggle_deck():
    folder = Path(rng.choice(["late", "extra"]), "Deck.framework")
    shutil.rmtree(folder) if folder.exists() else rewrite(folder / "Headers/Deck.h", "")


def toggle_part():
    """The module's umbrella is the whole folder."""
    number = rng.randrange(2)
    toggle(f"third/Parts/all/{['', 'below/'][number]}Part{number}.h", define(f"PART{number}"))


def change_flags():
    variants[rng.randrange(FILES)] = rng.choice(VARIANTS)


KINDS = [
    write_source,
    write_header,
    remove_header,
    write_near,
    write_far,
    write_kit,
    toggle_early_kit,
    toggle_deck,
    toggle_part,
    change_flags,
    lambda: rng.shuffle(order),
    lambda: toggle("third/Optional.h"),
    lambda: toggle("late/Kit.framework/Headers/Local.h"),
    lambda: toggle(f"{rng.choice(FOLDERS[1:-1])}/Inner.h", define("INNER")),
    lambda: toggle(f"{rng.choice(FOLDERS[:-1])}/CASED.h", define("CASED")),
]


def write_database():
    common = ["clang", *FLAGS, *(f"-I{folder}" for folder in FOLDERS[1:]), "-Fearly", "-Flate"]
    entries = [
        {
            "directory": os.getcwd(),
            "file": f"src/F{i}.m",
            "arguments": [*common, *variants[i], f"src/F{i}.m"],
        }
        for i in order
    ]
    rewrite("compile_commands.json", json.dumps(entries))


def run(*options, parser=None):
    command = ["catscan", "methods", "--verbose", *options, "-p", "."]
    environment = os.environ | ({"CATSCAN_PARSER": parser} if parser else {})
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def main():
    for number in range(2):
        write_header("third", number)
    for index in range(FILES):
        write_source(index)
    write_near()
    write_far()
    write_kit()
    rewrite("third/Inner.h", define("INNER"))
    rewrite("third/Cased.h", define("CASED"))
    rewrite("third/Parts/module.modulemap", 'module Parts { umbrella "all" export * }\n')
    rewrite("third/Parts/all/Base.h", "")

    equal, hits, results = 0, 0, set()
    for step in range(EDITS):
        rng.choice(KINDS)()
        write_database()
        parser = rng.choice([None, None, "plain"])
        cached = run("--cache-dir=cache", f"-j{rng.choice([1, 1, 2])}", parser=parser)
        fresh = run("--no-cache", "-j1")
        assert fresh.returncode == 0, fresh.stderr
        if (cached.returncode, cached.stdout) == (fresh.returncode, fresh.stdout):
            equal += 1
        else:
            print(f"edit {step} left the cache stale", flush=True)
        hits += cached.stderr.count(": cached")
        results.add(fresh.stdout)
    print(f"{equal} of {EDITS} edits agree, {hits} cache hits, {len(results)} different results")
    return equal != EDITS


sys.exit(main())
