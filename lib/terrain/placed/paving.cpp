// A point takes the road's height at the nearest place on it, which makes the road level across.
// Where two stretches are almost equally near, as inside a hairpin, their heights are blended, so
// that no cliff runs between them.
#include "terrain/placed/paving.hpp"

#include <algorithm>

#include "places/search.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/placed/block_points.hpp"

namespace knoll::terrain {
namespace {

using math::Vec;
using places::packet_size;
using places::Strip;

/// A stretch has a say if it is less than `blur` further than the nearest. That is this share of
/// half the road's width, plus the next multiple of the distance from its edge.
constexpr double blur_on_road = 0.125;
constexpr double blur_growth = 2;

/// The height at a station of a line, and its rise to the next. It is level beyond the ends.
std::pair<double, double> height_along(std::span<const float> profile, const Roadway::Line& line,
                                       double station) {
  const auto first = static_cast<double>(line.first_station);
  const double held = std::clamp(station, first, first + static_cast<double>(line.steps));
  const std::size_t before = std::min(static_cast<std::size_t>(static_cast<int>(held)),
                                      line.first_station + line.steps - 1);
  const double rise = double{profile[before + 1]} - profile[before];
  return {profile[before] + rise * (held - static_cast<double>(before)),
          held == station ? rise : 0};
}

/// What is known of one point while the stretches near it are summed.
struct Blend {
  double nearest_m;
  double blur_m;
  Vec away = {};  ///< the gradient of `nearest_m`
  double weights = 0;
  double heights = 0;
  Vec weights_gradient = {};
  Vec heights_gradient = {};
};

class Paver {
 public:
  Paver(const Paving& paving, std::span<const float> profile, const Field& height,
        const Field& weight)
      : paving_(paving),
        tree_(paving.roadway.tree()),
        profile_(profile),
        height_(height),
        weight_(weight) {}

  void pave(const BlockPacket& packet, const places::Nearest& nearest, double tolerance_m) {
    places::Lanes<Blend> blends;
    double furthest_m = -1;
    for (std::size_t lane = 0; lane < packet_size; ++lane) {
      blends[lane] = start(packet.points[lane], nearest, lane);
      furthest_m = std::max(furthest_m, blends[lane].nearest_m + blends[lane].blur_m);
    }
    if (furthest_m < 0) return;
    places::Ball around = ball_around(packet.points, tree_.space());
    around.radius_m += furthest_m + 1e-4;
    tree_.each_near(around, tolerance_m, [&](const Strip& strip, double) {
      add(strip, packet.points, blends);
      return true;
    });
    for (std::size_t lane = 0; lane < packet_size; ++lane) {
      if (blends[lane].weights > 0) finish(blends[lane], packet.index[lane]);
    }
  }

 private:
  Vec away_from(const Strip& strip, const Vec& point) const {
    return tree_.space().heading(point, tree_.foot_on(strip, point).at) * -1;
  }

  Blend start(const Vec& point, const places::Nearest& nearest, std::size_t lane) const {
    if (nearest.strip[lane] == places::no_strip) return {-1, 0};
    const double nearest_m = nearest.distance_m[lane];
    const double half_m = paving_.half_width_m;
    return {nearest_m, blur_on_road * half_m + blur_growth * std::max(nearest_m - half_m, 0.0),
            height_.axes > 0 ? away_from(tree_.strips()[nearest.strip[lane]], point) : Vec{}};
  }

  void add(const Strip& strip, const places::Packet& points, places::Lanes<Blend>& blends) const {
    const Roadway& roadway = paving_.roadway;
    const Roadway::Line& line = roadway.line_of(strip);
    const double middle = roadway.station_at(strip, 0.5);
    const double stations_a_metre = (roadway.station_at(strip, 1) - middle) / (strip.half_m + 1e-6);
    const places::Lanes<double> distances_m = places::distances_to(tree_, strip, points);
    for (std::size_t lane = 0; lane < packet_size; ++lane) {
      Blend& blend = blends[lane];
      if (distances_m[lane] >= blend.nearest_m + blend.blur_m) continue;
      // The station runs on past the strip's ends, so that strips in line with each other agree.
      const double station = middle + tree_.forward_m(strip, points[lane]) * stations_a_metre;
      const auto [height, rise] = height_along(profile_, line, station);
      const double excess = (distances_m[lane] - blend.nearest_m) / blend.blur_m;
      const double weight = (1 - excess) * (1 - excess) * (1 + 2 * excess);
      blend.weights += weight;
      blend.heights += weight * height;
      if (height_.axes == 0) continue;
      const double growth = blend.nearest_m > paving_.half_width_m ? blur_growth : 0;
      const Vec weight_gradient =
          (away_from(strip, points[lane]) - blend.away * (1 + excess * growth)) *
          (-6 * excess * (1 - excess) / blend.blur_m);
      blend.weights_gradient = blend.weights_gradient + weight_gradient;
      blend.heights_gradient = blend.heights_gradient + weight_gradient * height +
                               strip.along * (weight * rise * stations_a_metre);
    }
  }

  void finish(const Blend& blend, std::size_t i) const {
    const double height = blend.heights / blend.weights;
    store(height_, i, height,
          (blend.heights_gradient - blend.weights_gradient * height) * (1 / blend.weights));
    const double steepness = 1 / std::max(paving_.falloff_m, 1e-20);
    const double t = std::clamp(1 - (blend.nearest_m - paving_.half_width_m) * steepness, 0.0, 1.0);
    store(weight_, i, t * t * (3 - 2 * t), blend.away * (-6 * t * (1 - t) * steepness));
  }

  const Paving& paving_;
  const places::StripTree& tree_;
  std::span<const float> profile_;
  Field height_;
  Field weight_;
};

}  // namespace

bool Paving::pave(const Block& block, const std::function<std::span<const float>()>& profile,
                  const Field& height, const Field& weight) const {
  const places::StripTree& tree = roadway.tree();
  const double reach_m = half_width_m + falloff_m + 1e-6;
  double tolerance_m = 0;
  std::optional<Paver> paver;
  std::optional<places::Search> search;
  const auto begin = [&](double allowed_m) {
    tolerance_m = std::max(allowed_m, least_tolerance_m());
    search.emplace(tree, tolerance_m);
  };
  const auto enters = [&](const places::Ball& ball) { return search->focus(ball, reach_m); };
  const auto visit = [&](const BlockPacket& packet) {
    places::Nearest nearest;
    nearest.distance_m.fill(reach_m);
    search->find_nearest(packet.points, nearest);
    if (std::ranges::max(nearest.strip) == places::no_strip) return;
    if (!paver) {
      paver.emplace(*this, profile(), height, weight);
      fill(height, 0);
      fill(weight, 0);
    }
    paver->pave(packet, nearest, tolerance_m);
  };
  walk_packets(block, {std::cref(begin), std::cref(enters), std::cref(visit)});
  return paver.has_value();
}

}  // namespace knoll::terrain
