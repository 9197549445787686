# Writes OUTPUT, which defines version() and build_id() from VERSION and the files listed in SOURCES.
set(hashes "")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING "${hash}" 0 12 hash)
file(WRITE "${OUTPUT}" "#include \"grince/base/api.h\"
std::string_view grince::version() { return \"${VERSION}\"; }
std::string_view grince::build_id() { return \"${VERSION}+${hash}\"; }
")
