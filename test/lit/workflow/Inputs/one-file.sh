# shellcheck shell=bash
# A project that lists the files of the folder `Code` as lying in `code`. A and B conflict.
mkdir App.xcodeproj Code
cp "$(dirname "${BASH_SOURCE[0]}")/one-file.pbxproj" App.xcodeproj/project.pbxproj
mv Dog.h Dog.m Code
category Code/A.m A beg
category Code/B.m B beg
commit

# usage: try_spellings FOLDER
# Expects the same answers whichever name of the folder the user gives.
try_spellings() {
  expect 1 ONCE App.xcodeproj "$1/A.m" &&
    expect 0 NONE App.xcodeproj "$1/Dog.m" &&
    for pattern in "$1" "$1/A.m" "/$1/A*"; do
      echo "exclude: ['$pattern', '!Dog.m']" >.catscan.yaml && expect 0 EXCLUDED App.xcodeproj || return
    done &&
    echo "hide: [$1/]" >.catscan.yaml && expect 0 HIDDEN App.xcodeproj && rm .catscan.yaml &&
    expect 0 SAME --diff-base=HEAD App.xcodeproj "$1/A.m" &&
    category Code/A.m A beg sit && expect 1 NEW --diff-base=HEAD App.xcodeproj "$1/A.m" &&
    category Code/A.m A beg
}
