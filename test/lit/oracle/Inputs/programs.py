"""Makes small random programs that are dense in clashes, and random ways to link them."""

import random
import shlex
from dataclasses import dataclass, field

HEADER = """\
__attribute__((objc_root_class)) @interface Root
@end
@interface View : Root
@end
extern volatile int trace;
"""

SYSTEM_LIBRARY = """\
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, x86_64-macos ]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [ arm64-macos, x86_64-macos ]
    symbols: [ _trace, __objc_empty_cache, __objc_empty_vtable, dyld_stub_binder ]
    objc-classes: [ Root, View ]
...
"""

TARGETS = [
    "arm64-apple-macos14",
    "arm64-apple-macos11",
    "x86_64-apple-macos12",
    "x86_64-apple-macos10.14",
]


@dataclass
class Source:
    stem: str
    text: str = ""
    flags: str = ""
    # catscan gets the object file, as it would a vendor's, instead of the source.
    closed: bool = False
    hidden: bool = False
    categories: list[str] = field(default_factory=list)

    @property
    def all_flags(self) -> str:
        return self.flags + (" -fvisibility=hidden" if self.hidden else "")


@dataclass
class Program:
    target: str
    sources: list[Source]
    superclass: dict[str, str]


@dataclass
class Build:
    """Commands that follow the compiles. `flags` and `inputs` make the last link."""

    steps: list[str]
    flags: list[str]
    inputs: list[str]
    # For each library X here, an object autoX.o asks the linker for it.
    auto_linked: list[str] = field(default_factory=list)
    # The X of each libX.a.
    archives: list[str] = field(default_factory=list)


@dataclass
class Bundle:
    """Tests that run in the program, and link some of its archives again."""

    text: str
    arguments: list[str]


def make_program(rng: random.Random) -> Program:
    """File 0 has `main`. Each file has a function, and may call those of others."""
    superclass: dict[str, str] = {}
    for name in rng.sample(["Ant", "Bee", "Cat", "Dog", "Elk"], rng.randint(2, 4)):
        superclass[name] = rng.choice(["Root", *superclass])
    header = HEADER + "".join(f"@interface {c} : {s}\n@end\n" for c, s in superclass.items())
    lto = rng.choice(["", "", "", "", "", "-flto", "-flto=thin"])
    sources = [
        Source(f"u{i}", header, lto if rng.random() < 0.6 else "", rng.random() < 0.25)
        for i in range(rng.randint(4, 7))
    ]
    for source in sources[1:]:
        source.hidden = rng.random() < 0.2
    popular = [*superclass, "View", "View", *[rng.choice(list(superclass))] * 3]
    owners = [*superclass, *(f"{rng.choice(popular)}(C{i})" for i in range(rng.randint(5, 11)))]
    rng.shuffle(owners)
    for number, owner in enumerate(owners):
        source = rng.choice(sources)
        if "(" in owner:
            source.categories.append(owner)
        if rng.random() < 0.07:
            source.text += "__attribute__((objc_nonlazy_class))\n"
        chances = {f"- (void)only{number}": 1, "- (void)m": 0.7, "+ (void)m": 0.3}
        chances["+ (void)load"] = 0.3
        source.text += f"@implementation {owner}\n"
        for i, (method, chance) in enumerate(chances.items()):
            # No two bodies are equal, so that each method keeps a symbol of its own.
            if rng.random() < chance:
                source.text += f"{method} {{ trace = {number * 10 + i}; }}\n"
        source.text += "@end\n"
    for source in sources:
        calls = [other.stem for other in sources[1:] if other is not source and rng.random() < 0.2]
        rng.shuffle(calls)
        source.text += "".join(f"void {call}(void);\n" for call in calls)
        source.text += f"void {source.stem}(void) {{ {''.join(f'{c}(); ' for c in calls)}}}\n"
    sources[0].text += "int main(void) { return 0; }\n"
    return Program(rng.choice(TARGETS), sources, superclass)


