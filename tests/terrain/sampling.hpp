// Worlds from a line of JSON, and samples and statistics of them.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "math/hash.hpp"
#include "math/simd.hpp"
#include "world/world.hpp"

namespace knoll::test {

using Heights = std::vector<float>;
using terrain::Places;

inline std::vector<double> axis(double start, double step, int count) {
  std::vector<double> positions(count);
  for (int i = 0; i < count; ++i) positions[i] = start + i * step;
  return positions;
}

inline std::vector<double> scattered(double extent, int count, std::uint64_t seed) {
  std::vector<double> positions(count);
  for (int i = 0; i < count; ++i)
    positions[i] = (math::unit_interval(math::mix(seed, i)) - 0.5) * extent;
  return positions;
}

class Sampled {
 public:
  /// `layers` is the inside of the list; `rest` is further keys, each followed by a comma.
  explicit Sampled(const std::string& layers, const std::string& rest = "",
                   const std::string& seed = "0")
      : Sampled(std::make_shared<world::Definition>("{" + rest + R"("layers": [)" + layers + "]}"),
                seed) {}

  Sampled(std::shared_ptr<const world::Definition> definition, const std::string& seed)
      : world_(std::move(definition), seed) {}

  const world::World& world() const { return world_; }
  const terrain::Terrain& terrain() const { return world_.terrain(); }

  float at(double x, double z, double footprint = 0) const {
    return terrain().heights(Places::points({&x, 1}, {&z, 1}, footprint)).front();
  }

  Heights square(double x, double z, double step, int side, double footprint = 0) const {
    return terrain().heights(Places::grid(axis(x, step, side), axis(z, step, side), footprint));
  }

  /// At the same scattered places for every world, moved by (x, z).
  Heights scatter(double extent, int count, double footprint = 0, double x = 0,
                  double z = 0) const {
    std::vector<double> east = scattered(extent, count, 1);
    std::vector<double> south = scattered(extent, count, 2);
    for (double& position : east) position += x;
    for (double& position : south) position += z;
    return terrain().heights(Places::points(east, south, footprint));
  }

 private:
  world::World world_;
};

inline const std::string on_sphere = R"("surface": "sphere",)";

inline double mean(const Heights& values) {
  double sum = 0;
  for (const float value : values) sum += value;
  return sum / static_cast<double>(values.size());
}

/// The mean of (value - mean) to that power.
inline double moment(const Heights& values, int power) {
  const double middle = mean(values);
  double sum = 0;
  for (const float value : values) sum += std::pow(value - middle, power);
  return sum / static_cast<double>(values.size());
}

inline Heights difference(Heights a, const Heights& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] -= b[i];
  return a;
}

inline double largest(const Heights& values) {
  double most = 0;
  for (const float value : values) most = std::fmax(most, std::abs(value));
  return most;
}

inline bool same_bits(const Heights& a, const Heights& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(float)) == 0;
}

/// Heights, then material indices, then colours.
inline Heights everything_at(const terrain::Terrain& terrain, const Places& places) {
  Heights all(places.size());
  std::vector<std::uint8_t> materials(places.size());
  std::vector<params::Color> colors(places.size());
  terrain.sample(places, {all, materials, colors});
  all.insert(all.end(), materials.begin(), materials.end());
  for (const params::Color& color : colors)
    all.push_back(static_cast<float>(color[0] << 16 | color[1] << 8 | color[2]));
  return all;
}

/// Empty if a grid is finite, in range, and the same bits on every instruction set, without
/// materials, as a list of points in reverse, and as single points. Otherwise, what differed.
inline std::string broken_promise(const terrain::Terrain& terrain, double x, double z, double step,
                                  double footprint) {
  const std::vector<double> columns = axis(x, step, 37);
  const std::vector<double> rows = axis(z, step, 19);
  const Places grid = Places::grid(columns, rows, footprint);
  const Heights unclamped = terrain.unclamped_heights(grid);
  if (!std::ranges::all_of(unclamped, [](float h) { return std::isfinite(h); })) return "finite";
  const Heights all = everything_at(terrain, grid);
  const Heights heights = terrain.heights(grid);
  const std::size_t count = heights.size();
  if (!same_bits(heights, Heights(all.begin(), all.begin() + std::ssize(heights))))
    return "materials";
  for (const float height : heights) {
    const bool in_range = height >= static_cast<float>(terrain.range()[0]) &&
                          height <= static_cast<float>(terrain.range()[1]);
    if (!in_range) return "range";
  }
  std::string differing;
  for (const std::string& name : math::available_simd()) {
    math::cap_simd(name);
    if (!same_bits(all, everything_at(terrain, grid))) differing += name;
  }
  if (!differing.empty()) return differing;
  std::vector<double> east;
  std::vector<double> south;
  for (std::size_t i = count; i-- > 0;) {
    east.push_back(columns[i % columns.size()]);
    south.push_back(rows[i / columns.size()]);
  }
  const Heights listed = everything_at(terrain, Places::points(east, south, footprint));
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] != listed[i / count * count + (count - 1 - i % count)]) return "order";
  }
  for (std::size_t i = 0; i < count; i += 41) {
    const Heights alone =
        everything_at(terrain, Places::points({&east[i], 1}, {&south[i], 1}, footprint));
    if (!same_bits(alone, {listed[i], listed[count + i], listed[2 * count + i]})) return "batch";
  }
  return "";
}

}  // namespace knoll::test
