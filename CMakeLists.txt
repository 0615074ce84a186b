cmake_minimum_required(VERSION 3.25)
project(knoll VERSION 0.2.0 DESCRIPTION "Terrain tile server" LANGUAGES CXX)

include(cmake/compiler.cmake)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

add_subdirectory(lib)
add_subdirectory(server)
include(cmake/install.cmake)

# Unless told otherwise, the tests are built wherever their libraries are installed.
find_package(GTest QUIET CONFIG)
find_package(rapidcheck QUIET CONFIG)
if(KNOLL_TESTS OR (NOT DEFINED KNOLL_TESTS AND TARGET GTest::gmock AND rapidcheck_FOUND))
  enable_testing()
  add_subdirectory(tests)
endif()