def make_build(rng: random.Random, program: Program, ld64: str, libtool: str) -> Build:
    """Links with lld unless `ld64` names Apple's linker. `libtool` is Apple's, or empty."""
    first, *rest = program.sources
    rng.shuffle(rest)
    build = Build([], [], [f"{first.stem}.o"])
    while rest:
        count = rng.randint(1, 4)
        group, rest = rest[:count], rest[count:]
        objects = " ".join(f"{source.stem}.o" for source in group)
        name = f"L{len(build.steps)}"
        form = rng.choice(["archive", "archive", "archive", "objects", "prelink"])
        # Apple's tools here may be too old for this compiler's bitcode.
        native = not any(source.flags for source in group)
        if form == "prelink" and ld64 and native:
            arch = program.target.split("-")[0]
            prelink = f"{shlex.quote(ld64)} -r -keep_private_externs -arch {arch}"
            build.steps.append(f"{prelink} {objects} -o {name}.o")
            build.inputs.append(f"{name}.o")
        elif form == "archive":
            tools = ["llvm-libtool-darwin -static -o", "llvm-ar rcs"]
            tools += [f"{shlex.quote(libtool)} -static -o"] * 2 if libtool and native else []
            build.steps.append(f"{rng.choice(tools)} lib{name}.a {objects}")
            build.archives.append(name)
            forms = [f"./lib{name}.a", f"-l{name}"] * 3 + [f"-Wl,-hidden-l{name}"]
            forms += [f"-Wl,-force_load,./lib{name}.a", f"-force_load ./lib{name}.a"]
            # lld fetches automatic libraries too late for bitcode, and writes a broken image.
            forms += [f"auto{name}.o"] if native or ld64 else []
            build.inputs.append(rng.choice(forms))
            if build.inputs[-1].startswith("auto"):
                build.auto_linked.append(name)
            if rng.random() < 0.15:
                build.inputs.append(f"-l{name}")
        else:
            build.inputs += objects.split()
    rng.shuffle(build.inputs)
    merging = ["", "", "-Wl,-no_objc_category_merging"]
    if ld64:
        merging.append("-Wl,-no_objc_category_merging,-no_objc_relative_method_lists")
    else:
        merging += ["-Wl,-objc_category_merging"] * 2
    build.flags = [
        rng.choice(["", "-dynamiclib"]),
        rng.choice(["", "", "-ObjC", "-ObjC", "-ObjC", "-all_load"]),
        rng.choice(["", "", "", "-Wl,-dead_strip"]),
        rng.choice(merging),
    ]
    return build


def make_bundle(rng: random.Random, program: Program, build: Build) -> Bundle:
    """Also adds to the program's link the flags that decide what it exports."""
    stems = [source.stem for source in program.sources]
    calls = [stem for stem in stems[1:] if rng.random() < 0.5]
    text = "".join(f"void {call}(void);\n" for call in calls)
    text += f"void tests(void) {{ {''.join(f'{call}(); ' for call in calls)}}}\n"
    lists = ["", "", f"-Wl,-unexported_symbol,_{rng.choice(stems)}", "-Wl,-exported_symbol,_u*"]
    lists.append("-Wl,-unexported_symbol,_OBJC_*")
    # Xcode gives a host the first flag, so that it keeps what only the tests use.
    build.flags += ["-Wl,-export_dynamic", rng.choice(lists)]
    loader = "" if "-dynamiclib" in build.flags else "-bundle_loader"
    archives = [f"-l{name}" for name in build.archives if rng.random() < 0.8]
    rng.shuffle(archives)
    arguments = ["-bundle", "-undefined dynamic_lookup", "-Wl,-no_objc_category_merging"]
    arguments += [rng.choice(["", "", "-ObjC"]), "tests.o", loader, "./HOST", *archives]
    return Bundle(text, arguments)
