# knoll_terrain: world files in, heights and features out. It is the library that gets installed.
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/geotiff.cmake)

file(GLOB_RECURSE terrain_sources CONFIGURE_DEPENDS
  api/*.cpp math/*.cpp params/*.cpp places/*.cpp rasters/*.cpp assets/*.cpp terrain/*.cpp
  grid/*.cpp features/*.cpp world/*.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/bundled_worlds.cmake)
knoll_bundle_worlds(bundled_source)
add_library(knoll_terrain STATIC ${terrain_sources} ${bundled_source})
target_include_directories(knoll_terrain PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(knoll_terrain PUBLIC cxx_std_20)
# It may end up inside a plug-in. Hidden symbols keep that from costing any inlining.
set_target_properties(knoll_terrain PROPERTIES EXPORT_NAME knoll OUTPUT_NAME knoll
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(knoll_terrain
  PUBLIC hwy::hwy fmt::fmt
  PRIVATE PNG::PNG TIFF::TIFF knoll::geotiff $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(knoll_terrain SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
knoll_warnings(knoll_terrain)
knoll_precompile(knoll_terrain)

# Kernels and the loops between them rely on unrolling and auto-vectorisation. A precompiled header
# must have the flags of the files that use it, so with one the whole target is built alike.
set(hot_sources ${terrain_sources})
list(FILTER hot_sources INCLUDE REGEX "/lib/(places|rasters|terrain)/")
if(CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -O3)
else()
  target_compile_options(knoll_terrain PRIVATE -O3)
endif()

# Instrumenting a kernel's inlined temporaries takes minutes a file. The fuzzers leave kernels out,
# and the other presets check only their loads and stores.
if(KNOLL_SANITIZE)
  list(FILTER hot_sources INCLUDE REGEX "/noise/(types|kernels)/")
  if(KNOLL_FUZZ)
    list(APPEND hot_sources terrain/water/channels.cpp terrain/water/hillsides.cpp)
  endif()
  set(lighter -O3 -g0 -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
  if(KNOLL_FUZZ)
    set(lighter -fno-sanitize=all)
  endif()
  set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "${lighter}")
endif()

add_subdirectory(formats)
add_subdirectory(map)
