find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS url)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG REQUIRED)
find_package(prometheus-cpp REQUIRED CONFIG)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)

# The ids cover source files, and the versions of the libraries that make bytes.
file(GLOB_RECURSE id_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/*pp *pp)
file(GLOB viewer_inputs LIST_DIRECTORIES false CONFIGURE_DEPENDS web/* web/src/* web/src/*/*)
list(APPEND id_inputs ${viewer_inputs})
list(FILTER id_inputs EXCLUDE REGEX "/node_modules/")
list(JOIN id_inputs "\n" id_lines)
string(REPLACE "${PROJECT_SOURCE_DIR}/" "" id_lines "${id_lines}")
file(CONFIGURE OUTPUT build_id_inputs.txt CONTENT "${id_lines}")
pkg_check_modules(codecs QUIET libpng libtiff-4 libwebp)
string(JOIN - codec_versions ${libdeflate_VERSION} ${codecs_libpng_VERSION}
  ${codecs_libtiff-4_VERSION} ${codecs_libwebp_VERSION})
add_custom_command(OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} -DINPUTS=build_id_inputs.txt -DOUTPUT=build_id.cpp
    -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
    -DLIBRARIES=${codec_versions}
    -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${id_inputs} ${CMAKE_CURRENT_BINARY_DIR}/build_id_inputs.txt
    ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  VERBATIM)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER server_sources EXCLUDE REGEX "^(web/|main.cpp)")
add_library(knoll_server STATIC ${server_sources} build_id.cpp)
target_include_directories(knoll_server PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(knoll_server
  PUBLIC knoll_terrain knoll_formats knoll_map Threads::Threads
  PRIVATE Boost::url nlohmann_json::nlohmann_json prometheus-cpp::core
    spdlog::spdlog SQLite::SQLite3 PNG::PNG PkgConfig::libdeflate)
# This code reads what strangers send and has no hot loop, so it keeps its bounds checks.
target_compile_definitions(knoll_server PRIVATE _GLIBCXX_ASSERTIONS)
knoll_warnings(knoll_server)
knoll_precompile(knoll_server <chrono> <filesystem> <nlohmann/json.hpp>)

add_subdirectory(web)

add_executable(knoll main.cpp)
target_include_directories(knoll SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_link_libraries(knoll PRIVATE knoll_server)
set_target_properties(knoll PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing the command line needs no speed, and CLI11 is slow to optimise.
target_compile_options(knoll PRIVATE -O0)
knoll_warnings(knoll)
