"""Stands in for xcodebuild: plans a build of the sources in the working directory.

usage: xcodebuild.py SDK [--run]

App/ is the app, and each folder in Pods/ a static library. Files link in the order of their names,
and pods after the app. It writes DerivedData in dd/, a log in build.log and database fragments in
fragments/. With --run it also compiles and links, with LLVM's tools in place of Apple's.
"""

import json
import re
import struct
import subprocess
import sys
from pathlib import Path

SDK = sys.argv[1]
ROOT = Path.cwd()
OBJROOT = ROOT / "dd/Build/Intermediates.noindex"
PRODUCTS = ROOT / "dd/Build/Products/Debug-iphonesimulator"
TARGET = ["-target", "arm64-apple-ios15.0-simulator", "-isysroot", SDK]
TOOLS = "/Applications/Xcode.app/Toolchains/XcodeDefault.xctoolchain/usr/bin/"
tasks = []


def write(file, contents):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return file


def escape(words):
    return " ".join(re.sub(r"([^\w/.,+@:%-])", r"\\\1", str(word)) for word in words)


def plan(target, rule, command, runnable=None):
    tasks.append((target, [str(word) for word in rule], [str(word) for word in command]))
    if runnable and "--run" in sys.argv:
        subprocess.run(runnable, check=True)


def header_map(headers):
    """Clang's format: a header, an open-addressed table of string offsets, and the strings."""
    buckets, strings = [(0, 0, 0)] * 16, b"\0"
    for header in headers:
        offsets = []
        for part in (header.name, f"{header.parent}/", header.name):
            offsets.append(len(strings))
            strings += part.encode() + b"\0"
        slot = sum(header.name.lower().encode()) * 13
        while buckets[slot % 16][0]:
            slot += 1
        buckets[slot % 16] = tuple(offsets)
    head = struct.pack("<IHHIIII", 0x686D6170, 1, 0, 24 + 12 * 16, len(headers), 16, 0)
    return head + b"".join(struct.pack("<III", *bucket) for bucket in buckets) + strings


def compile_target(folder):
    """Plans the target's compiles, and returns its list of objects."""
    name = folder.name
    temp = OBJROOT / "App.build/Debug-iphonesimulator" / f"{name}.build"
    objects = temp / "Objects-normal/arm64"
    headers = write(temp / "project-headers.hmap", header_map(sorted(folder.rglob("*.h"))))
    overlay = write(temp / "overlay.yaml", '{"version": 0, "case-sensitive": "false", "roots": []}')
    common = [*TARGET, "-fobjc-arc", '-DTITLE=@"My Notes"', "-iquote", headers]
    common += ["-ivfsoverlay", overlay, "-fmodules", f"-fmodules-cache-path={ROOT}/dd/Modules"]
    response = write(objects / "0a1b-common-args.resp", escape([*common, "-gmodules"]))
    apple = ["-ivfsstatcache", ROOT / "dd/sdk.cache", "-index-store-path", ROOT / "dd/Index"]
    apple += ["-Werror=xnu-typed-allocators", "-fno-objc-msgsend-selector-stubs"]
    apple += ["-fbuild-session-file=/absent", "-fmodules-validate-once-per-build-session"]
    apple += ["-Xclang", "-fcas-backend", "-mllvm", "-cas-friendly-debug-info"]

    included, real_prefix = [], []
    for prefix in folder.glob("*.pch"):
        shared = OBJROOT / "PrecompiledHeaders/42" / prefix.name
        output = write(Path(f"{shared}.gch"), "CPCH, of another compiler")
        write(Path(f"{shared}.d"), f"dependencies: {escape([prefix])}\n")
        command = [TOOLS + "clang", "-x", "objective-c-header", f"@{response}"]
        plan(name, ["ProcessPCH", output, prefix], [*command, "-c", prefix, "-o", output])
        included, real_prefix = ["-include", shared], ["-include", prefix]

    # A .swift file here holds Objective-C, so that its object can be made without a Swift compiler.
    sources = sorted(folder.rglob("*.m")) + sorted(folder.rglob("*.swift"))
    write(objects / f"{name}.SwiftFileList", escape(s for s in sources if s.suffix == ".swift"))
    file_list = "".join(f"{objects}/{source.stem}.o\n" for source in sources)
    file_list = write(objects / f"{name}.LinkFileList", file_list)
    for source in reversed(sources):
        base = objects / source.stem
        files = ["-MMD", "-MT", "dependencies", "-MF", f"{base}.d", "-c", source, "-o", f"{base}.o"]
        start = [TOOLS + "clang", "-x", "objective-c", *apple]
        end = [*included, "--serialize-diagnostics", f"{base}.dia", *files]
        runnable = ["clang", "-w", "-x", "objective-c", *common, *real_prefix, *files]
        if source.suffix == ".swift":
            plan(name, ["SwiftDriver Compilation", name], ["builtin-Swift-Compilation"], runnable)
            continue
        plan(name, ["CompileC", f"{base}.o", source], [*start, f"@{response}", *end], runnable)
        entry = {"directory": ROOT, "file": source, "arguments": [*start, *common, *end]}
        write(ROOT / f"fragments/{source.name}.0a1b.json", json.dumps(entry, default=str) + ",\n")
    return file_list


def pack(value):
    if value is None:
        return b"\xc0"
    if isinstance(value, int):
        return bytes([0xE0, value])
    if isinstance(value, str):
        return b"\xda" + struct.pack(">H", len(value.encode())) + value.encode()
    return b"\xdc" + struct.pack(">H", len(value)) + b"".join(map(pack, value))


def main():
    (PRODUCTS / "App.app").mkdir(parents=True, exist_ok=True)
    libraries = ["-ObjC", f"-L{PRODUCTS}"]
    for pod in sorted(ROOT.glob("Pods/*")):
        archive = PRODUCTS / f"lib{pod.name}.a"
        words = ["-static", "-filelist", compile_target(pod), "-o", archive]
        runnable = ["llvm-libtool-darwin", *words]
        plan(pod.name, ["Libtool", archive], [TOOLS + "libtool", *words], runnable)
        libraries.append(f"-l{pod.name}")
    app = PRODUCTS / "App.app/App"
    words = ["-filelist", compile_target(ROOT / "App"), *libraries, "-o", app]
    runnable = ["ld64.lld", "-arch", "arm64", "-platform_version", "ios-simulator", "15", "15"]
    runnable += ["-undefined", "dynamic_lookup", "-ignore_auto_link", *words]
    plan("App", ["Ld", app], [TOOLS + "clang", *TARGET, *words], runnable)

    log, rows = "", []
    for target, rule, command in tasks:
        log += f"{escape(rule)} (in target '{target}' from project 'App')\n"
        log += f"    cd {escape([ROOT])}\n    {escape(command)}\n\n"
        fields = {4: rule, 6: [[0, word] for word in command], 9: str(ROOT)}
        rows.append([fields.get(index) for index in range(25)])
    write(ROOT / "build.log", log + "** BUILD SUCCEEDED **\n")
    write(OBJROOT / "XCBuildData/0a1b.xcbuilddata/task-store.msgpack", pack(rows))


main()
