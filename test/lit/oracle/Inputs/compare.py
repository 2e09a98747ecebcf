"""Compares catscan's predictions with what a real linker makes of random programs.

llvm-objdump reads the linked image, and the runtime's rules are applied to what it prints.
catscan must name the same winners, +load order and dropped categories from the commands and
sources, and the same winners and +load order from the image. Some programs also host a bundle of
tests, and catscan must name the classes and categories that both images hold.
"""

import argparse
import json
import random
import re
import shlex
import shutil
import struct
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from programs import SYSTEM_LIBRARY, Build, Bundle, Program, make_build, make_bundle, make_program


@dataclass
class Outcome:
    winners: dict[str, str]
    loads: list[str]
    dropped: set[str]
    loads_unknown: bool = field(default=False, compare=False)


def run(command: str, folder: Path, statuses: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(
        shlex.split(command), cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode not in statuses:
        raise RuntimeError(f"{command}: status {done.returncode}\n{done.stderr}")
    return done.stdout


def own_methods(record: str) -> list[str]:
    """The symbols of a record's methods, without those of the classes printed inside it."""
    named = re.match(r" _OBJC_CLASS_\$_(\w+)", record)
    owner = named[1] if named else ""
    lists = record if named else record.partition("\n   instanceMethods")[2]
    return list(dict.fromkeys(re.findall(rf"imp .*?([-+]\[{owner}.*\])", lists)))


def read_sections(dump: str) -> dict[str, dict[int, list[str]]]:
    """For each section, the records that it lists by address, with their methods' symbols."""
    sections = {}
    for part in dump.split("Contents of (")[1:]:
        heading, _, body = part.partition("\n")
        name = heading.split(",")[1].split(")")[0]
        if name.startswith("__objc_nl"):
            # A hexadecimal dump, in bytes for Intel and in words otherwise.
            groups = [group for line in body.splitlines() for group in line.split()[1:]]
            data = b"".join(bytes.fromhex(group)[::-1] for group in groups)
            addresses = [address for (address,) in struct.iter_unpack("<Q", data)]
            sections[name] = {address: list[str]() for address in addresses}
        else:
            _, *records = re.split(r"^[0-9a-f]{16} (0x[0-9a-f]+)", body, flags=re.MULTILINE)
            sections[name] = {
                int(address, 16): own_methods(text)
                for address, text in zip(records[::2], records[1::2], strict=True)
            }
    return sections


def owner_of(method: str) -> str:
    return method[2:].split()[0]


def read_image(image: str, folder: Path) -> dict[str, dict[int, list[str]]]:
    lists = "--section=__objc_nlclslist --section=__objc_nlcatlist"
    return read_sections(run(f"llvm-objdump --macho --objc-meta-data {lists} {image}", folder))


def implementations_in(image: str, folder: Path) -> set[str]:
    records = [r for section in read_image(image, folder).values() for r in section.values()]
    return {owner_of(method) for record in records for method in record}


def observe(program: Program, image: str, folder: Path) -> Outcome:
    sections = read_image(image, folder)
    classes = sections.get("__objc_classlist", {})
    categories = sections.get("__objc_catlist", {})

    # The category that attaches last is searched first, and the class itself last.
    searched = [m for record in [*reversed(categories.values()), *classes.values()] for m in record]
    winners = {}
    subjects = [re.sub(r"\(.*\)", "", method) for method in searched]
    for subject in subjects:
        if subject.endswith(" m]") and subjects.count(subject) > 1:
            winners[subject] = searched[subjects.index(subject)]

    # Classes load first, each once and after its superclasses. Then categories do.
    names = {address: owner_of(methods[0]).split("(")[0] for address, methods in classes.items()}
    scheduled: list[str] = []
    for address in sections.get("__objc_nlclslist", {}):
        chain = [names[address]]
        while chain[0] in program.superclass:
            chain.insert(0, program.superclass[chain[0]])
        scheduled += [name for name in chain[1:] if name not in scheduled]
    records = [classes[a] for wanted in scheduled for a, name in names.items() if name == wanted]
    records += [categories[address] for address in sections.get("__objc_nlcatlist", {})]
    loads = [method for record in records for method in record if method.endswith(" load]")]

    # A category is not missed if its class is left out too.
    written = {category for source in program.sources for category in source.categories}
    present = {"View", *names.values()}
    absent = written - {owner_of(method) for method in searched}
    return Outcome(winners, loads, {name for name in absent if name.split("(")[0] in present})


def predict(inputs: str, folder: Path) -> Outcome:
    def ask(command: str) -> Any:
        return json.loads(
            run(f"catscan {command} --no-cache --format=json {inputs}", folder, (0, 1))
        )

    order = ask("load-order")
    loads = [call["method"] for call in order["calls"]]
    outcome = Outcome({}, loads, set(), order["certainty"] == "unknown")
    for finding in ask("")["findings"]:
        if finding["check"] == "objc-category-not-linked":
            outcome.dropped.add(finding["subject"])
        elif finding["check"] in ("objc-category-clash", "objc-category-shadows-method"):
            outcome.winners[finding["subject"]] = finding["winner"]
    return outcome


def link_commands(program: Program, arguments: list[str], ld64: str) -> tuple[str, str]:
    """The command that catscan reads, and the one that is run. Neither names its output."""
    link = f"clang -target {program.target} -isysroot sdk -L. {' '.join(arguments)}"
    link += " -Wl,-ld_classic" if ld64 else " -fuse-ld=lld"
    # llvm-objdump cannot follow chained fixups.
    real = f"{link} -Wl,-no_fixup_chains,-no_adhoc_codesign"
    if ld64:
        lto = Path(shutil.which("clang") or "").resolve().parents[1] / "lib" / "libLTO.so"
        real += f" --ld-path={shlex.quote(ld64)} -mlinker-version=900"
        real += f" -Wl,-lto_library,{shlex.quote(str(lto))}" if lto.exists() else ""
    return link, real


def check_build(program: Program, build: Build, ld64: str, folder: Path) -> list[str]:
    driver = f"clang -target {program.target}"
    link, real = link_commands(program, build.flags + build.inputs, ld64)
    for library in build.auto_linked:
        (folder / f"auto{library}.s").write_text(f'.linker_option "-l{library}"\n')
        run(f"{driver} -c auto{library}.s", folder)
    for command in [*build.steps, f"{real} -o linked"]:
        run(command, folder)
    truth = observe(program, "linked", folder)

    # A folder without the products, so that catscan has to predict them.
    plan = folder / "plan"
    shutil.copytree(folder / "sdk", plan / "sdk")
    for library in build.auto_linked:
        shutil.copy(folder / f"auto{library}.o", plan)
    commands = []
    for source in program.sources:
        shutil.copy(folder / f"{source.stem}.{'o' if source.closed else 'm'}", plan)
        if not source.closed:
            commands.append(f"{driver} {source.all_flags} -w -c {source.stem}.m -o {source.stem}.o")
    (plan / "build.txt").write_text("\n".join([*commands, *build.steps, f"{link} -o App\n"]))

    problems = []
    predicted = predict("--commands build.txt", plan)
    # Facts do not hold all that decides lld's order for bitcode, so "unknown" is right there.
    if not ld64 and any(source.flags for source in program.sources):
        predicted.winners = {s: w or truth.winners.get(s, "") for s, w in predicted.winners.items()}
        if predicted.loads_unknown and sorted(predicted.loads) == sorted(truth.loads):
            predicted.loads = truth.loads
    if predicted != truth:
        problems.append(f"{link}\n  linker:  {truth}\n  sources: {predicted}")
    truth.dropped.clear()
    if (read := predict("linked", folder)) != truth:
        problems.append(f"{link}\n  linker: {truth}\n  image:  {read}")
    return problems


def check_bundle(program: Program, bundle: Bundle, ld64: str, folder: Path) -> list[str]:
    """Adds the bundle to what `check_build` left in the folder."""
    link, real = link_commands(program, bundle.arguments, ld64)
    compile_tests = f"clang -target {program.target} -c tests.m -o tests.o"
    plan = folder / "plan"
    for place in (folder, plan):
        (place / "tests.m").write_text(bundle.text)
    run(compile_tests, folder)
    run(f"{real.replace('HOST', 'linked')} -o tests", folder)
    truth = implementations_in("linked", folder) & implementations_in("tests", folder)

    with (plan / "build.txt").open("a") as commands:
        commands.write(f"{compile_tests}\n{link.replace('HOST', 'App')} -o Tests\n")
    check = "catscan --no-cache --format=json --checks=-*,objc-duplicate-* --commands build.txt"
    predicted = {f["subject"] for f in json.loads(run(check, plan, (0, 1)))["findings"]}
    if predicted == truth:
        return []
    return [f"{link}\n  in both images: {sorted(truth)}\n  predicted: {sorted(predicted)}"]


def check_program(seed: int, ld64: str, folder: Path) -> list[str]:
    rng = random.Random(seed)
    program = make_program(rng)
    (folder / "sdk/usr/lib").mkdir(parents=True)
    (folder / "sdk/usr/lib/libSystem.tbd").write_text(SYSTEM_LIBRARY)
    for source in program.sources:
        (folder / f"{source.stem}.m").write_text(source.text)
    for flags in {source.all_flags for source in program.sources}:
        files = " ".join(f"{s.stem}.m" for s in program.sources if s.all_flags == flags)
        run(f"clang -target {program.target} -fintegrated-cc1 {flags} -w -c {files}", folder)
    # Apple's libtool sorts an archive's symbols, which changes lld's order.
    libtool = shutil.which(ld64.removesuffix("ld") + "libtool") if ld64 else None
    linker = ld64 if seed % 2 else ""
    build = make_build(rng, program, linker, libtool or "")
    bundle = make_bundle(rng, program, build) if build.archives and rng.random() < 0.6 else None
    problems = check_build(program, build, linker, folder)
    return problems + (check_bundle(program, bundle, linker, folder) if bundle else [])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to work; programs that disagree stay")
    parser.add_argument("--programs", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--ld64", default="", help="Apple's linker, for every other program")
    options = parser.parse_args()
    agreed = 0
    for seed in range(options.seed, options.seed + options.programs):
        folder = options.folder / str(seed)
        shutil.rmtree(folder, ignore_errors=True)
        try:
            problems = check_program(seed, options.ld64, folder)
        except RuntimeError as failure:
            problems = [str(failure)]
        for problem in problems:
            print(f"seed {seed}: {problem}", flush=True)
        if not problems:
            agreed += 1
            shutil.rmtree(folder)
    print(f"{agreed} of {options.programs} programs agree")
    return int(agreed != options.programs)


if __name__ == "__main__":
    sys.exit(main())
