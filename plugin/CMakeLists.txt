add_library(catscanEmit OBJECT Emit.cpp)
target_link_libraries(catscanEmit PUBLIC catscanOutput)
target_precompile_headers(catscanEmit REUSE_FROM catscanClangHeaders)

# A module links no LLVM: the host that loads it supplies those symbols.
function(catscan_module name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE catscanEmit)
  target_precompile_headers(${name} REUSE_FROM catscanClangHeaders)
  if(APPLE)
    target_link_options(${name} PRIVATE LINKER:-undefined,dynamic_lookup LINKER:-dead_strip)
  else()
    # Binding its own functions at link time shortens loading, which every compile pays for.
    target_link_options(${name} PRIVATE -fuse-ld=lld -B${LLVM_TOOLS_BINARY_DIR} LINKER:-Bsymbolic-functions
                        LINKER:--gc-sections LINKER:--as-needed LINKER:--exclude-libs,ALL)
  endif()
endfunction()

catscan_module(catscan-plugin ClangPlugin.cpp FactsWriter.cpp)
catscan_module(catscan-tidy TidyModule.cpp)
