find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(libwebp REQUIRED IMPORTED_TARGET libwebp)
knoll_add_tests(export_tests knoll_test_support knoll_terrain
  nlohmann_json::nlohmann_json PNG::PNG SQLite::SQLite3 PkgConfig::libwebp)
