// Cones with craters, scattered without end. Each cell of a lattice may hold one, wholly inside it,
// so points need only the cells that they lie in. On a sphere the cells are cubes.
#include <algorithm>
#include <cmath>
#include <optional>

#include "math/hash.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/globe.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// A cone stands on a low swell this many times as wide, which turns large rivers away from it.
constexpr double swell_width = 3;
constexpr double swell_share = 0.2;

/// The most cells that are searched for one run of points.
constexpr std::size_t most_cells = 32;

/// The least and the greatest. Unlike std::ranges::minmax, it has no branch to guess at, and keeps
/// several of each so that no comparison waits for the one before.
std::pair<double, double> ends_of(std::span<const double> values) {
  std::array<double, 8> least{};
  least.fill(values.front());
  std::array most = least;
  std::size_t i = 0;
  const auto take = [&](std::size_t k) {
    least[k] = values[i + k] < least[k] ? values[i + k] : least[k];
    most[k] = values[i + k] > most[k] ? values[i + k] : most[k];
  };
  for (; i + least.size() <= values.size(); i += least.size()) {
    for (std::size_t k = 0; k < least.size(); ++k) take(k);
  }
  for (; i < values.size(); ++i) take(0);
  return {std::ranges::min(least), std::ranges::max(most)};
}

struct Cone {
  Triple centre;
  double size;    ///< multiplies the radius and the height
  double crater;  ///< its radius, as a share of the cone's
};

class Volcanoes {
 public:
  Volcanoes(const Value& settings, const Context& context)
      : dims_(context.dims),
        radius_m_(settings["radius"].number()),
        height_m_(settings["height"].number()),
        cell_m_(std::max(settings["spacing"].number(), 2.5 * swell_width * radius_m_)),
        chance_(settings["chance"].number()),
        crater_(settings["crater"].number()),
        seed_(context.seed_for(settings, "volcanoes", "layer")) {}

  void operator()(const Ground& ground, const Field& out) const {
    fill(out, 0);
    raise(ground.block().points.coordinates(), 0, out.count, out);
  }

  Traits traits() const {
    Traits traits{.cost = 3,
                  .suits_grids = false,
                  .is_sparse = true,
                  .widest_m = 2 * radius_m_,
                  .amplitude_m = std::abs(height_m_)};
    // Scattered points find a new cone each.
    traits.effort.replace(traits.cost, Pace{18, 18, 4});
    return traits;
  }

 private:
  /// Raises the cones of every cell that a run of points may lie in. Scattered points are halved
  /// until there are few such cells.
  void raise(const Coordinates& position, std::size_t first, std::size_t count,
             const Field& out) const {
    std::array<std::int64_t, 3> low{};
    std::array<std::int64_t, 3> high{};
    std::array<std::pair<double, double>, 3> ends{};
    double cells = 1;
    for (int axis = 0; axis < dims_; ++axis) {
      const auto [least, most] = ends[axis] = ends_of({position[axis] + first, count});
      low[axis] = static_cast<std::int64_t>(std::floor(least / cell_m_));
      high[axis] = static_cast<std::int64_t>(std::floor(most / cell_m_));
      cells *= static_cast<double>(high[axis] - low[axis] + 1);
    }
    if (count > 1 && cells > static_cast<double>(std::min(count, most_cells))) {
      raise(position, first, count / 2, out);
      return raise(position, first + count / 2, count - count / 2, out);
    }
    for (std::int64_t x = low[0]; x <= high[0]; ++x) {
      for (std::int64_t y = low[1]; y <= high[1]; ++y) {
        for (std::int64_t z = low[2]; z <= high[2]; ++z) {
          const std::optional<Cone> cone = cone_in({x, y, z});
          if (cone && may_reach(*cone, ends)) raise(*cone, position, first, count, out);
        }
      }
    }
  }

  /// Whether a cone comes near the box that has these ends along each axis.
  bool may_reach(const Cone& cone, std::span<const std::pair<double, double>, 3> ends) const {
    double square_m = 0;
    for (int axis = 0; axis < dims_; ++axis) {
      const double centre = cone.centre[axis];
      const double apart_m = centre - std::clamp(centre, ends[axis].first, ends[axis].second);
      square_m += apart_m * apart_m;
    }
    return std::sqrt(square_m) <= 1.001 * swell_width * radius_m_ * cone.size;
  }

