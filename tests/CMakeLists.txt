find_package(GTest REQUIRED)
find_package(fmt REQUIRED)

# Every test program borrows this target's precompiled header. Tests are built unoptimised, which
# halves their compile time; the code under test is not.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(knoll_test_headers STATIC ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_compile_options(knoll_test_headers PUBLIC -O0)
target_link_libraries(knoll_test_headers PUBLIC GTest::gmock fmt::fmt)
knoll_precompile(knoll_test_headers <filesystem> <gmock/gmock.h>)

# One test program per folder, from every .cpp in it. Further arguments are libraries to link.
function(knoll_add_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_precompile_headers(${name} REUSE_FROM knoll_test_headers)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE KNOLL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE knoll_test_headers GTest::gtest_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# The lines of that folder never change, and since fmt 12 the header that it includes is not enough.
target_compile_options(compatibility_tests PRIVATE -include fmt/format.h)
