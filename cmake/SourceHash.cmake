# Script: writes to OUTPUT, as a C string, a hash of the contents of the files in SOURCES.
set(hashes "")
foreach(source IN LISTS SOURCES)
  file(SHA1 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
file(WRITE ${OUTPUT} "\"${hash}\"\n")
