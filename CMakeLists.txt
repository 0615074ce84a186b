cmake_minimum_required(VERSION 3.25)
project(knoll VERSION 0.1.0 DESCRIPTION "Terrain tile server" LANGUAGES CXX)

option(KNOLL_TESTS "Build the tests" ON)

include(cmake/compiler.cmake)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

add_subdirectory(lib)

if(KNOLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
