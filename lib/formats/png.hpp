// Pixels as PNG. The bytes are the same on every CPU.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "formats/deflate.hpp"
#include "formats/paeth.hpp"
#include "formats/png_file.hpp"

namespace knoll::formats {

/// Writes a row at a time, in memory that does not grow with the number of rows.
class PngWriter {
 public:
  PngWriter(int columns, int rows, Pixel pixel, Sink sink);

  /// Where to put the next row's pixels.
  std::uint8_t* row() { return paeth_.row(); }
  /// The file is complete after the last row.
  void add_row();

 private:
  int rows_left_;
  PngFile file_;
  PaethFilter paeth_;
  DeflateWriter deflate_;
  std::size_t capacity_;
  std::size_t filled_ = 0;
  std::unique_ptr<std::uint8_t[]> filtered_;
  std::unique_ptr<std::uint8_t[]> compressed_;
};

enum class Search : std::uint8_t {
  always,
  after_trial,  ///< only if a sample of the rows gains by it, which foretells shaded ground well
};

/// For pixels that repeat, such as pictures and rounded heights: it also searches for matches, at
/// about ten times the cost of PngWriter. `pixels` holds whole rows, top first.
std::string picture_png(std::span<const std::uint8_t> pixels, int columns, Pixel pixel,
                        Search search = Search::always);

}  // namespace knoll::formats
