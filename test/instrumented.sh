# shellcheck shell=bash
# The one instrumented build, which scripts/sanitize, scripts/coverage and scripts/fuzz share.
instrumented=$PWD/build-instrumented
llvm=/usr/lib/llvm-22

# usage: build_instrumented [TARGET]
build_instrumented() {
  scripts/setup test
  # Workers are killed rather than asked to exit, so their counts go straight to a shared file.
  cmake -S . -B "$instrumented" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_COMPILER=$llvm/bin/clang -DCMAKE_CXX_COMPILER=$llvm/bin/clang++ \
    -DCATSCAN_SANITIZER_RUNTIME="$($llvm/bin/clang -print-file-name="libclang_rt.asan-$(uname -m).so")" \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
-fno-sanitize=vptr -fno-sanitize-recover=all -fprofile-instr-generate -fcoverage-mapping \
-fprofile-continuous -fprofile-update=atomic"
  cmake --build "$instrumented" --target "${1:-all}"
}

# LLVM's libraries are not instrumented, so its containers must not be annotated.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0:max_allocation_size_mb=4096
export UBSAN_OPTIONS=print_stacktrace=1
export ASAN_SYMBOLIZER_PATH=$llvm/bin/llvm-symbolizer
