// The frame of a PNG file around pixels that are already compressed, written by libpng but for the
// data chunks. It holds no
// gamma or colour chunk: browsers would apply them to the heights.
#pragma once

#include <cstdint>
#include <exception>
#include <span>

#include "formats/sink.hpp"

struct png_struct_def;
struct png_info_def;

namespace knoll::formats {

enum class Pixel : std::uint8_t { gray8 = 1, gray16 = 2, rgb = 3, rgba = 4 };

constexpr int bytes_of(Pixel pixel) { return static_cast<int>(pixel); }

class PngFile {
 public:
  explicit PngFile(Sink sink);
  ~PngFile();
  PngFile(const PngFile&) = delete;
  PngFile& operator=(const PngFile&) = delete;

  void write_header(int columns, int rows, Pixel pixel);
  /// The next piece of the zlib stream.
  void write_pixels(std::span<const std::uint8_t> compressed);
  void write_end();

 private:
  void put(const void* bytes, std::size_t size);

  template <class Calls>
  void guarded(const Calls& calls);

  Sink sink_;
  std::uint64_t written_ = 0;
  std::exception_ptr failure_;  // kept while libpng's C frames are on the stack
  png_struct_def* png_ = nullptr;
  png_info_def* info_ = nullptr;
};

}  // namespace knoll::formats
