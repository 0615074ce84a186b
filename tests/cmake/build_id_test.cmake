# Edits each file of a small tree in turn. The build's id must follow all of them, and the id behind
# ETags only those that decide a world's bytes.
cmake_minimum_required(VERSION 3.25)
set(deciding lib/terrain/terrain.cpp lib/formats/png.cpp server/routes/tiles.cpp
  server/routing/links.cpp)
set(others server/web/src/style.css server/http/connection.cpp server/routes/viewer.cpp
  server/render/render_pool.cpp server/export/pyramid.cpp)

function(read_ids build_name render_name)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CMAKE_COMMAND} -DROOT=tree -DINPUTS=inputs.txt -DOUTPUT=ids.cpp -P ${SCRIPT})
  file(STRINGS ids.cpp ${build_name} REGEX "build_id")
  file(STRINGS ids.cpp ${render_name} REGEX "render_id")
  return(PROPAGATE ${build_name} ${render_name})
endfunction()

file(WRITE inputs.txt "")
foreach(file IN LISTS deciding others)
  file(WRITE tree/${file} "before")
  file(APPEND inputs.txt "${file}\n")
endforeach()
foreach(file IN LISTS deciding others)
  read_ids(old_build old_render)
  file(WRITE tree/${file} "after")
  read_ids(build render)
  if(build STREQUAL old_build)
    message(SEND_ERROR "editing ${file} kept the build's id")
  elseif(file IN_LIST deciding AND render STREQUAL old_render)
    message(SEND_ERROR "editing ${file} kept the ETags")
  elseif(file IN_LIST others AND NOT render STREQUAL old_render)
    message(SEND_ERROR "editing ${file} changed the ETags")
  endif()
endforeach()
