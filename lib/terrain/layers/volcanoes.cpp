// Cones with craters, scattered without end.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "math/hash.hpp"
#include "params/fault.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/source.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/layers/plots.hpp"

namespace knoll::terrain {
namespace {

using namespace params;
using math::Vec;

/// A cone stands on a low swell this many times as wide, which turns large rivers away from it.
constexpr double swell_width = 3;
constexpr double swell_share = 0.2;
constexpr double least_radii_apart = 2.5 * swell_width;

/// The most plots that are searched for one run of points.
constexpr std::size_t most_plots = 32;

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
  Vec centre;
  double size;    ///< multiplies the radius and the height
  double crater;  ///< its radius, as a share of the cone's
};

class Volcanoes {
 public:
  Volcanoes(const Value& settings, const Context& context)
      : dims_(context.dims),
        radius_m_(settings["radius"].number()),
        height_m_(settings["height"].number()),
        plots_(dims_, std::max(settings["spacing"].number(), least_radii_apart * radius_m_)),
        chance_(settings["chance"].number()),
        crater_(settings["crater"].number()),
        seed_(context.seed_for(settings, "volcanoes", "layer")) {}

  void operator()(const Ground& ground, const Field& out) const {
    fill(out, 0);
    Scratch scratch;
    const Weights shown = ground.block().detail.fade(scratch, swell_m(), out.count);
    if (shown.is_zero()) return;
    raise(ground.block().points.coordinates(), 0, out.count, out);
    scale(out, shown);
  }

  Traits traits() const {
    Traits traits{.cost = 3,
                  .whole_at_m = swell_m() / 2,
                  .suits_grids = false,
                  .is_sparse = true,
                  .needs_surface = true,
                  .widest_m = 2 * radius_m_,
                  .amplitude_m = std::abs(height_m_)};
    // Scattered points find a new cone each.
    traits.effort.replace(traits.cost, Pace{18, 18, 4});
    return traits;
  }

 private:
  float swell_m() const { return static_cast<float>(2 * swell_width * radius_m_); }

  /// Raises the cones of every plot that a run of points may lie in. Scattered points are halved
  /// until there are few such plots.
  void raise(const Coordinates& position, std::size_t first, std::size_t count,
             const Field& out) const {
    std::array<std::pair<double, double>, 3> ends{};
    for (int axis = 0; axis < dims_; ++axis) ends[axis] = ends_of({position[axis] + first, count});
    const Vec low = {ends[0].first, ends[1].first, ends[2].first};
    const Vec high = {ends[0].second, ends[1].second, ends[2].second};
    if (count > 1 &&
        plots_.count_under(low, high) > static_cast<double>(std::min(count, most_plots))) {
      raise(position, first, count / 2, out);
      return raise(position, first + count / 2, count - count / 2, out);
    }
    plots_.each_under(low, high, [&](const Plots::Plot& plot) {
      const std::optional<Cone> cone = cone_in(plot);
      if (!cone) return;
      const auto [x, y, z] = cone->centre;
      const Vec nearest = {std::clamp(x, low.x, high.x), std::clamp(y, low.y, high.y),
                           std::clamp(z, low.z, high.z)};
      if (length(nearest - cone->centre) > 1.001 * swell_width * radius_m_ * cone->size) return;
      raise(*cone, position, first, count, out);
    });
  }

  void raise(const Cone& cone, const Coordinates& position, std::size_t first, std::size_t count,
             const Field& out) const {
    const double reach_m = swell_width * radius_m_ * cone.size;
    for (std::size_t i = first; i < first + count; ++i) {
      const std::array off = {position[0][i] - cone.centre.x, position[1][i] - cone.centre.y,
                              dims_ == 3 ? position[2][i] - cone.centre.z : 0};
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

  std::optional<Cone> cone_in(const Plots::Plot& plot) const {
    std::uint64_t hash = seed_;
    for (const std::int64_t index : {plot.column, plot.row, std::int64_t{0}}) {
      hash = math::mix(hash, index);
    }
    const auto luck = [hash](int part) { return math::unit_interval(math::mix(hash, part)); };
    if (luck(3) >= chance_) return std::nullopt;
    const double size = 0.45 + 0.55 * luck(4);
    return Cone{plots_.point_in(plot, swell_width * radius_m_ * size, luck(0), luck(1)), size,
                crater_ * (0.4 + 1.2 * luck(5) * luck(5))};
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
  Plots plots_;
  double chance_;
  double crater_;
  std::uint64_t seed_;
};

void refuse_if_too_wide(const Value& settings) {
  for (const auto& [key, most_m] : {std::pair{"spacing", Plots::widest_on_sphere_m},
                                    {"radius", Plots::widest_on_sphere_m / least_radii_apart}}) {
    const Value& given = settings[key];
    if (given.number() <= most_m) continue;
    throw InputError(
        {{given.line, given.pointer, fmt::format("must be at most {:.0f} on a sphere", most_m)}});
  }
}

}  // namespace

SourceType volcanoes_type() {
  return {
      "volcanoes",
      "Cones with craters, here and there.",
      {height_key("height", "Of the largest. The smallest are about half as large.")
           .otherwise("1000"),
       length_key(
           "radius",
           "Of the largest, to where its flanks level out. On a sphere it is at most 800 km.")
           .otherwise("5000"),
       length_key("spacing",
                  "Each square of this side may hold one. It counts as at least 7.5 radii, and on "
                  "a sphere it is at most 6,000 km.")
           .otherwise("40000"),
       number("chance", 0, 1, "The share of squares that hold one.").otherwise("0.5"),
       number("crater", 0, 0.3, "A crater's usual radius, as a share of its cone's.")
           .otherwise("0.06"),
       seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0")},
      [](const Value& settings, const Context& context) {
        if (context.dims == 3) refuse_if_too_wide(settings);
        const Volcanoes volcanoes(settings, context);
        return Node{volcanoes, volcanoes.traits()};
      }};
}

}  // namespace knoll::terrain
