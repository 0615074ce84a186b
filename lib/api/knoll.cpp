#include "knoll/knoll.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "grid/grid.hpp"
#include "math/simd.hpp"
#include "world/bundled.hpp"
#include "world/world.hpp"

namespace knoll {
namespace {

void require(bool condition, const char* message) {
  if (!condition) throw Error(message);
}

std::vector<float> sample(const world::World& world, const terrain::Places& places) {
  const auto is_near = [](double position) { return std::abs(position) <= grid::max_reach_m; };
  require(std::ranges::all_of(places.east, is_near) && std::ranges::all_of(places.south, is_near),
          "x and z must be from -1e9 to 1e9");
  require(places.footprint >= 0 && is_near(places.footprint), "footprint must be from 0 to 1e9");
  return world.terrain().heights(places);
}

}  // namespace

struct World::Compiled : world::World {
  using world::World::World;
};

World::World(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

World World::from_json(std::string_view text, std::string_view seed) {
  require(seed.size() <= 256, "a seed has at most 256 bytes");
  try {
    math::cap_simd_from_environment();
    const auto definition = std::make_shared<const world::Definition>(text);
    return World(std::make_shared<const Compiled>(
        definition, seed.empty() ? definition->seed() : std::string(seed)));
  } catch (const params::InputError& error) {
    throw Error(error.what());
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
}

World World::bundled(std::string_view id, std::string_view seed) {
  std::vector<std::string_view> ids;
  for (const world::BundledWorld& world : world::bundled_worlds()) {
    if (world.id == id) return from_json(world.text, seed);
    ids.push_back(world.id);
  }
  throw Error(fmt::format("unknown world {}; use {}", params::quote(id), fmt::join(ids, ", ")));
}

std::array<double, 2> World::range() const { return compiled_->terrain().range(); }

float World::height(double x, double z, double footprint) const {
  return heights({&x, 1}, {&z, 1}, footprint).front();
}

std::vector<float> World::heights(std::span<const double> x, std::span<const double> z,
                                  double footprint) const {
  require(x.size() == z.size(), "x and z must have the same length");
  return sample(*compiled_, terrain::Places::points(x, z, footprint));
}

std::vector<float> World::chunk(std::int64_t chunk_x, std::int64_t chunk_z, int size,
                                double spacing, double footprint) const {
  require(size >= 1 && size <= 16384, "size must be from 1 to 16384");
  require(spacing >= grid::min_spacing_m, "spacing is too small");
  require(std::max(std::abs(static_cast<double>(chunk_x)), std::abs(static_cast<double>(chunk_z))) *
                  spacing <=
              grid::max_reach_m,
          "the chunk must lie within 1e9 of the origin");
  const grid::Grid grid = grid::chunk(chunk_x, chunk_z, size, spacing);
  return sample(*compiled_, terrain::Places::grid(grid.column_x(), grid.row_z(), footprint));
}

}  // namespace knoll