  void raise(const Cone& cone, const Coordinates& position, std::size_t first, std::size_t count,
             const Field& out) const {
    const double reach_m = swell_width * radius_m_ * cone.size;
    const int last_axis = dims_ - 1;
    for (std::size_t i = first; i < first + count; ++i) {
      // Rows of a grid are level along the last axis, so this test is easy to predict.
      if (std::abs(position[last_axis][i] - cone.centre[last_axis]) > reach_m) continue;
      const Triple off = {position[0][i] - cone.centre[0], position[1][i] - cone.centre[1],
                          dims_ == 3 ? position[2][i] - cone.centre[2] : 0};
      const double square_m = off[0] * off[0] + off[1] * off[1] + off[2] * off[2];
      if (square_m > reach_m * reach_m) continue;
      const double distance_m = std::sqrt(square_m);
      const auto [height, slope] = profile(distance_m / (radius_m_ * cone.size), cone.crater);
      out.value[i] = static_cast<float>(height_m_ * cone.size * height);
      for (int axis = 0; axis < out.axes; ++axis) {
        out.gradient[axis][i] =
            static_cast<float>(height_m_ / radius_m_ * slope * off[axis] / (distance_m + 1e-9));
      }
    }
  }

  std::optional<Cone> cone_in(const std::array<std::int64_t, 3>& cell) const {
    const auto start_m = [&](int axis) { return static_cast<double>(cell[axis]) * cell_m_; };
    // Most cubes near a patch of a sphere are too far above or below its surface to hold one.
    const math::Vec middle =
        math::Vec{start_m(0), start_m(1), start_m(2)} + math::Vec{1, 1, 1} * (cell_m_ / 2);
    if (dims_ == 3 && std::abs(length(middle) - math::earth_radius_m) > 0.87 * cell_m_)
      return std::nullopt;
    std::uint64_t hash = seed_;
    for (const std::int64_t index : cell) hash = math::mix(hash, index);
    const auto luck = [hash](int part) { return math::unit_interval(math::mix(hash, part)); };
    if (luck(3) >= chance_) return std::nullopt;
    Cone cone{{}, 0.45 + 0.55 * luck(4), crater_ * (0.4 + 1.2 * luck(5) * luck(5))};
    const double margin_m = swell_width * radius_m_ * cone.size;
    double square_m = 0;
    for (int axis = 0; axis < dims_; ++axis) {
      cone.centre[axis] = start_m(axis) + margin_m + luck(axis) * (cell_m_ - 2 * margin_m);
      square_m += cone.centre[axis] * cone.centre[axis];
    }
    if (dims_ == 2) return cone;
    for (int axis = 0; axis < 3; ++axis) {
      cone.centre[axis] *= math::earth_radius_m / std::sqrt(square_m);
      const double within_m = cone.centre[axis] - start_m(axis);
      if (within_m < margin_m || within_m > cell_m_ - margin_m) return std::nullopt;
    }
    return cone;
  }

  /// The height and its slope at `r` radii from the centre. The flanks steepen toward the top, and
  /// the crater mirrors them around a rounded rim.
  static std::array<double, 2> profile(double r, double crater) {
    const double swell = std::max(1 - r * r / (swell_width * swell_width), 0.0);
    const double soft = 0.15 * crater + 0.005;
    const double middle = std::sqrt(r * r + soft * soft);
    const double from_rim = std::sqrt((middle - crater) * (middle - crater) + soft * soft);
    const double flank = std::max(1 - (from_rim - soft) / (1 - crater), 0.0);
    const double flank_slope = -(middle - crater) / from_rim * r / middle / (1 - crater);
    return {(1 - swell_share) * flank * flank * flank + swell_share * swell * swell * swell,
            3 * (1 - swell_share) * flank * flank * flank_slope -
                6 * swell_share * swell * swell * r / (swell_width * swell_width)};
  }

  int dims_;
  double radius_m_;
  double height_m_;
  double cell_m_;
  double chance_;
  double crater_;
  std::uint64_t seed_;
};

}  // namespace

SourceType volcanoes_type() {
  return {
      "volcanoes",
      "Cones with craters, here and there.",
      {height_key("height", "Of the largest. The smallest are about half as large.")
           .otherwise("1000"),
       length_key("radius", "Of the largest, to where its flanks level out.").otherwise("5000"),
       length_key("spacing",
                  "Each square of this side may hold one. It counts as at least 7.5 radii.")
           .otherwise("40000"),
       number("chance", 0, 1, "The share of squares that hold one. A sphere has fewer.")
           .otherwise("0.5"),
       number("crater", 0, 0.3, "A crater's usual radius, as a share of its cone's.")
           .otherwise("0.06"),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      [](const Value& settings, const Context& context) {
        const Volcanoes volcanoes(settings, context);
        return Node{volcanoes, volcanoes.traits()};
      }};
}

}  // namespace knoll::terrain
