# find_package(knoll) gives the target knoll::knoll.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(hwy)
include(${CMAKE_CURRENT_LIST_DIR}/knoll-targets.cmake)
