"""Generates programs that are dense in conflicts, and checks what must not change the findings."""

import json
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

FLAGS = sys.argv[1:]
CLASSES = ["Ant", "Bee", "Cod", "Doe"]
RENAMED = {"Ant": "Zebra", "Bee": "Yak", "Cod": "Wasp", "Doe": "Vole"}
CHECKS = "--checks=-*,*-clash,*-shadows-method,*-initialize-conflict"


def generate(rng):
    header = "#import <Foundation/Foundation.h>\n"
    for index, name in enumerate(CLASSES):
        header += f"@interface {name} : {rng.choice(['NSObject', *CLASSES[:index]])}\n@end\n"
    owners = CLASSES + [f"{rng.choice([*CLASSES, 'NSString'])} (K{i})" for i in range(9)]
    bodies = ["" for _ in range(5)]
    for number, owner in enumerate(owners):
        methods = [m for m in ["-a", "-b", "+a", "+initialize"] if rng.random() < 0.45]
        lines = [f"{m[0]} (void){m[1:]} {{}}\n" for m in [*methods, f"-own{number}"]]
        bodies[rng.randrange(5)] += f"@implementation {owner}\n{''.join(lines)}@end\n"
    return {"All.h": header} | {f"F{i}.m": '#import "All.h"\n' + b for i, b in enumerate(bodies)}


def rename(text):
    for old, new in RENAMED.items():
        text = text.replace(old, new)
    return text


def enter(folder, files):
    Path(folder).mkdir()
    os.chdir(folder)
    for name, text in files.items():
        Path(name).write_text(text)


def findings(*inputs):
    command = ["catscan", "--no-cache", "--format=json", CHECKS, *inputs]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["findings"]


def winners(found):
    return {f"{f['check']} {f['subject']}": f["winner"] for f in found}


def conflicts(found):
    return {(f["check"], f["subject"], *sorted(p["name"] for p in f["parties"])) for f in found}


top = Path.cwd()
total = flips = 0
for seed in range(6):
    rng = random.Random(seed)
    files = generate(rng)
    sources = sorted(name for name in files if name.endswith(".m"))
    objects = [name[:-1] + "o" for name in sources]
    enter(top / f"{seed}", files)
    base = findings(*sources, "--", *FLAGS)
    total += len(base)

    shuffled = findings(*rng.sample(sources, len(sources)), "--", *FLAGS)
    assert conflicts(shuffled) == conflicts(base), seed
    flips += len(winners(shuffled).items() - winners(base).items())

    assert conflicts(findings(".")) == conflicts(base), (seed, "folder")
    compiles = [["clang", *FLAGS, "-w", "-c", s, "-o", o] for s, o in zip(sources, objects)]
    link = ["clang", *FLAGS, "-dynamiclib", *objects, "-o", "lib.dylib"]
    Path("build.txt").write_text("\n".join(map(shlex.join, [*compiles, link])))
    database = [
        {"directory": os.getcwd(), "file": s, "arguments": c} for s, c in zip(sources, compiles)
    ]
    Path("compile_commands.json").write_text(json.dumps(database))
    subprocess.run(["catscan", "index", "--quiet", "-p", ".", "-o", "all.idx"], check=True)
    for inputs in (["--commands", "build.txt"], ["-p", "."], ["all.idx"]):
        assert winners(findings(*inputs)) == winners(base), (seed, inputs)
    subprocess.run(["clang", *FLAGS, "-w", "-c", *sources], check=True)
    subprocess.run(["llvm-ar", "--format=darwin", "rcs", "lib.a", *objects], check=True)
    for inputs in (objects, ["lib.a"]):
        assert winners(findings(*inputs)) == winners(base), (seed, inputs)

    enter(top / f"{seed}-renamed", {name: rename(text) for name, text in files.items()})
    expected = {rename(key): rename(winner) for key, winner in winners(base).items()}
    assert winners(findings(*sources, "--", *FLAGS)) == expected, (seed, "renamed")
print(f"6 programs, {total} conflicts, {flips} winners changed with the order")
