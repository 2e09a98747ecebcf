# shellcheck shell=bash
# Makes the test's folder a git repository with a class Dog, and defines helpers to change it.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test
export GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_EMAIL=test@example.com
git init -q -b main .
printf '@interface Dog\n@end\n' >Dog.h
printf '#import "Dog.h"\n@implementation Dog\n- (void)sit {}\n@end\n' >Dog.m

# usage: category FILE NAME SELECTOR...
# Writes a category on Dog. Its first method is on line 3.
category() {
  mkdir -p "$(dirname "$1")"
  {
    printf '#import "Dog.h"\n@implementation Dog (%s)\n' "$2"
    printf -- '- (void)%s {}\n' "${@:3}"
    echo '@end'
  } >"$1"
}

commit() { git add -A && git commit -q --allow-empty -m "${1:-change}"; }

# usage: expect STATUS PREFIX ARGUMENT...
# Runs catscan, and checks all that it prints against the test's lines with that prefix.
expect() {
  exits "$1" catscan "${@:3}" 2>&1 |
    FileCheck "$TEST" "--check-prefix=$2" --implicit-check-not=warning: --implicit-check-not=error: \
      --implicit-check-not=fixed --implicit-check-not="base is unread"
}

# Every file's name, time and contents, those in .git too.
state() {
  python3 -c 'import hashlib, pathlib
for p in sorted(pathlib.Path().rglob("*")):
    print(p, p.lstat().st_mtime_ns, p.is_file() and hashlib.sha1(p.read_bytes()).hexdigest())'
}
