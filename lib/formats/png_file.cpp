#include "formats/png_file.hpp"

#include <png.h>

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
      file.sink_(file.written_, {reinterpret_cast<const char*>(bytes), size});
      file.written_ += size;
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

void PngFile::write_pixels(std::span<const std::uint8_t> compressed) {
  guarded([&] {
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>("IDAT"), compressed.data(),
                    compressed.size());
  });
}

void PngFile::write_end() {
  guarded([&] { png_write_chunk(png_, reinterpret_cast<png_const_bytep>("IEND"), nullptr, 0); });
}

}  // namespace knoll::formats
