# Run as a script: writes OUTPUT, which defines the ids in server/config/build.hpp as hashes of
# LIBRARIES and of the sources under ROOT. Equal sources give equal ids, so replicas built apart
# share their ETags.
function(hash_files result)
  set(hashes "${LIBRARIES}")
  foreach(file IN LISTS ARGN)
    file(SHA256 ${ROOT}/${file} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 id "${hashes}")
  string(SUBSTRING ${id} 0 16 id)
  set(${result} ${id} PARENT_SCOPE)
endfunction()

file(STRINGS ${INPUTS} files)
hash_files(build_id ${files})

list(FILTER files INCLUDE REGEX "^(lib/|server/(routes/|routing/|worlds/inline_id))")
list(FILTER files EXCLUDE REGEX
  "^(lib/(api|cache|include)/|server/routes/(numbers|openapi|status|viewer)[.])")
hash_files(render_id ${files})

file(WRITE ${OUTPUT} "#include \"server/config/build.hpp\"

std::string_view knoll::server::version() { return \"${VERSION}\"; }
std::string_view knoll::server::build_id() { return \"${build_id}\"; }
std::string_view knoll::server::render_id() { return \"${render_id}\"; }
")
