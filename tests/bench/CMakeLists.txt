# scripts/bench builds and runs this. Any .cpp added here joins it.
find_package(benchmark QUIET)
find_library(NOISE_LIBRARY noise)
if(NOT benchmark_FOUND OR NOT NOISE_LIBRARY)
  return()
endif()
find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(knoll_bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(knoll_bench PRIVATE
  knoll_server knoll_test_support benchmark::benchmark PNG::PNG ${NOISE_LIBRARY})
set_target_properties(knoll_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
