#include "features/worms.hpp"

#include <cmath>

#include "features/dice.hpp"
#include "math/elementary.hpp"
#include "terrain/noise/engine_noise.hpp"

namespace knoll::features {
namespace {

/// For a noise of 1; it is usually within a third of that.
constexpr double sharpest_turn_degrees = 60;
constexpr double steepest_degrees = 150;

/// Points lie on a grid of 1/256 block, so that their text is short and exact.
double snapped(double position) { return std::floor(position * 256 + 0.5) / 256; }

/// Seen from above.
double distance(const Point& point, const Box& box) {
  const auto gap = [&](int axis) {
    return std::max({static_cast<double>(box.origin[axis]) - point[axis],
                     point[axis] - static_cast<double>(box.end(axis)), 0.0});
  };
  return std::sqrt(gap(0) * gap(0) + gap(2) * gap(2));
}

bool touches(const Worm& worm, const Box& box) {
  return std::ranges::any_of(
      worm.points, [&](const Point& point) { return distance(point, box) <= worm.radius; });
}

double kept_inside(double y, double radius, const Habitat& habitat) {
  return std::max(std::min(y, habitat.top - radius - 1), habitat.bottom + radius + 1);
}

/// A worm ends once it has broken out into the open, and before it would let the sea in.
void cut_short(Worm& worm, const Habitat& habitat) {
  const std::vector<double> surface = habitat.surface(worm.points);
  for (std::size_t i = 0; i < surface.size(); ++i) {
    const double y = worm.points[i][1];
    const double roof = surface[i] - y - worm.radius;
    const bool would_flood = y - worm.radius < habitat.sea_level && roof < worm.radius + 1;
    if (would_flood || y - worm.radius > surface[i]) return worm.points.resize(i < 2 ? 0 : i);
  }
}

}  // namespace

Worms::Worms(const params::Value& settings, std::uint64_t seed)
    : seed_(math::mix(seed, settings["seed"].text)),
      spacing_(settings["spacing"].number()),
      length_(static_cast<int>(settings["length"].integer())),
      radius_{settings["radius"].numbers[0], settings["radius"].numbers[1]},
      depth_{settings["depth"].numbers[0], settings["depth"].numbers[1]},
      scale_(settings["scale"].number()),
      turning_(settings["turning"].number()),
      climbing_(settings["climbing"].number()) {}

/// Grows a worm from its first point. False as soon as it is certain to miss the box.
bool Worms::crawl(Worm& worm, const Box& box, const Habitat& habitat) const {
  Dice dice(worm.id, 1);
  const double shift = dice.between(0, 256);
  double bearing_degrees = dice.between(0, 360);
  Point at = worm.points.front();
  bool has_touched = false;
  for (int steps_left = length_ - 1; steps_left > 0; --steps_left) {
    const double gap = distance(at, box) - worm.radius;
    has_touched = has_touched || gap <= 0;
    if (!has_touched && gap > steps_left + 1) return false;
    // Noise steers and is not itself the step, so a worm cannot stall where the noise is zero.
    const auto noise = [&](double slice) {
      return terrain::improved_noise(at[0] / scale_, at[1] / scale_ + slice, at[2] / scale_);
    };
    bearing_degrees += turning_ * sharpest_turn_degrees * noise(shift);
    const math::SinCos bearing = math::sincos_degrees(bearing_degrees);
    math::SinCos pitch = math::sincos_degrees(climbing_ * steepest_degrees * noise(shift + 99.5));
    if (const double y = at[1] + pitch.sin; kept_inside(y, worm.radius, habitat) != y)
      pitch = {0, 1};
    at = {snapped(at[0] + pitch.cos * bearing.cos), snapped(at[1] + pitch.sin),
          snapped(at[2] + pitch.cos * bearing.sin)};
    worm.points.push_back(at);
  }
  return true;
}

std::vector<Worm> Worms::touching(const Box& box, const Habitat& habitat,
                                  const terrain::Call& call) const {
  const auto square = [&](std::int64_t position, double margin) {
    return static_cast<std::int64_t>(
        std::floor((static_cast<double>(position) + margin) / spacing_));
  };
  const double margin = reach() + 1;
  std::vector<Worm> worms;
  std::vector<Point> starts;
  for (auto row = square(box.origin[2], -margin); row <= square(box.end(2), margin); ++row) {
    for (auto column = square(box.origin[0], -margin); column <= square(box.end(0), margin);
         ++column) {
      Dice dice(seed_, column, row);
      const double x = snapped((static_cast<double>(column) + dice.roll()) * spacing_);
      const double z = snapped((static_cast<double>(row) + dice.roll()) * spacing_);
      if (distance({x, 0, z}, box) > margin) continue;
      starts.push_back({x, 0, z});
      worms.push_back({dice.id(), snapped(dice.between(radius_[0], radius_[1])), {}});
    }
  }
  const std::vector<double> surface = habitat.surface(starts);
  std::vector<Worm> found;
  for (std::size_t i = 0; i < worms.size(); ++i) {
    call.check();
    Worm& worm = worms[i];
    const double y = surface[i] - Dice(worm.id, 0).between(depth_[0], depth_[1]);
    worm.points = {{starts[i][0], kept_inside(snapped(y), worm.radius, habitat), starts[i][2]}};
    if (!crawl(worm, box, habitat) || !touches(worm, box)) continue;
    cut_short(worm, habitat);
    if (touches(worm, box)) found.push_back(std::move(worm));
  }
  return found;
}

Worms::Work Worms::work(const Box& box) const {
  constexpr double cost_of_a_step = 85;
  const auto starts_within = [&](double margin) {
    return (box.size[0] + 2 * margin) * (box.size[2] + 2 * margin) / (spacing_ * spacing_);
  };
  const double radius = reach() - length_;
  const double starts = starts_within(reach());
  // A worm is dropped once it cannot reach the box, which on average is a third of the way along.
  const double steps = (starts_within(radius) + starts / 3) * length_;
  const double kept = starts_within(radius + std::sqrt(length_)) * length_;
  return {starts + kept, 2 * reach(), kept, steps * cost_of_a_step,
          starts_within(radius) * length_ * 8 * radius * radius};
}

void carve(const Worm& worm, BlockGrid& grid) {
  const Box& box = grid.box;
  for (const Point& point : worm.points) {
    // Relative to the centre of the box's first block. Exact, as all are multiples of 1/256.
    const auto local = [&](int axis) {
      return point[axis] - static_cast<double>(box.origin[axis]) - 0.5;
    };
    const auto span = [&](int axis, double half) {
      const double size = box.size[axis];
      return std::array{
          static_cast<int>(std::clamp(std::ceil(local(axis) - half), 0.0, size)),
          static_cast<int>(std::clamp(std::floor(local(axis) + half) + 1, 0.0, size))};
    };
    const auto [west, east] = span(0, worm.radius);
    const auto [north, south] = span(2, worm.radius);
    for (int z = north; z < south; ++z) {
      for (int x = west; x < east; ++x) {
        const double dx = x - local(0);
        const double dz = z - local(2);
        const double rest = worm.radius * worm.radius - dx * dx - dz * dz;
        if (rest < 0) continue;
        const auto [low, high] = span(1, snapped(std::sqrt(rest)));
        std::fill_n(grid.blocks.begin() + grid.index(x, low, z), high - low, air);
      }
    }
  }
}

}  // namespace knoll::features
