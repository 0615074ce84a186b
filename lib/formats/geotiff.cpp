#include "formats/geotiff.hpp"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <utility>
#include <vector>

namespace knoll::formats {
namespace {

constexpr ttag_t pixel_scale_tag = 33550;
constexpr ttag_t tiepoint_tag = 33922;
constexpr ttag_t transformation_tag = 34264;
constexpr ttag_t key_directory_tag = 34735;

constexpr std::array<std::uint16_t, 16> geo_keys{
    1,    1, 0, 3,     // version 1.1.0, with three keys
    1024, 0, 1, 1,     // a projected model
    1025, 0, 1, 1,     // a pixel is an area
    3072, 0, 1, 3857,  // Web Mercator
};

/// A Sink as the seekable file that libtiff expects.
struct Stream {
  Sink sink;
  std::uint64_t position = 0;
  std::uint64_t size = 0;
  std::exception_ptr failure = nullptr;  // kept while libtiff's C frames are on the stack

  static tmsize_t write(thandle_t handle, void* bytes, tmsize_t count) {
    Stream& stream = *static_cast<Stream*>(handle);
    if (stream.failure) return -1;
    try {
      stream.sink(stream.position, {static_cast<char*>(bytes), static_cast<std::size_t>(count)});
    } catch (...) {
      stream.failure = std::current_exception();
      return -1;
    }
    stream.position += count;
    stream.size = std::max(stream.size, stream.position);
    return count;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    Stream& stream = *static_cast<Stream*>(handle);
    const toff_t base = whence == SEEK_END ? stream.size : whence == SEEK_CUR ? stream.position : 0;
    return stream.position = base + offset;
  }
};

TIFF* open_tiff(Stream& stream) {
  const auto read = [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t handle) { return toff_t{static_cast<Stream*>(handle)->size}; };
  const auto stay_quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  if (options == nullptr) return nullptr;
  TIFFOpenOptionsSetErrorHandlerExtR(options, stay_quiet, nullptr);
  TIFF* tiff = TIFFClientOpenExt("heights", "wl", &stream, read, Stream::write, Stream::seek, close,
                                 size, nullptr, nullptr, options);
  TIFFOpenOptionsFree(options);
  return tiff;
}

}  // namespace

class GeoTiffWriter::File {
 public:
  File(const grid::Grid& grid, bool south_first, Sink sink)
      : stream_{std::move(sink)},
        tiff_(open_tiff(stream_), TIFFCleanup),
        rows_(grid.rows),
        row_(grid.columns) {
    check(tiff_ != nullptr);
    set(TIFFTAG_IMAGEWIDTH, grid.columns);
    set(TIFFTAG_IMAGELENGTH, grid.rows);
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_BITSPERSAMPLE, 32);
    set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, 16);
    georeference(grid, south_first);
  }

  void add_row(std::span<const float> heights) {
    std::ranges::copy(heights, row_.begin());  // libtiff may alter what it is given
    check(TIFFWriteScanline(tiff_.get(), row_.data(), rows_written_++, 0) == 1);
    if (rows_written_ == rows_) check(TIFFFlush(tiff_.get()) == 1);
  }

 private:
  void check(bool succeeded) const {
    if (stream_.failure) std::rethrow_exception(stream_.failure);
    if (!succeeded) throw std::runtime_error("libtiff could not write the file");
  }

  template <class... Values>
  void set(ttag_t tag, Values... values) {
    check(TIFFSetField(tiff_.get(), tag, values...) == 1);
  }

  template <class Number, std::size_t count>
  void set_array(ttag_t tag, TIFFDataType type, const std::array<Number, count>& values) {
    static char name[] = "GeoTIFF";
    const TIFFFieldInfo field{tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, 1, 1, name};
    check(TIFFMergeFieldInfo(tiff_.get(), &field, 1) == 0);
    set(tag, static_cast<int>(count), values.data());
  }

  void georeference(const grid::Grid& grid, bool south_first) {
    const double step = grid.spacing;
    const double west = (grid.first_column - 0.5) * step;
    const double north = (0.5 - grid.first_row) * step;
    const double south = (0.5 - grid.first_row - grid.rows) * step;
    if (south_first) {
      set_array(
          transformation_tag, TIFF_DOUBLE,
          std::array<double, 16>{step, 0, 0, west, 0, step, 0, south, 0, 0, 0, 0, 0, 0, 0, 1});
    } else {
      set_array(pixel_scale_tag, TIFF_DOUBLE, std::array<double, 3>{step, step, 0});
      set_array(tiepoint_tag, TIFF_DOUBLE, std::array<double, 6>{0, 0, 0, west, north, 0});
    }
    set_array(key_directory_tag, TIFF_SHORT, geo_keys);
  }

  Stream stream_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_;
  int rows_;
  int rows_written_ = 0;
  std::vector<float> row_;
};

GeoTiffWriter::GeoTiffWriter(const grid::Grid& grid, bool south_first, Sink sink)
    : file_(std::make_unique<File>(grid, south_first, std::move(sink))) {}

GeoTiffWriter::~GeoTiffWriter() = default;

void GeoTiffWriter::add_row(std::span<const float> heights) { file_->add_row(heights); }

}  // namespace knoll::formats
