// A zlib stream (RFC 1950, RFC 1951) made for filtered heights. They hold almost no repeats but for
// runs of zeros on flat ground, so it searches for nothing else and spends its time on Huffman
// codes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace knoll::formats {

class DeflateWriter {
 public:
  /// The room that `write` needs for that many bytes.
  static constexpr std::size_t bound(std::size_t bytes) { return 2 * bytes + 512; }

  /// Compresses `bytes` (under 2 GiB) as one block with its own code, and returns how much of `out`
  /// was filled. The pieces, up to the one with `is_last`, join into the stream.
  std::size_t write(std::span<const std::uint8_t> bytes, bool is_last, std::span<std::uint8_t> out);

 private:
  std::uint64_t pending_ = 0x0178;  // starts as the zlib header: 32 KiB window, fastest
  std::uint64_t pending_bits_ = 16;
  std::uint32_t adler_ = 1;
};

}  // namespace knoll::formats
