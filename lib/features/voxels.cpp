#include "features/voxels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "features/dice.hpp"
#include "features/voxel_keys.hpp"
#include "math/elementary.hpp"

namespace knoll::features {
namespace {

using params::Value;

std::int64_t floored(double value) {
  return static_cast<std::int64_t>(std::floor(std::clamp(value, -1e15, 1e15)));
}

/// A noise up one column of blocks at a time, read at each block's lowest corner.
class ColumnSampler {
 public:
  ColumnSampler(const Box& box, double block_size_m) : box_(box), block_size_m_(block_size_m) {}

  /// For y from `low` up to but not including `high`.
  std::span<const float> read(const terrain::VolumeNoise& noise, std::size_t column,
                              std::int64_t low, std::int64_t high) {
    const auto count = static_cast<std::size_t>(std::max<std::int64_t>(high - low, 0));
    const auto index = static_cast<std::int64_t>(column);
    x_.assign(count, metres(box_.origin[0] + index % box_.size[0]));
    z_.assign(count, metres(box_.origin[2] + index / box_.size[0]));
    y_.resize(count);
    for (double& y : y_) y = metres(low++);
    values_.resize(count);
    noise.sample(x_, y_, z_, values_);
    return values_;
  }

 private:
  double metres(std::int64_t blocks) const { return static_cast<double>(blocks) * block_size_m_; }

