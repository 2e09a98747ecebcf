# shellcheck shell=bash
# The builds with ASan and UBSan that scripts/sanitize, scripts/coverage and scripts/fuzz use.
llvm=/usr/lib/llvm-22

# usage: build_with FOLDER FLAGS TARGET
build_with() {
  scripts/setup test
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_COMPILER=$llvm/bin/clang -DCMAKE_CXX_COMPILER=$llvm/bin/clang++ \
    -DCATSCAN_SANITIZER_RUNTIME="$($llvm/bin/clang -print-file-name="libclang_rt.asan-$(uname -m).so")" \
    -DCMAKE_CXX_FLAGS="$2 -gline-tables-only -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"
  cmake --build "$1" --target "$3"
}

# For the tests. It is not optimised, as that would take longer than they do. Workers are killed
# rather than asked to exit, so their line counts go straight to a shared file.
sanitized=$PWD/build-sanitize
build_sanitized() {
  build_with "$sanitized" "-O0 -fprofile-instr-generate -fcoverage-mapping -fprofile-continuous \
-fprofile-update=atomic" "$1"
}

# LLVM's libraries are not instrumented, so its containers must not be annotated.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0:max_allocation_size_mb=4096
export UBSAN_OPTIONS=print_stacktrace=1
export ASAN_SYMBOLIZER_PATH=$llvm/bin/llvm-symbolizer
