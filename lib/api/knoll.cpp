#include "knoll/knoll.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "assets/folder_source.hpp"
#include "grid/grid.hpp"
#include "math/simd.hpp"
#include "params/file.hpp"
#include "terrain/rivers.hpp"
#include "world/bundled.hpp"
#include "world/world.hpp"

namespace knoll {
namespace {

void require(bool condition, const char* message) {
  if (!condition) throw Error(message);
}

void check(const terrain::Places& places) {
  const auto is_near = [](double position) { return std::abs(position) <= grid::max_reach_m; };
  require(std::ranges::all_of(places.east, is_near) && std::ranges::all_of(places.south, is_near),
          "x and z must be from -1e9 to 1e9");
  require(places.footprint >= 0 && is_near(places.footprint), "footprint must be from 0 to 1e9");
}

/// Gives bad input as the one kind of exception that callers expect.
template <class Function>
auto reporting_errors(const Function& function) {
  try {
    return function();
  } catch (const params::InputError& error) {
    throw Error(error.what());
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
}

std::vector<float> sample(const world::World& world, std::string_view field,
                          const terrain::Places& places) {
  check(places);
  const terrain::Terrain& terrain = world.terrain();
  if (field == "height") return terrain.heights(places);
  return terrain.values(reporting_errors([&] { return terrain.field(field); }), places);
}

terrain::Rivers rivers_of(const world::World& world) {
  return reporting_errors([&] { return terrain::Rivers(world.terrain()); });
}

}  // namespace

void set_region_cache_bytes(std::size_t bytes) { terrain::region_cache().set_budget(bytes); }

struct World::Compiled : world::World {
  using world::World::World;

  static std::shared_ptr<const Compiled> of(std::string_view text, std::string_view seed,
                                            assets::FileSource* files) {
    require(seed.size() <= 256, "a seed has at most 256 bytes");
    math::cap_simd_from_environment();
    const auto definition =
        std::make_shared<const world::Definition>(text, params::FileLimits{}, files);
    return std::make_shared<const Compiled>(definition,
                                            seed.empty() ? definition->seed() : std::string(seed));
  }
};

World::World(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

World World::from_json(std::string_view text, std::string_view seed) {
  return reporting_errors([&] { return World(Compiled::of(text, seed, nullptr)); });
}

World World::from_file(const std::string& path, std::string_view seed,
                       std::size_t max_raster_bytes) {
  return reporting_errors([&] {
    try {
      assets::FolderSource beside(path, max_raster_bytes);
      const std::string text = params::read_whole_file(path, params::FileLimits{}.max_bytes);
      return World(Compiled::of(text, seed, &beside));
    } catch (const params::InputError& error) {
      throw Error(params::describe_faults(error, path));
    }
  });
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
  return field("height", x, z, footprint);
}

std::vector<float> World::field(std::string_view name, std::span<const double> x,
                                std::span<const double> z, double footprint) const {
  require(x.size() == z.size(), "x and z must have the same length");
  return sample(*compiled_, name, terrain::Places::points(x, z, footprint));
}

std::vector<float> World::chunk(std::int64_t chunk_x, std::int64_t chunk_z, int size,
                                double spacing, double footprint) const {
  return field_chunk("height", chunk_x, chunk_z, size, spacing, footprint);
}

std::vector<float> World::field_chunk(std::string_view name, std::int64_t chunk_x,
                                      std::int64_t chunk_z, int size, double spacing,
                                      double footprint) const {
  require(size >= 1 && size <= 16384, "size must be from 1 to 16384");
  require(spacing >= grid::min_spacing_m, "spacing is too small");
  require(std::max(std::abs(static_cast<double>(chunk_x)), std::abs(static_cast<double>(chunk_z))) *
                  spacing <=
              grid::max_reach_m,
          "the chunk must lie within 1e9 of the origin");
  const grid::Grid grid = grid::chunk(chunk_x, chunk_z, size, spacing);
  return sample(*compiled_, name, terrain::Places::grid(grid.column_x(), grid.row_z(), footprint));
}

Downstream World::downstream(double x, double z, double footprint) const {
  const auto start = terrain::Places::points({&x, 1}, {&z, 1}, footprint);
  check(start);
  terrain::Downstream way = rivers_of(*compiled_).downstream(start);
  return {std::move(way.points), std::move(way.flows), way.ends_at_sea};
}

std::vector<River> World::rivers(const std::array<double, 4>& bounds, double footprint,
                                 double min_flow) const {
  check(terrain::Places::points(bounds, bounds, footprint));
  require(bounds[0] <= bounds[2] && bounds[1] <= bounds[3],
          "bounds must have the lower x and z first");
  require(min_flow >= 0 && std::isfinite(min_flow), "min_flow must be finite and at least 0");
  std::vector<River> rivers;
  for (terrain::River& river : rivers_of(*compiled_).within(bounds, footprint, min_flow)) {
    rivers.push_back({river.id, std::move(river.points), river.width_m, river.flow});
  }
  return rivers;
}

}  // namespace knoll
