// An elevation file or a picture, decoded and ready to be sampled. It never changes.
#pragma once

#include <istream>
#include <optional>
#include <string>

#include "rasters/georeference.hpp"
#include "rasters/pyramid.hpp"
#include "rasters/reading.hpp"

namespace knoll::rasters {

class Raster {
 public:
  /// Reads GeoTIFF, PNG, .hgt, .r16, .raw or .f32. Throws params::InputError, and does so before
  /// any large allocation if the file is cut short or would take more than `max_bytes`.
  Raster(std::istream& bytes, const std::string& file_name, const Reading& reading,
         std::size_t max_bytes);

  std::size_t bytes() const { return values.bytes() + border.bytes() + alpha.bytes(); }

  /// What `border` would be for a raster that has gaps, if it lay at `place`.
  Pyramid border_at(const Georeference& place) const;

  Pyramid values;
  /// The distance in rows to where there is no data, and negative there. Empty if there is none.
  Pyramid border;
  Pyramid alpha;  ///< empty unless some samples are partly clear
  /// The greatest value that a sample could have, or 0 if the file holds heights.
  double white = 0;
  std::optional<Georeference> georeference;
  std::string placing_fault;  ///< why a file that tries to place itself cannot
};

/// The part of a file's name that decides what its bytes mean. It is empty for a file with a
/// header.
std::string meaning_of_name(const std::string& file_name);

}  // namespace knoll::rasters
