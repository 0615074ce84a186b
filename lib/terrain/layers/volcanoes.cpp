// Cones with craters, scattered without end. Each cell of a lattice may hold one, wholly inside it,
// so a point looks at its own cell alone. On a sphere the cells are cubes.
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
    const Coordinates& position = ground.block().points.coordinates();
    fill(out, 0);
    Scratch scratch;
    Coordinates cells{};
    for (int axis = 0; axis < dims_; ++axis) {
      cells[axis] = scratch.array<double>(out.count);
      each_point(out.count, [to = cells[axis], from = position[axis], cell_m = cell_m_](
                                std::size_t i) { to[i] = std::floor(from[i] / cell_m); });
    }
    // A block seldom spans more than two cells along an axis, so odd and even ones are remembered.
    struct Known {
      Triple cell = {0.5};
      std::optional<Cone> cone;
    };
    std::array<Known, 8> known{};
    for (std::size_t i = 0; i < out.count; ++i) {
      const Triple cell = {cells[0][i], cells[1][i], dims_ == 3 ? cells[2][i] : 0};
      const auto odd = [&](int axis) { return (static_cast<std::int64_t>(cell[axis]) & 1) << axis; };
      Known& slot = known[odd(0) | odd(1) | odd(2)];
      if (slot.cell != cell) slot = {cell, cone_in(cell)};
      const std::optional<Cone>& cone = slot.cone;
      if (!cone) continue;
      const Triple off = {position[0][i] - cone->centre[0], position[1][i] - cone->centre[1],
                          dims_ == 3 ? position[2][i] - cone->centre[2] : 0};
      const double distance_m = std::sqrt(off[0] * off[0] + off[1] * off[1] + off[2] * off[2]);
      if (distance_m > swell_width * radius_m_ * cone->size) continue;
      const auto [height, slope] = profile(distance_m / (radius_m_ * cone->size), cone->crater);
      out.value[i] = static_cast<float>(height_m_ * cone->size * height);
      for (int axis = 0; axis < out.axes; ++axis) {
        out.gradient[axis][i] =
            static_cast<float>(height_m_ / radius_m_ * slope * off[axis] / (distance_m + 1e-9));
      }
    }
  }

  Traits traits() const {
    Traits traits{.cost = 3,
                  .suits_grids = false,
.is_sparse = true,
                  .widest_m = 2 * radius_m_,
                  .amplitude_m = std::abs(height_m_)};
    // Scattered points find a new cone each.
    traits.effort.replace(traits.cost, Pace{12, 13, 6});
    return traits;
  }

 private:
  std::optional<Cone> cone_in(const Triple& cell) const {
    std::uint64_t hash = seed_;
    for (const double index : cell) hash = math::mix(hash, static_cast<std::int64_t>(index));
    const auto luck = [hash](int part) { return math::unit_interval(math::mix(hash, part)); };
    if (luck(3) >= chance_) return std::nullopt;
    Cone cone{{}, 0.45 + 0.55 * luck(4), crater_ * (0.4 + 1.2 * luck(5) * luck(5))};
    const double margin_m = swell_width * radius_m_ * cone.size;
    double square_m = 0;
    for (int axis = 0; axis < dims_; ++axis) {
      cone.centre[axis] = cell[axis] * cell_m_ + margin_m + luck(axis) * (cell_m_ - 2 * margin_m);
      square_m += cone.centre[axis] * cone.centre[axis];
    }
    if (dims_ == 2) return cone;
    for (int axis = 0; axis < 3; ++axis) {
      cone.centre[axis] *= math::earth_radius_m / std::sqrt(square_m);
      const double within_m = cone.centre[axis] - cell[axis] * cell_m_;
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
