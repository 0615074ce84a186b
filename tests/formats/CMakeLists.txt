find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
knoll_add_tests(formats_tests knoll_formats knoll_test_support PNG::PNG TIFF::TIFF ZLIB::ZLIB rapidcheck
  nlohmann_json::nlohmann_json)
