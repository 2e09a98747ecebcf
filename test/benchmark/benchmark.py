"""Times catscan beside run-clang-tidy, and prints Markdown tables. See docs/performance.md."""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Optional

from app import Shape, write_app
from common import CATSCAN, ROOT, debian_package
from measure import Command, Cost, measure

LLVM = Path("/usr/lib/llvm-22/bin")
GNUSTEP = Path("/usr/include/GNUstep")
PROJECTS = ["sogo", "gnustep-base", "pantomime"]
Entries = list[dict[str, Any]]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def entries_of(folder: Path) -> Entries:
    entries = json.loads((folder / "compile_commands.json").read_text())
    return [entry for entry in entries if entry["file"].endswith(".m")]


def with_flags(entries: Entries, *flags: str) -> Entries:
    return [{**entry, "arguments": [*entry["arguments"], *flags]} for entry in entries]


def gnu_runtime_flags() -> list[str]:
    """What Clang must be told in order to read GCC's Objective-C."""
    headers = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    return ["-fobjc-runtime=gcc", "-idirafter", headers, "-Wno-everything"]


def declare_lookup(entry: dict[str, Any]) -> dict[str, Any]:
    """GCC declares objc_msg_lookup without being asked."""
    if b"objc_msg_lookup" not in Path(entry["directory"], entry["file"]).read_bytes():
        return entry
    return with_flags([entry], "-include", "objc/message.h")[0]


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.program = Path(CATSCAN).resolve()
        self.modules = self.program.parents[1] / "lib"
        self.projects: list[str] = options.project or PROJECTS
        self.jobs = f"-j{options.jobs}"
        self.shrink: int = options.shrink
        self.clock: str = options.clock
        self.scratch = scratch
        self.missed = False
        self.app_flags = [*gnu_runtime_flags(), f"-I{GNUSTEP}", "-DGNUSTEP", "-fobjc-exceptions"]

    def size(self, full: int, least: int = 1) -> int:
        return max(full // self.shrink, least)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def database(self, entries: Entries) -> Path:
        folder = self.folder()
        (folder / "compile_commands.json").write_text(json.dumps(entries))
        return folder

    def seconds(self, cost: Cost) -> float:
        return cost.wall if self.clock == "wall" else cost.cpu

    def median(self, run: Callable[[], Cost], times: int = 3) -> float:
        runs = sorted(self.seconds(run()) for _ in range(self.size(times)))
        return runs[len(runs) // 2]

    def catscan(
        self, arguments: Command, cache: Optional[Path] = None, cwd: Optional[Path] = None
    ) -> Cost:
        """With no `cache`, the run is cold, and writes a cache as a user's first run does."""
        start: Command = [self.program, self.jobs, f"--cache-dir={cache or self.folder()}"]
        return measure([*start, *arguments], [0, 1], cwd or self.scratch, memory=cache is None)

    def peer(self, entries: Entries, sample: Optional[int] = None) -> float:
        """With a `sample`, only that many files are timed, and the rest count as like them."""

        def run(some: Entries) -> float:
            modules = f"-fmodules-cache-path={self.folder()}"
            some = with_flags([declare_lookup(e) for e in some], modules, *gnu_runtime_flags())
            command: Command = [
                *(LLVM / "run-clang-tidy", "-clang-tidy-binary", LLVM / "clang-tidy", self.jobs),
                *("-quiet", "-checks=-*,objc-*", "-p", self.database(some)),
            ]
            return self.seconds(measure(command, [0], self.scratch))

        sample = self.size(sample or len(entries), least=4)
        if sample >= len(entries):
            return run(entries)
        # Starting up and building modules are paid once.
        chosen = entries[:: len(entries) // sample]
        fixed = run(chosen[:2])
        return fixed + (run(chosen) - fixed) * (len(entries) - 2) / (len(chosen) - 2)

    def verdict(self, holds: bool) -> str:
        self.missed |= not holds
        return "yes" if holds else "**no**"

    def goal(self, holds: bool) -> str:
        """The goals are for inputs of full size."""
        return self.verdict(holds) if self.shrink == 1 else "not judged"

    def ratio(self, work: str, own: float, peer: float, must: int, aim: int) -> None:
        times = peer / own
        holds = self.goal(times >= must)
        row(work, duration(own), duration(peer), f"{times:.1f}", must, aim, holds)

    def cached_rows(self, name: str, entries: Entries, peer: float) -> None:
        # The file that changes is a copy, of middling size.
        by_size = sorted(entries, key=lambda entry: os.path.getsize(entry["file"]))
        chosen = by_size[len(entries) // 2]
        original = Path(chosen["file"])
        copy = Path(shutil.copy(original, self.folder()))
        words = [str(copy) if Path(w).name == copy.name else w for w in chosen["arguments"]]
        moved = {**chosen, "file": str(copy), "arguments": [*words, f"-iquote{original.parent}"]}
        inputs: Command = ["-p", self.database([moved if e is chosen else e for e in entries])]
        cache = self.folder()

        def after_edit() -> Cost:
            copy.write_bytes(copy.read_bytes() + b"\n// Changed.\n")
            time.sleep(0.05)
            return self.catscan(inputs, cache)

        after_edit()
        unchanged = self.median(lambda: self.catscan(inputs, cache), 5)
        self.ratio(f"Nothing changed: {name}", unchanged, peer, 100, 300)
        self.ratio(f"One file changed: {name}", self.median(after_edit, 5), peer, 75, 150)

    def modular(self, entries: Entries) -> Entries:
        """Makes Foundation a module, as it is in Apple's SDKs."""
        module_map = self.folder() / "module.modulemap"
        module_map.write_text(
            f'module Foundation [system] {{ header "{GNUSTEP}/Foundation/Foundation.h" export * }}'
        )
        # Each set of macros would have its own modules.
        for entry in entries:
            entry["arguments"] = [w for w in entry["arguments"] if "FILE_NUMBER" not in w]
        return with_flags(entries, "-fmodules", f"-fmodule-map-file={module_map}")

    def speed(self) -> None:
        heading("Work", "catscan", "run-clang-tidy", "Times faster", "Must", "Aim", "Holds")
        peers = {}
        for name in self.projects:
            entries = entries_of(debian_package(name))
            inputs: Command = ["-p", self.database(entries)]
            peers[name] = self.peer(entries)
            own = self.median(lambda: self.catscan(inputs))
            goals = (10, 20) if name == "sogo" else (4, 10)
            self.ratio(f"Cold: `{name}`, {len(entries)} files", own, peers[name], *goals)
        shape = Shape(self.size(400))
        entries = self.modular(entries_of(write_app(self.folder(), shape, self.app_flags)))
        own = self.median(lambda: self.catscan(["-p", self.database(entries)]))
        work = f"Cold: {shape.files} generated files, `-fmodules`"
        self.ratio(work, own, self.peer(entries), 6, 12)
        first = self.projects[0]
        self.cached_rows(f"`{first}`", entries_of(debian_package(first)), peers[first])

    def scale(self) -> None:
        files, some, few = self.size(20000, least=10), self.size(500), self.size(100)
        name = f"{files:,} generated files"

        def cold(shape: Shape) -> tuple[Path, Cost]:
            app = write_app(self.folder(), shape, self.app_flags)
            time.sleep(0.05)
            return app, self.catscan(["-p", app])

        def cost(shape: Shape) -> Cost:
            return cold(shape)[1]

        heading("Work", "catscan", "run-clang-tidy", "Times faster", "Must", "Aim", "Holds")
        app, large = cold(Shape(files))
        peer = self.peer(entries_of(app), sample=100)
        self.ratio(f"Cold: {name}", self.seconds(large), peer, 10, 20)
        self.cached_rows(name, entries_of(app), peer)

        heading("Ten times the", "Time", "Memory", "Must", "Aim", "Holds")
        for what, small, big in [
            ("files", cost(Shape(files // 10)), large),
            ("classes", cost(Shape(some, classes=2)), cost(Shape(some, classes=20))),
            ("categories", cost(Shape(some, categories=5)), cost(Shape(some, categories=50))),
            ("findings", cost(Shape(few, clashes=50)), cost(Shape(few, clashes=500))),
        ]:
            growth = [self.seconds(big) / self.seconds(small), big.megabytes / small.megabytes]
            row(what, *(f"{g:.1f} times" for g in growth), 12, 10, self.goal(max(growth) <= 12))

        heading("Memory of all processes", "Peak", "Must", "Aim", "Holds")
        row(name, f"{large.megabytes:.0f} MB", "2 GB", "1 GB", self.goal(large.megabytes < 2048))

    def facts(self) -> None:
        heading("Fast and plain parser", "Files", "Replayed", "Identical facts")
        for name in self.projects:
            command: Command = ["env", "CATSCAN_PARSER=compare", self.program, self.jobs]
            inputs: Command = ["-p", debian_package(name), "--no-cache", "--verbose"]
            cost = measure([*command, *inputs], [0, 1, 2])
            counts = [cost.output.count(f": {word}\n") for word in ["parsed", "replayed"]]
            same = counts[1] > 0 and "cannot analyse" not in cost.output
            row(f"`{name}`", *counts, self.verdict(same))

    def plugin(self) -> None:
        heading("Compile of a file of `pantomime`", "Instructions", "The plugin adds")
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        valgrind.append(f"--cachegrind-out-file={os.devnull}")

        def instructions(entry: dict[str, Any], *flags: str) -> int:
            words = [*entry["arguments"][1:], *gnu_runtime_flags(), *flags]
            command: Command = [*valgrind, LLVM / "clang", *words, "-o", self.folder() / "a.o"]
            output = measure(command, [0], entry["directory"]).output
            return int(re.findall(r"I +refs: +([\d,]+)", output)[-1].replace(",", ""))

        without = added = 0
        for entry in entries_of(debian_package("pantomime"))[:: 13 * self.shrink]:
            plain = instructions(entry)
            extra = instructions(entry, f"-fplugin={self.modules}/libcatscan-plugin.so") - plain
            row(f"`{Path(entry['file']).name}`", f"{plain:,}", f"{extra / plain:.1%}")
            without, added = without + plain, added + extra
        row("In all", f"{without:,}", f"{added / without:.1%}")

    def other_ways(self) -> None:
        sizes = sorted({10, self.size(1000, least=10)})
        flags = ["-target", "arm64-apple-macos13", "-isysroot", str(ROOT / "test" / "sdk")]
        results: dict[str, list[str]] = {}
        for size in sizes:
            app = write_app(self.folder(), Shape(size), flags)
            for way, run in self.ways_into(app, flags).items():
                results.setdefault(way, []).append(duration(self.seconds(run())))
        heading("Way in", *(f"{size:,} generated files" for size in sizes))
        for way, cells in results.items():
            row(way, *cells)

    def build_phase(self, app: Path) -> Callable[[], Cost]:
        root, cache = self.folder(), self.folder()
        (root / "App").mkdir()
        for source in app.glob("*/*.m"):
            (root / "App" / source.name).write_text(f'#import "{source}"\n')
        planner = ROOT / "test" / "lit" / "xcode" / "Inputs" / "xcodebuild.py"
        measure(["python3", planner, ROOT / "test" / "sdk"], [0], root)
        objects = root / "dd" / "Build" / "Intermediates.noindex"
        command: Command = [
            *("env", "ACTION=build", "TARGET_NAME=App", f"OBJROOT={objects}"),
            f"TARGET_TEMP_DIR={objects}/App.build/Debug-iphonesimulator/App.build",
            *(self.program, "xcode", self.jobs, f"--cache-dir={cache}", f"--extra-arg=-I{app}"),
        ]
        # The phase exits with 0 even if it fails.
        if "[objc-category-shadows-method]" not in measure(command, [0], root).output:
            raise SystemExit("catscan xcode found nothing")
        return lambda: measure(command, [0], root)

    def ways_into(self, app: Path, flags: list[str]) -> dict[str, Callable[[], Cost]]:
        cache = self.folder()
        inputs: Command = ["-p", app]
        source = app / "T0" / "Item0.m"
        git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        for words in [["init"], ["add", "."], ["commit", "-m", "Base"]]:
            measure([*git, *words], [0], app)
        source.write_text(source.read_text() + "// Changed.\n")
        # One object that holds the whole app is much quicker to make than one for each file.
        whole = self.folder() / "App.m"
        whole.write_text("".join(f'#import "{path}"\n' for path in sorted(app.glob("*/*.m"))))
        binary = whole.with_suffix(".o")
        measure([LLVM / "clang", *flags, "-w", f"-I{app}", "-c", whole, "-o", binary], [0])
        self.catscan(inputs, cache)
        module = self.modules / "libcatscan-tidy.so"
        tidy: Command = [LLVM / "clang-tidy", "-checks=-*,objc-*", "-p", app, source]
        return {
            "`catscan xcode`, cached": self.build_phase(app),
            "One source in clang-tidy": lambda: measure(tidy, [0]),
            "The same with catscan's module": lambda: measure([*tidy, "-load", module], [0]),
            "One source, cold": lambda: self.catscan([source, "--", *flags, f"-I{app}"]),
            "A compile database, cold": lambda: self.catscan(inputs),
            "`explain`, cached": lambda: self.catscan(["explain", "Item0", *inputs], cache),
            "`--format=html`, cached": lambda: self.catscan([*inputs, "--format=html"], cache),
            "`--diff-base`, cached": lambda: self.catscan(
                [*inputs, "--diff-base=HEAD"], cache, app
            ),
            "A folder with no SDK, cold": lambda: self.catscan([app]),
            "A Mach-O object": lambda: self.catscan([binary]),
        }


def main() -> int:
    parts = ["speed", "scale", "other_ways", "facts", "plugin"]
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="print only these tables")
    parser.add_argument("--project", action="append", choices=PROJECTS, help="read only these")
    parser.add_argument("--shrink", type=int, default=1, help="divide sizes and runs by this")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall")
    parser.add_argument("--jobs", "-j", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="catscan-benchmark") as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for part in options.only or parts:
            getattr(benchmark, part)()
    return int(benchmark.missed)


if __name__ == "__main__":
    raise SystemExit(main())
