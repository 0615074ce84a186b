cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
find_package(knoll 0.1 REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE knoll::knoll)

# A game engine's plug-in is a shared library.
add_library(plugin SHARED main.cpp)
target_link_libraries(plugin PRIVATE knoll::knoll)
