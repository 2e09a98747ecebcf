# Linted with the other tests, but linked only by scripts/fuzz, which builds with the sanitizers.
add_executable(catscan-fuzz EXCLUDE_FROM_ALL Fuzzer.cpp)
target_link_libraries(catscan-fuzz PRIVATE catscanTool catscanStaticLLVM LLVMAsmParser LLVMBitWriter)
target_link_options(catscan-fuzz PRIVATE -fsanitize=fuzzer)
target_precompile_headers(catscan-fuzz REUSE_FROM catscanLLVMHeaders)
