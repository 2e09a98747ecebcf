add_custom_command(
  OUTPUT Options.inc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td)

# All but `main`, so that tests and fuzzers can link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /Main.cpp$)
add_library(catscanTool STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/Options.inc)
target_include_directories(catscanTool PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(catscanTool PUBLIC catscanOutput catscanDiff)
target_precompile_headers(catscanTool REUSE_FROM catscanLLVMHeaders)

add_executable(catscan Main.cpp)
target_link_libraries(catscan PRIVATE catscanTool catscanStaticLLVM)
target_precompile_headers(catscan REUSE_FROM catscanLLVMHeaders)
