"""usage: init_traces.py SEED COUNT

Compares `catscan init-order` with what COUNT random class hierarchies do on the GNU runtime.
"""

import json
import random
import subprocess
import sys
from pathlib import Path

PRELUDE = """
int printf(const char *, ...);
const char *class_getName(Class);
__attribute__((objc_root_class)) @interface Root { Class isa; }
+ (Class)class;
@end
@implementation Root
+ (Class)class { return self; }
@end
"""


def statement(rng, name, classes):
    other = rng.choice(classes)
    send = rng.choice([f"[{other} class];", f"[{other} help];", f"wake{other}();", "[self help];"])
    return rng.choice(
        [
            send,
            send,
            f"if (self == [{name} class]) {send}",
            f"if ([self class] != [{name} class]) {send}",
            f"{{\nstatic int done;\nif (!done) {{ done = 1; {send} }} }}",
        ]
    )


def initialize(rng, name, label, classes, can_call_super):
    body = [statement(rng, name, classes) for _ in range(rng.randrange(3))]
    if can_call_super and rng.random() < 0.3:
        body.insert(rng.randrange(len(body) + 1), "[super initialize];")
    trace = f'printf("+[{label} initialize] %s\\n", class_getName(self));'
    return "\n".join(["+ (void)initialize {", trace, *body, "}"])


def hierarchy(rng, prefix):
    classes = [f"{prefix}{letter}" for letter in "ABCDEFG"]
    heads, bodies, answers = [], [], {"Root": False}
    for index, name in enumerate(classes):
        parent = rng.choice(["Root", *classes[:index]])
        own, in_category = rng.random() < 0.6, rng.random() < 0.15
        answers[name] = own or in_category or answers[parent]
        heads.append(f"@interface {name} : {parent}\n+ (void)help;\n+ (void)initialize;\n@end")
        heads.append(f"void wake{name}(void) {{ [{name} class]; }}")
        bodies.append(f"@implementation {name}\n+ (void)help {{ [{rng.choice(classes)} class]; }}")
        if own:
            bodies.append(initialize(rng, name, name, classes, answers[parent]))
        bodies.append("@end")
        if in_category:
            method = initialize(rng, name, f"{name}(Extra)", classes, answers[parent])
            bodies.append(f"@implementation {name} (Extra)\n{method}\n@end")
    return "\n".join(heads + bodies), rng.choice(classes[3:])


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def by_turn(calls, found):
    for call in calls:
        found[call["turn"]] = f"{call['method']} {call['receiver']}"
        by_turn(call["wakes"], found)
    return found


def main(seed, count):
    rng = random.Random(seed)
    sources, firsts = zip(*(hierarchy(rng, f"P{index}") for index in range(count)))
    start = "id objc_getClass(const char *);\n"
    start += "int main(int argc, char **argv) { [objc_getClass(argv[1]) class]; return 0; }\n"
    Path("Program.m").write_text("\n".join([PRELUDE, *sources, start]))
    output("gcc", "-w", "Program.m", "-lobjc", "-o", "program")
    calls = 0
    for first in firsts:
        real = output("./program", first).splitlines()
        answer = output("catscan", "init-order", first, "--format=json", "Program.m", "--", "-w")
        predicted = [call for _, call in sorted(by_turn(json.loads(answer)["calls"], {}).items())]
        assert predicted == real, f"{first}: predicted {predicted}, but ran {real}"
        calls += len(real)
    assert calls > count, "the programs do too little"
    print(f"{count} traces of {calls} calls agree")


main(*map(int, sys.argv[1:]))
