#include "formats/png.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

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

/// Compresses into `out` with a search for matches. Gives 0 if that needs more room.
std::size_t with_matches(std::span<const std::uint8_t> bytes, std::span<std::uint8_t> out) {
  return libdeflate_zlib_compress(matching_compressor(), bytes.data(), bytes.size(), out.data(),
                                  out.size());
}

/// Matches pay on flat colours, and save next to nothing on fine shading, where looking for them
/// takes ten times as long as the rest. A trial on a twelfth of the bytes tells the two apart.
bool repays_search(std::span<const std::uint8_t> bytes) {
  // Tuned on the bundled worlds' relief. Shorter pieces miss the matches between rows.
  constexpr std::size_t piece = 4096;
  constexpr std::size_t stride = 12 * piece;
  constexpr std::size_t least_saving_percent = 10;
  if (bytes.size() < stride) return true;
  std::vector<std::uint8_t> trial;
  for (std::size_t at = (stride - piece) / 2; at + piece <= bytes.size(); at += stride) {
    trial.insert(trial.end(), &bytes[at], &bytes[at] + piece);
  }
  const std::size_t room = DeflateWriter::bound(trial.size());
  const Buffer out = buffer(room);
  const std::size_t plain_size = DeflateWriter().write(trial, true, {out.get(), room});
  return with_matches(trial, {out.get(), plain_size * (100 - least_saving_percent) / 100}) > 0;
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

std::string picture_png(std::span<const std::uint8_t> pixels, int columns, Pixel pixel,
                        Search search) {
  const std::size_t row_bytes = static_cast<std::size_t>(columns) * bytes_of(pixel);
  const std::size_t rows = pixels.size() / row_bytes;
  PaethFilter paeth(columns, bytes_of(pixel));
  const std::size_t size = rows * paeth.filtered_bytes();
  const Buffer filtered = buffer(size + PaethFilter::overrun);
  for (std::size_t row = 0; row < rows; ++row) {
    std::memcpy(paeth.row(), &pixels[row * row_bytes], row_bytes);
    paeth.filter(&filtered[row * paeth.filtered_bytes()]);
  }

  const std::span<const std::uint8_t> residuals(filtered.get(), size);
  const std::size_t room = DeflateWriter::bound(size);
  const Buffer plain = buffer(room);
  const std::size_t plain_size = DeflateWriter().write(residuals, true, {plain.get(), room});
  const bool searches = search == Search::always || repays_search(residuals);
  const Buffer matched = buffer(plain_size);
  const std::size_t matched_size =
      searches ? with_matches(residuals, {matched.get(), plain_size}) : 0;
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
