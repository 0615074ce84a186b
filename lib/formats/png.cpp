#include "formats/png.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace knoll::formats {
namespace {

/// One 256-pixel RGB tile, which stays in the L2 cache with its output.
constexpr std::size_t block_bytes = 200'000;

using Buffer = std::unique_ptr<std::uint8_t[]>;

Buffer buffer(std::size_t bytes) { return std::make_unique_for_overwrite<std::uint8_t[]>(bytes); }

libdeflate_compressor* matching_compressor() {
  constexpr int level = 2;  // level 6 takes three times as long for under a tenth less
  using Owner = std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>;
  thread_local Owner compressor(nullptr, libdeflate_free_compressor);
  if (!compressor) compressor.reset(libdeflate_alloc_compressor(level));
  if (!compressor) throw std::bad_alloc();
  return compressor.get();
}

}  // namespace

PngWriter::PngWriter(int columns, int rows, Pixel pixel, Sink sink)
    : rows_left_(rows),
      file_(std::move(sink)),
      paeth_(columns, bytes_of(pixel)),
      capacity_(std::min(paeth_.filtered_bytes() * rows, paeth_.filtered_bytes() + block_bytes)),
      filtered_(buffer(capacity_ + PaethFilter::overrun)),
      compressed_(buffer(DeflateWriter::bound(capacity_))) {
  file_.write_header(columns, rows, pixel);
}

void PngWriter::add_row() {
  paeth_.filter(&filtered_[filled_]);
  filled_ += paeth_.filtered_bytes();
  const bool is_last = --rows_left_ == 0;
  if (!is_last && filled_ < block_bytes) return;
  const std::span<std::uint8_t> out(compressed_.get(), DeflateWriter::bound(capacity_));
  file_.write_pixels(out.first(deflate_.write({filtered_.get(), filled_}, is_last, out)));
  filled_ = 0;
  if (is_last) file_.write_end();
}

std::string picture_png(std::span<const std::uint8_t> pixels, int columns, Pixel pixel) {
  const std::size_t row_bytes = static_cast<std::size_t>(columns) * bytes_of(pixel);
  const std::size_t rows = pixels.size() / row_bytes;
  PaethFilter paeth(columns, bytes_of(pixel));
  const std::size_t size = rows * paeth.filtered_bytes();
  const Buffer filtered = buffer(size + PaethFilter::overrun);
  for (std::size_t row = 0; row < rows; ++row) {
    std::memcpy(paeth.row(), &pixels[row * row_bytes], row_bytes);
    paeth.filter(&filtered[row * paeth.filtered_bytes()]);
  }

  // Matches pay on flat colours and lose on fine shading. Trying without them costs little.
  const std::size_t room = DeflateWriter::bound(size);
  const Buffer plain = buffer(room);
  const std::size_t plain_size =
      DeflateWriter().write({filtered.get(), size}, true, {plain.get(), room});
  const Buffer matched = buffer(plain_size);
  const std::size_t matched_size = libdeflate_zlib_compress(matching_compressor(), filtered.get(),
                                                            size, matched.get(), plain_size);
  const std::span<const std::uint8_t> compressed = matched_size > 0
                                                       ? std::span(matched.get(), matched_size)
                                                       : std::span(plain.get(), plain_size);

  std::string bytes;
  bytes.reserve(compressed.size() + 64);
  PngFile file(sink_into(bytes));
  file.write_header(columns, static_cast<int>(rows), pixel);
  file.write_pixels(compressed);
  file.write_end();
  return bytes;
}

}  // namespace knoll::formats
