# knoll_map: a world in, vector tiles out.
find_package(Boost 1.81 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(knoll_map STATIC ${sources})
target_link_libraries(knoll_map PUBLIC knoll_formats PRIVATE Boost::headers)
knoll_warnings(knoll_map)
knoll_precompile(knoll_map)
