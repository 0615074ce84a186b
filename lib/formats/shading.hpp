// Pictures of the ground: hillshade, normals and coloured relief.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "terrain/terrain.hpp"

namespace knoll::formats {

enum class Picture { hillshade, normal, relief };

struct Light {
  double azimuth_degrees = 315;
  double altitude_degrees = 45;
  /// Multiplies heights. Without it, normals are true, and shaded pictures grow steeper as their
  /// pixels grow beyond 100 m, so that relief stays readable at low zoom.
  std::optional<double> exaggeration;
};

/// `azimuth`, `altitude` and `exaggeration`.
std::vector<params::Param> shading_params();
Light light_of(const params::Value& query);

/// The axes hold one sample beyond the picture on each side, `step` apart, so slopes at its edges
/// are those of its neighbours. Gives (columns - 2) x (rows - 2) pixels, north row first: one byte
/// each for hillshade, and RGB otherwise. A normal's channels are east, north and up.
std::vector<std::uint8_t> shade(const terrain::Terrain& terrain, Picture picture,
                                std::span<const double> column_x, std::span<const double> row_z,
                                double step, double footprint, const Light& light,
                                const terrain::Call& call = {});

}  // namespace knoll::formats
