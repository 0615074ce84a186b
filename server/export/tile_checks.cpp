#include "server/export/tile_checks.hpp"

#include <libdeflate.h>
#include <png.h>

#include <cstdint>
#include <optional>
#include <string>

#include "formats/little_endian.hpp"

namespace knoll::server {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
/// A chunk's length, type and checksum.
constexpr std::size_t chunk_frame = 12;

constexpr std::size_t sector = 512;

bool is_blank(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == std::string_view::npos;
}

std::uint32_t big_endian(std::string_view bytes) {
  return png_get_uint_32(reinterpret_cast<png_const_bytep>(bytes.data()));
}

/// In the file's own layout. With no gamma chunk in the file, libpng changes no value.
std::optional<std::string> pixels_of(std::string_view png) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&image, png.data(), png.size()) == 0) return std::nullopt;
  std::string pixels(PNG_IMAGE_SIZE(image), '\0');
  if (png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) == 0) return std::nullopt;
  return pixels;
}

}  // namespace

bool is_whole_png(std::string_view bytes) {
  if (!bytes.starts_with(png_signature)) return false;
  bytes.remove_prefix(png_signature.size());
  while (bytes.size() >= chunk_frame && big_endian(bytes) <= bytes.size() - chunk_frame) {
    const std::string_view summed = bytes.substr(4, 4 + big_endian(bytes));
    const std::uint32_t sum = big_endian(bytes.substr(4 + summed.size()));
    if (libdeflate_crc32(0, summed.data(), summed.size()) != sum) return false;
    bytes.remove_prefix(summed.size() + 8);
    if (summed == "IEND") return bytes.empty();
  }
  return false;
}

bool have_same_pixels(std::string_view png, std::string_view other_png) {
  constexpr std::size_t header_end = png_signature.size() + chunk_frame + 13;
  if (png.substr(0, header_end) != other_png.substr(0, header_end)) return false;
  const std::optional<std::string> pixels = pixels_of(png);
  return pixels && pixels == pixels_of(other_png);
}

bool has_riff_length(std::string_view bytes) {
  constexpr std::size_t header_bytes = 8;
  if (bytes.size() <= header_bytes) return false;
  std::string header = "RIFF";
  formats::append<std::uint32_t>(header, bytes.size() - header_bytes);
  return bytes.starts_with(header);
}

bool has_blank_sector(std::string_view bytes) {
  // A whole file may end with a few zeros of padding, which say nothing.
  constexpr std::size_t padding = 8;
  for (std::size_t at = 0; at + padding <= bytes.size(); at += sector) {
    if (is_blank(bytes.substr(at, sector))) return true;
  }
  return false;
}

}  // namespace knoll::server