  const Box& box_;
  double block_size_m_;
  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<double> z_;
  std::vector<float> values_;
};

/// Calls visit(x, y, z) for each whole position from `low` up to but not including `high`.
template <typename Visit>
void for_each_between(const std::array<std::int64_t, 3>& low,
                      const std::array<std::int64_t, 3>& high, const Visit& visit) {
  for (std::int64_t z = low[2]; z < high[2]; ++z) {
    for (std::int64_t x = low[0]; x < high[0]; ++x) {
      for (std::int64_t y = low[1]; y < high[1]; ++y) visit(x, y, z);
    }
  }
}

}  // namespace

Voxels::Voxels(const Value& section, const terrain::Terrain& terrain)
    : section_(section),
      terrain_(terrain),
      seed_(math::mix(terrain.seed_hash(), "voxels")),
      block_size_m_(section["block_size"].number()),
      database_(block_database(section)) {
  for (const Value& stratum : section["strata"].items) {
    strata_.insert(strata_.end(), stratum["thickness"].integer(), named(stratum["block"]));
  }
  if (strata_.empty()) {
    for (const char* name : {"grass", "dirt", "dirt", "dirt", "stone"}) {
      strata_.push_back(static_cast<Block>(find_block(database_, name)));
    }
  }
  const Value& density = section["density"];
  const Value& caverns = section["caverns"];
  if (density.given) density_.emplace(density["noise"], math::mix(seed_, "density"));
  if (caverns.given) caverns_.emplace(caverns["noise"], math::mix(seed_, "caverns"));
  if (section["worms"].given) worms_.emplace(section["worms"], math::mix(seed_, "worms"));
}

Block Voxels::named(const Value& name) const {
  return static_cast<Block>(find_block(database_, name.text));
}

Area Voxels::area_of(const Box& box, double margin) const {
  const auto metres = [&](std::int64_t blocks, double more) {
    return (static_cast<double>(blocks) + more) * block_size_m_;
  };
  return {metres(box.origin[0], -margin), metres(box.origin[2], -margin),
          metres(box.end(0), margin), metres(box.end(2), margin)};
}

terrain::Cost Voxels::fill_cost(const Box& box, double footprint) const {
  const double height = box.size[1];
  const double walked = height + static_cast<double>(strata_.size());
  // A noise is read only in the layer of blocks that it can change, and in whole groups of lanes.
  const auto reading = [](const terrain::VolumeNoise& noise, double blocks) {
    return (blocks + 16) * (noise.cost() + 1.5);
  };
  double column = walked * (0.5 + 0.3 * static_cast<double>(section_["ores"].items.size()));
  if (density_)
    column += reading(*density_, std::min(walked, 2 * density_->bound() / block_size_m_));
  if (caverns_) {
    const std::vector<double>& depths = section_["caverns"]["depth"].numbers;
    column += reading(*caverns_, std::min(height, depths[1] - depths[0]));
  }
  const auto columns = static_cast<double>(box.columns());
  return terrain_.cost(area_of(box, 0).extent(terrain_, columns, footprint, true)) +
         columns * column + worms_cost(box, footprint) + (worms_ ? worms_->work(box).carving : 0);
}

terrain::Cost Voxels::worms_cost(const Box& box, double footprint) const {
  if (!worms_) return {};
  const Worms::Work work = worms_->work(box);
  const Area area = area_of(box, work.reach);
  return terrain_.cost(area.extent(terrain_, work.surface_points, footprint, false)) +
         work.finding + work.surface_points * (density_ ? density_->cost() : 0);
}

BlockGrid Voxels::fill(const Box& box, double footprint, const terrain::Call& call) const {
  BlockGrid grid{box, std::vector<Block>(box.volume(), air)};
  const Ground ground = ground_under(box, footprint, call);
  lay_strata(grid, ground, call);
  for (const Value& ore : section_["ores"].items) deposit(ore, grid, ground, call);
  hollow_caverns(grid, ground, call);
  for (const Worm& worm : worms(box, footprint, call)) {
    call.check();
    carve(worm, grid);
  }
  return grid;
}

std::vector<Worm> Voxels::worms(const Box& box, double footprint, const terrain::Call& call) const {
  if (!worms_) return {};
  const double bottom = section_["height_offset"].number();
  const bool is_dry = named(section_["water"]) == air;
  return worms_->touching(
      box,
      {.surface =
           [&](std::span<const Point> points) { return surface_at(points, footprint, call); },
       .bottom = bottom,
       .top = bottom + section_["chunk_size"].number() * section_["column_height"].number(),
       .sea_level =
           is_dry ? std::numeric_limits<double>::lowest() : terrain_.sea_level() / block_size_m_},
      call);
}

Voxels::Ground Voxels::ground_under(const Box& box, double footprint,
                                    const terrain::Call& call) const {
  const auto positions = [&](int axis) {
    std::vector<double> metres(box.size[axis]);
    std::int64_t block = box.origin[axis];
    for (double& position : metres) position = static_cast<double>(block++) * block_size_m_;
    return metres;
  };
  const std::vector<float> heights =
      terrain_.heights(terrain::Places::grid(positions(0), positions(2), footprint), call);
  Ground ground(heights.begin(), heights.end());
  for (double& height : ground) height /= block_size_m_;
  return ground;
}

std::vector<double> Voxels::surface_at(std::span<const Point> points, double footprint,
                                       const terrain::Call& call) const {
  std::array<std::vector<double>, 3> metres;
  for (const Point& point : points) {
    for (int axis = 0; axis < 3; ++axis) metres[axis].push_back(point[axis] * block_size_m_);
  }
  const std::vector<float> heights =
      terrain_.heights(terrain::Places::points(metres[0], metres[2], footprint), call);
  std::vector<float> shifts(points.size());
  if (density_) density_->sample(metres[0], metres[1], metres[2], shifts);
  std::vector<double> surface(heights.begin(), heights.end());
  for (std::size_t i = 0; i < surface.size(); ++i) {
    surface[i] = (surface[i] + shifts[i]) / block_size_m_;
  }
  return surface;
}

/// Walks down each column, counting the solid blocks since the last open one. Starting a whole set
/// of strata above the box makes that count right by the time it matters.
void Voxels::lay_strata(BlockGrid& grid, const Ground& ground, const terrain::Call& call) const {
  const Box& box = grid.box;
  const std::int64_t bottom = box.origin[1];
  const std::int64_t ceiling = box.end(1) + std::ssize(strata_);
  const std::int64_t sea_top = floored(terrain_.sea_level() / block_size_m_);
  const double sway = density_ ? density_->bound() / block_size_m_ : 0;
  const Block water = named(section_["water"]);
  const Block seabed = water == air ? strata_.front() : named(section_["seabed"]);
  ColumnSampler sampler(box, block_size_m_);
  for (std::size_t column = 0; column < ground.size(); ++column) {
    call.check();
    // Below `low` all is solid, and from `high` up all is open.
    const std::int64_t low = std::clamp(floored(ground[column] - sway) + 1, bottom, ceiling);
    const std::int64_t high = std::clamp(floored(ground[column] + sway) + 1, bottom, ceiling);
    const auto shifts = density_ ? sampler.read(*density_, column, low, high) : std::span<float>();
    Block* const blocks = &grid.blocks[column * box.size[1]];
    std::fill_n(blocks, std::clamp<std::int64_t>(sea_top - bottom, 0, box.size[1]), water);
    std::size_t depth = 0;
    for (std::int64_t y = high - 1; y >= bottom; --y) {
      if (y >= low && static_cast<double>(y) > ground[column] + shifts[y - low] / block_size_m_) {
        depth = 0;
        continue;
      }
      const Block stratum = strata_[std::min(depth, strata_.size() - 1)];
      const bool is_seabed = depth == 0 && y + 1 < sea_top;
      if (y < box.end(1)) blocks[y - bottom] = is_seabed ? seabed : stratum;
      ++depth;
    }
  }
}

/// Space is cut into cubes, each of which may hold the centre of one deposit.
void Voxels::deposit(const Value& ore, BlockGrid& grid, const Ground& ground,
                     const terrain::Call& call) const {
  const Box& box = grid.box;
  const Block block = named(ore["block"]);
  const Block rock = named(ore["replaces"]);
  const std::vector<double>& depths = ore["depth"].numbers;
  const double radius = ore["radius"].number();
  const double side = std::ceil(3 * radius);
  const double share_when_full = 4 * math::pi / 3 * radius * radius * radius / (side * side * side);
  const double chance = ore["share"].number() / share_when_full;
  const std::uint64_t seed = math::mix(math::mix(seed_, "ore"), database_[block].name);

  std::array<std::int64_t, 3> first_cube{};
  std::array<std::int64_t, 3> end_cube{};
  for (int axis = 0; axis < 3; ++axis) {
    first_cube[axis] = floored((static_cast<double>(box.origin[axis]) - radius) / side);
    end_cube[axis] = floored((static_cast<double>(box.end(axis)) + radius) / side) + 1;
  }
  for_each_between(first_cube, end_cube, [&](auto... cube) {
    call.check();
    Dice dice(seed, cube...);
    if (dice.roll() >= chance) return;
    Point centre{static_cast<double>(cube) * side...};
    std::array<std::int64_t, 3> low{};
    std::array<std::int64_t, 3> high{};
    for (int axis = 0; axis < 3; ++axis) {
      centre[axis] += dice.between(0, side);
      low[axis] = std::max(floored(centre[axis] - radius), box.origin[axis]);
      high[axis] = std::min(floored(centre[axis] + radius) + 1, box.end(axis));
    }
    for_each_between(low, high, [&](std::int64_t x, std::int64_t y, std::int64_t z) {
      const Point to{x - centre[0], y - centre[1], z - centre[2]};
      if (to[0] * to[0] + to[1] * to[1] + to[2] * to[2] > radius * radius) return;
      const std::size_t column = (z - box.origin[2]) * box.size[0] + (x - box.origin[0]);
      const double depth = std::floor(ground[column]) - static_cast<double>(y);
      Block& target = grid.blocks[column * box.size[1] + (y - box.origin[1])];
      if (target == rock && depth >= depths[0] && depth <= depths[1]) target = block;
    });
  });
}

void Voxels::hollow_caverns(BlockGrid& grid, const Ground& ground,
                            const terrain::Call& call) const {
  if (!caverns_) return;
  // Over this many blocks at either end of its depths, a cavern closes in and is not cut flat.
  constexpr double taper = 6;
  const Box& box = grid.box;
  const std::vector<double>& depths = section_["caverns"]["depth"].numbers;
  const double threshold = section_["caverns"]["threshold"].number();
  const double closing = std::max(caverns_->bound() - threshold, 0.0) / 2;
  const Block water = named(section_["water"]);
  ColumnSampler sampler(box, block_size_m_);
  for (std::size_t column = 0; column < ground.size(); ++column) {
    call.check();
    const std::int64_t floor = floored(ground[column] - depths[1]);
    const std::int64_t roof = floored(ground[column] - depths[0]);
    std::int64_t y = std::max(floor, box.origin[1]);
    for (const float value : sampler.read(*caverns_, column, y, std::min(roof + 1, box.end(1)))) {
      const double from_end = static_cast<double>(std::min(y - floor, roof - y));
      Block& block = grid.blocks[column * box.size[1] + (y++ - box.origin[1])];
      const double needed = threshold + closing * std::max(1 - from_end / taper, 0.0);
      if (value > needed && block != water) block = air;
    }
  }
}

}  // namespace knoll::features
