# knoll_formats: samples in, files out.
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(libwebp REQUIRED IMPORTED_TARGET libwebp)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Its loops over bytes are vectorised only at this level.
set_source_files_properties(shading.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
add_library(knoll_formats STATIC ${sources})
target_link_libraries(knoll_formats
  PUBLIC knoll_terrain
  PRIVATE PNG::PNG TIFF::TIFF PkgConfig::libdeflate PkgConfig::libwebp
    nlohmann_json::nlohmann_json)
target_include_directories(knoll_formats SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
knoll_warnings(knoll_formats)
knoll_precompile(knoll_formats)
