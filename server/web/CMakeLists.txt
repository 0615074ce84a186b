# The viewer: bundled by esbuild from the lock file's packages, and compiled in as gzip.
option(KNOLL_VIEWER "Build the viewer at /, which needs Node.js and npm" ON)
if(NOT KNOLL_VIEWER)
  target_sources(knoll_server PRIVATE no_assets.cpp)
  return()
endif()

find_program(KNOLL_NODE NAMES node nodejs)
find_program(KNOLL_NPM npm)
if(NOT KNOLL_NODE OR NOT KNOLL_NPM)
  message(FATAL_ERROR "The viewer needs Node.js 18 and npm. -DKNOLL_VIEWER=OFF leaves it out.")
endif()

configure_file(package.json package.json COPYONLY)
configure_file(package-lock.json package-lock.json COPYONLY)
add_custom_command(OUTPUT packages.stamp
  COMMAND ${KNOLL_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
    --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Installing the viewer's packages"
  VERBATIM)

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT assets.cpp
  COMMAND ${KNOLL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js assets.cpp
  DEPENDS bundle.js ${viewer_sources} packages.stamp
  COMMENT "Bundling the viewer"
  VERBATIM)

add_library(knoll_viewer STATIC assets.cpp)
target_include_directories(knoll_viewer PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(knoll_server PRIVATE knoll_viewer)
