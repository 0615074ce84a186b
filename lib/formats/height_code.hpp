// Heights as whole numbers, and the bytes that files keep them in.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace knoll::formats {

/// code = (height - zero_m) * steps_per_m, rounded to nearest and clamped to what `bytes` hold.
struct HeightCode {
  double zero_m;
  double steps_per_m;
  int bytes;  ///< 1, 2 or 3

  /// height = 256 R + G + B / 256 - 32768
  static HeightCode terrarium() { return {-32768, 256, 3}; }
  /// height = 0.1 (65536 R + 256 G + B) - 10000
  static HeightCode mapbox() { return {-10000, 10, 3}; }
  static HeightCode gray16(std::array<double, 2> range);
  static HeightCode gray8(std::array<double, 2> range);
};

/// Writes `code.bytes` bytes for each height, most significant first. Heights must be finite.
void pack_heights(std::span<const float> heights, const HeightCode& code, std::uint8_t* out);

/// Moves each height to the nearest multiple of `precision_m`.
void round_heights(std::span<float> heights, double precision_m);

}  // namespace knoll::formats
