add_test(NAME build_ids COMMAND ${CMAKE_COMMAND} -DSCRIPT=${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  -P ${CMAKE_CURRENT_SOURCE_DIR}/build_id_test.cmake)
