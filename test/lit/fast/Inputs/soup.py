"""usage: soup.py SEED SOURCES

Writes headers that depend on each other and on macros in careless ways, and sources that include
them in random orders. Each source is valid, and its facts show what it was able to see.
"""

import random
import sys
from pathlib import Path

rng = random.Random(int(sys.argv[1]))
HEADERS, CLASSES, MACROS = 14, 5, 4


def include(below):
    return f'#{rng.choice(["import", "include"])} "h{rng.randrange(below)}.h"\n'


def once(name, text):
    """Whichever header comes first makes the declaration."""
    return f"#ifndef HAS_{name}\n#define HAS_{name}\n{text}\n#endif\n"


def given(name, text):
    return f"#ifdef HAS_{name}\n{text}\n#endif\n"


def macro():
    name = f"M{rng.randrange(MACROS)}"
    return f"#undef {name}\n" + rng.choice(["", f"#define {name} 1\n", f"#define {name} 2\n"])


def declaration(tag):
    n = rng.randrange(CLASSES)
    kind = rng.choice(["int", "long", "float", "id"])
    parent = f"C{rng.randrange(n)}" if n else "Root"
    method = f"- ({kind})m{rng.randrange(3)};"
    adopts = f"#ifdef HAS_P{n}\n<P{n}>\n#endif"
    interface = f"@interface C{n} : {parent}\n{adopts}\n{method}\n@property int p{n};\n@end"
    extension = f"@interface C{n} () {{ int v{tag}; }}\n@property int e{tag};\n@end"
    return rng.choice(
        [
            f"@class C{n};\n",
            f"@protocol P{n};\n",
            f"struct S{n};\n",
            f"int f{n}(void);\n",
            macro(),
            once(f"T{n}", f"typedef {kind} T{n};"),
            once(f"S{n}", f"struct S{n} {{ {kind} field; }};"),
            once(f"P{n}", f"@protocol P{n}\n{method}\n@end"),
            once(f"F{n}", f"int g{n}(void); static inline int F{n}(void) {{ return g{n}(); }}"),
            given(parent, once(f"C{n}", interface)),
            given(parent, once(f"C{n}", interface)),
            given(f"C{n}", once(tag, f"@interface C{n} (K{tag})\n{method}\n@end")),
            given(f"C{n}", once(tag, extension)),
            given(f"T{n}", once(tag, f"@interface Root (K{tag})\n- (T{n})m0;\n@end")),
            f"#if M{rng.randrange(MACROS)} == 1\n{include(HEADERS)}#endif\n",
        ]
    )


def code(n):
    methods = "".join(f"- (int)m{i} {{ return 0; }}\n" for i in range(3))
    category = f"@implementation C{n} (Mine)\n{methods}- (void)s:(struct S{n} *)s {{}}\n@end"
    own = f"@interface C{n} ()\n@property float mine;\n@end\n@implementation C{n}\n@end"
    return rng.choice(
        [
            f"struct S{n};\n" + given(f"C{n}", category),
            given(f"C{n}", own),
            f"@class C{n};\nid make{n}(void) {{ return [C{n} new]; }}\n",
            f"int g{n}(void) {{ return {n}; }}\n",
            given(f"F{n}", f"int call{n}(void) {{ return F{n}(); }}"),
            f"#if M{n % MACROS} == 2\nint sawTwo{n};\n#endif\n",
        ]
    )


root = "@class C1; @protocol P1; struct S1; int g1(void);\n@interface Root\n+ (id)new;\n@end"
Path("root.h").write_text(once("Root", root))
Path("module.modulemap").write_text('module Root { header "root.h" export * }')
for h in range(HEADERS):
    parts = [declaration(f"X{h}x{i}") for i in range(6)]
    if h > 0:
        parts.insert(rng.randrange(6), include(h))
    body = '#import "root.h"\n' + "".join(parts)
    # A header with no guard must not reach itself.
    guards = [f"#pragma once\n{body}", once(f"H{h}", body)]
    Path(f"h{h}.h").write_text(rng.choice(guards + [body] * 3 * ("#if M" not in body)))
for s in range(int(sys.argv[2])):
    top = [macro() if rng.random() < 0.2 else include(HEADERS) for _ in range(rng.randint(1, 7))]
    parts = [code(n) + include(HEADERS) * (rng.random() < 0.1) for n in range(CLASSES)]
    parts.append(given("Root", f"@implementation Root (S{s})\n- (int)m0 {{ return 0; }}\n@end"))
    Path(f"s{s}.m").write_text("".join(top + parts))
