# Link this to start the real program and talk to it.
add_library(knoll_test_support STATIC client.cpp process.cpp server.cpp temp_dir.cpp)
target_include_directories(knoll_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(knoll_test_support PRIVATE KNOLL_PROGRAM="$<TARGET_FILE:knoll>")
target_compile_options(knoll_test_support PRIVATE -O0)
target_link_libraries(knoll_test_support PRIVATE GTest::gtest)
add_dependencies(knoll_test_support knoll)
