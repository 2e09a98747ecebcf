configure_file(Support/Version.h.in Support/Version.h)

# One library per folder. A layer may use only the layers that it names.
function(catscan_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "HEADERS" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(catscan${name} STATIC ${sources})
  list(TRANSFORM layer_USES PREPEND catscan)
  target_link_libraries(catscan${name} PUBLIC catscanFlags ${layer_USES})
  target_precompile_headers(catscan${name} REUSE_FROM catscan${layer_HEADERS}Headers)
endfunction()

catscan_layer(Support HEADERS LLVM)
catscan_layer(Facts   HEADERS LLVM  USES Support)
catscan_layer(MachO   HEADERS LLVM  USES Facts)
catscan_layer(Build   HEADERS LLVM  USES MachO)
catscan_layer(Extract HEADERS Clang USES Build)
catscan_layer(Link    HEADERS LLVM  USES Build)
catscan_layer(Runtime HEADERS LLVM  USES Link)
catscan_layer(Checks  HEADERS LLVM  USES Runtime)
catscan_layer(Report  HEADERS LLVM  USES Checks)
catscan_layer(Driver  HEADERS LLVM  USES Extract Report)

add_custom_command(
  OUTPUT Driver/Options.inc
  COMMAND ${CMAKE_COMMAND} -E make_directory Driver
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Driver/Options.td -o Driver/Options.inc
  DEPENDS Driver/Options.td)
target_sources(catscanDriver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/Driver/Options.inc)

# The HTML report's page, as a string literal.
file(READ Report/Page.html page)
file(CONFIGURE OUTPUT Report/Page.inc CONTENT "R\"page(@page@)page\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Report/Page.html)

# Facts that the plugin wrote are used only by a program that would extract the same ones.
file(GLOB_RECURSE extractor CONFIGURE_DEPENDS Facts/*.h Facts/*.cpp Extract/*.h Extract/*.cpp)
add_custom_command(
  OUTPUT Facts/SourceHash.inc
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${extractor}" -DOUTPUT=Facts/SourceHash.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/SourceHash.cmake
  DEPENDS ${extractor}
  COMMENT "Hashing the extractor's sources"
  VERBATIM)
target_sources(catscanFacts PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/Facts/SourceHash.inc)
