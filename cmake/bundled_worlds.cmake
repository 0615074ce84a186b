# Writes a source file that holds config/worlds/*.json, and names it in `result`.
function(knoll_bundle_worlds result)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/worlds/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM id)
    file(READ ${file} text)
    string(APPEND entries "    {\"${id}\", R\"knoll(${text})knoll\"},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/bundled_worlds.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "world/bundled.hpp"

std::span<const knoll::world::BundledWorld> knoll::world::bundled_worlds() {
  static constexpr BundledWorld worlds[] = {
@entries@  };
  return worlds;
}
]])
  set(${result} ${source} PARENT_SCOPE)
endfunction()
