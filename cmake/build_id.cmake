# Run as a script: writes OUTPUT, which defines build_id() as a hash of LIBRARIES and of the files
# listed in INPUTS. Equal sources give an equal id, so replicas built apart share their ETags.
file(STRINGS ${INPUTS} files)
set(hashes "${LIBRARIES}")
foreach(file IN LISTS files)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id "${hashes}")
string(SUBSTRING ${id} 0 16 id)
file(WRITE ${OUTPUT} "#include \"server/config/build.hpp\"

std::string_view knoll::server::version() { return \"${VERSION}\"; }
std::string_view knoll::server::build_id() { return \"${id}\"; }
")
