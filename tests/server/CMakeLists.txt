find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
knoll_add_tests(server_tests
  knoll_server knoll_test_support nlohmann_json::nlohmann_json PNG::PNG ZLIB::ZLIB)
