// Counts the samples that an export could not hold as they were, to warn of them at its end.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <limits>
#include <mutex>

#include "formats/raster.hpp"

namespace knoll::server {

/// Any number of threads may share one.
class Clipping {
 public:
  /// Every raster that is added must differ from `model` in its grid and footprint alone.
  Clipping(const terrain::Terrain& terrain, formats::Raster model);

  /// `first` is the band's first row, in the file's order.
  void add(const formats::Raster& raster, const formats::Band& band, int first,
           const terrain::Call& call);

  /// The least and the greatest value in any band.
  std::array<float, 2> extremes() const { return extremes_; }
  /// Whether any value lay beyond what the file's codes span.
  bool has_clipped_codes() const { return beyond_codes_.clipped > 0; }
  void print_warnings() const;

 private:
  struct Share {
    std::atomic<std::uint64_t> clipped = 0;
    std::atomic<std::uint64_t> of = 0;

    void add(std::uint64_t more_clipped, std::uint64_t more);
    std::string text() const;
  };

  /// Samples every `stride`th place again, without the world's range.
  void add_ground(const grid::Grid& grid, double footprint, int stride, const terrain::Call& call);

  const terrain::Terrain& terrain_;
  formats::Raster model_;
  std::mutex mutex_;
  std::array<float, 2> extremes_{std::numeric_limits<float>::max(),
                                 std::numeric_limits<float>::lowest()};
  Share beyond_codes_;
  Share beyond_world_;
};

}  // namespace knoll::server
