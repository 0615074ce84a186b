#include "formats/png_file.hpp"

#include <libdeflate.h>
#include <png.h>

#include <array>
#include <new>
#include <stdexcept>
#include <utility>

namespace knoll::formats {

PngFile::PngFile(Sink sink) : sink_(std::move(sink)) {
  png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  info_ = png_create_info_struct(png_);
  if (info_ == nullptr) {
    png_destroy_write_struct(&png_, nullptr);
    throw std::bad_alloc();
  }
  const auto write = [](png_structp png, png_bytep bytes, std::size_t size) {
    PngFile& file = *static_cast<PngFile*>(png_get_io_ptr(png));
    if (file.failure_) return;
    try {
      file.put(bytes, size);
    } catch (...) {
      file.failure_ = std::current_exception();
    }
  };
  png_set_write_fn(png_, this, write, [](png_structp) {});
}

PngFile::~PngFile() { png_destroy_write_struct(&png_, &info_); }

template <class Calls>
void PngFile::guarded(const Calls& calls) {
  if (setjmp(png_jmpbuf(png_)) != 0) throw std::runtime_error("libpng could not write the file");
  calls();
  if (failure_) std::rethrow_exception(failure_);
}

void PngFile::write_header(int columns, int rows, Pixel pixel) {
  guarded([&] {
    const int color_type = pixel == Pixel::rgb    ? PNG_COLOR_TYPE_RGB
                           : pixel == Pixel::rgba ? PNG_COLOR_TYPE_RGBA
                                                  : PNG_COLOR_TYPE_GRAY;
    png_set_IHDR(png_, info_, columns, rows, pixel == Pixel::gray16 ? 16 : 8, color_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png_, info_);
  });
}

// png_write_chunk would take the checksum from zlib, which is a twelfth of a tile's whole cost.
void PngFile::write_pixels(std::span<const std::uint8_t> compressed) {
  constexpr std::string_view name = "IDAT";
  const auto put_number = [&](std::uint32_t number) {
    std::array<png_byte, 4> bytes{};
    png_save_uint_32(bytes.data(), number);
    put(bytes.data(), bytes.size());
  };
  put_number(static_cast<std::uint32_t>(compressed.size()));
  put(name.data(), name.size());
  put(compressed.data(), compressed.size());
  put_number(libdeflate_crc32(libdeflate_crc32(0, name.data(), name.size()), compressed.data(),
                              compressed.size()));
}

void PngFile::put(const void* bytes, std::size_t size) {
  sink_(written_, {static_cast<const char*>(bytes), size});
  written_ += size;
}

void PngFile::write_end() {
  guarded([&] { png_write_chunk(png_, reinterpret_cast<png_const_bytep>("IEND"), nullptr, 0); });
}

}  // namespace knoll::formats
