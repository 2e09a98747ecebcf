"""Makes random programs that are dense in defects, and the files that describe how they link."""

import random
from dataclasses import dataclass

CLASSES = ["Ant", "Bee", "Cod", "Doe", "Elk"]
FILES = 6

PRODUCT_TYPES = {"": "tool", ".a": "library.static", ".dylib": "library.dynamic"}


@dataclass
class Program:
    files: dict[str, str]
    # The sources of App, and of each library that it links, in order.
    products: dict[str, list[str]]

    @property
    def sources(self) -> list[str]:
        return [source for group in self.products.values() for source in group]


def startup_body(rng: random.Random, selector: str, number: int) -> str:
    """Statements that the checks of +load and +initialize care about."""
    choices = [
        f"[{rng.choice(CLASSES)} work];",
        f"[{rng.choice(CLASSES)} work];",
        f"count{number}++;",
        f"[super {selector}];",
    ]
    body = " ".join(choice for choice in choices if rng.random() < 0.5)
    if selector == "initialize" and rng.random() < 0.25:
        body = f"if (self != [{rng.choice(CLASSES)} class]) return; {body}"
    return body


def implementation(rng: random.Random, owner: str, number: int) -> str:
    # No two bodies are equal, so that each method of a binary keeps a symbol of its own.
    lines = [f"- (int)own{number} {{ return count{number}; }}"]
    if "(" not in owner:
        lines.append(f"+ (void)work {{ count{number} = 1; }}")
    for index, heading in enumerate(["- (int)a", "- (int)b:(int)x", "+ (int)a", "- (int)size"]):
        if rng.random() < 0.35:
            lines.append(f"{heading} {{ return {number * 10 + index}; }}")
    for selector in ["load", "initialize"]:
        if rng.random() < (0.2 if "(" in owner else 0.5):
            lines.append(f"+ (void){selector} {{ {startup_body(rng, selector, number)} }}")
    return "\n".join([f"static int count{number};", f"@implementation {owner}", *lines, "@end\n"])


def make_program(rng: random.Random) -> Program:
    def interface(heading: str, members: str) -> str:
        size = "@property int size;\n" if rng.random() < 0.3 else ""
        return f"@interface {heading}\n{members}{size}@end\n"

    header = "#import <Foundation/Foundation.h>\n"
    for index, name in enumerate(CLASSES):
        header += interface(
            f"{name} : {rng.choice(['NSObject', *CLASSES[:index]])}", "+ (void)work;\n"
        )
    categories = [f"{rng.choice([*CLASSES, 'NSString'])} (K{i})" for i in range(9)]
    header += "".join(interface(category, "") for category in categories)

    bodies = ['#import "All.h"\n'] * FILES
    for number, owner in enumerate(CLASSES + categories):
        bodies[rng.randrange(FILES)] += implementation(rng, owner, number)
    bodies[0] += "int main(void) { return 0; }\n"

    products = {"App": ["F0.m"]}
    for index in rng.sample(range(1, FILES), FILES - 1):
        product = rng.choice(["App", "libOne.a", "libTwo.a", "libThree.dylib", "libFour.dylib"])
        products.setdefault(product, []).append(f"F{index}.m")
    return Program({"All.h": header} | {f"F{i}.m": b for i, b in enumerate(bodies)}, products)


def objects_of(sources: list[str]) -> list[str]:
    return [source.removesuffix(".m") + ".o" for source in sources]


def link_commands(program: Program, linker: list[str], archiver: str) -> list[list[str]]:
    """The libraries, and then App. `linker` is a command that takes the flags of Apple's."""
    commands = []
    libraries = list(program.products)[1:]
    for library in libraries:
        tool = [archiver, "-static"] if library.endswith(".a") else [*linker, "-dylib"]
        commands.append([*tool, *objects_of(program.products[library]), "-o", library])
    inputs = [*objects_of(program.products["App"]), *libraries]
    return [*commands, [*linker, "-ObjC", *inputs, "-o", "App"]]


def xcode_project(program: Program) -> str:
    """A project.pbxproj with one target for each product."""
    objects = {}

    def add(key: str, isa: str, **fields: str | list[str]) -> str:
        values = {k: f"({', '.join(v)})" if isinstance(v, list) else v for k, v in fields.items()}
        objects[key] = f"isa = {isa}; " + "".join(f"{k} = {v}; " for k, v in values.items())
        return key

    def phase(key: str, isa: str, files: list[str]) -> str:
        return add(key, isa, files=[add(f"use{f}", "PBXBuildFile", fileRef=f) for f in files])

    for source in program.sources:
        add(source, "PBXFileReference", path=source, sourceTree='"<group>"')
    targets = []
    for product, sources in program.products.items():
        stem, dot, suffix = product.removeprefix("lib").partition(".")
        phases = [phase(f"sources{stem}", "PBXSourcesBuildPhase", sources)]
        if product == "App":
            phases.append(phase("links", "PBXFrameworksBuildPhase", list(program.products)[1:]))
        reference = add(product, "PBXFileReference", path=product, sourceTree="BUILT_PRODUCTS_DIR")
        kind = f"com.apple.product-type.{PRODUCT_TYPES[dot + suffix]}"
        fields = {"name": stem, "productReference": reference, "productType": kind}
        targets.append(add(f"target{stem}", "PBXNativeTarget", buildPhases=phases, **fields))
    settings = (
        '{SDKROOT = macosx; CLANG_ENABLE_OBJC_ARC = YES; OTHER_LDFLAGS = "-ObjC"; '
        'PRODUCT_NAME = "$(TARGET_NAME)"; }'
    )
    release = add("release", "XCBuildConfiguration", name="Release", buildSettings=settings)
    add(
        "root",
        "PBXProject",
        buildConfigurationList=add("list", "XCConfigurationList", buildConfigurations=[release]),
        mainGroup=add("group", "PBXGroup", children=program.sources, sourceTree='"<group>"'),
        targets=targets,
    )
    lines = "".join(f"{key} = {{{fields}}};\n" for key, fields in objects.items())
    return f"{{objects = {{\n{lines}}}; rootObject = root; }}\n"
