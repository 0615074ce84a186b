// PNG's Paeth filter (ISO/IEC 15948, 9.4), a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace knoll::formats {

class PaethFilter {
 public:
  /// `filter` may write this far past the end of a row.
  static constexpr std::size_t overrun = 64;

  PaethFilter(int columns, int pixel_bytes);

  std::size_t filtered_bytes() const { return row_bytes_ + 1; }
  /// Where to put the next row's pixels.
  std::uint8_t* row() { return row_.data() + overrun; }
  /// Writes the filter's type and the row's residuals, and moves on a row.
  void filter(std::uint8_t* out);

 private:
  std::size_t pixel_bytes_;
  std::size_t row_bytes_;
  std::vector<std::uint8_t> row_;  // with zeros on both sides
  std::vector<std::uint8_t> above_;
};

}  // namespace knoll::formats
