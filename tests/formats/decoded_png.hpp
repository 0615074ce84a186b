// PNG files read by libpng and zlib, which share no code with the encoder's filter or compressor.
#pragma once

#include <png.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace knoll::test {

struct DecodedPng {
  int columns = 0;
  int rows = 0;
  int pixel_bytes = 0;
  std::vector<std::uint8_t> bytes;

  /// The pixel's bytes as one number, most significant first.
  std::uint32_t code(int column, int row) const {
    std::uint32_t value = 0;
    for (int i = 0; i < pixel_bytes; ++i) {
      value = value << 8 | bytes.at((row * columns + column) * pixel_bytes + i);
    }
    return value;
  }
};

/// Even a warning, such as a wrong checksum or surplus data, throws.
inline DecodedPng decoded_png(std::string_view file) {
  const auto fail = [](png_structp, const char* message) { throw std::runtime_error(message); };
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, fail);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, [](png_structp reader, png_bytep out, std::size_t count) {
    std::string_view& left = *static_cast<std::string_view*>(png_get_io_ptr(reader));
    if (count > left.size()) png_error(reader, "the file is cut short");
    std::memcpy(out, left.data(), count);
    left.remove_prefix(count);
  });
  png_read_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  DecodedPng image;
  image.columns = static_cast<int>(png_get_image_width(png, info));
  image.rows = static_cast<int>(png_get_image_height(png, info));
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  image.pixel_bytes = static_cast<int>(row_bytes / image.columns);
  for (int row = 0; row < image.rows; ++row) {
    const png_byte* first = png_get_rows(png, info)[row];
    image.bytes.insert(image.bytes.end(), first, first + row_bytes);
  }
  png_destroy_read_struct(&png, &info, nullptr);
  return image;
}

}  // namespace knoll::test
